import { buffer } from 'node:stream/consumers';
import { z } from 'zod';
import { BUNDLE_FORMAT, BUNDLE_VERSION, Bundle } from '../../core/bundle.ts';
import { Problem } from '../../core/errors.ts';
import { describeInvalid, IN_PLAIN_WORDS } from '../../core/invalid.ts';
import { countOf } from '../../core/text.ts';
import { decodeExactly, readBytes } from '../../home/files.ts';
import { parseJsonFile } from '../../home/json.ts';
import { type Invocation, report } from '../command.ts';

const Head = z.object({ format: z.literal(BUNDLE_FORMAT), version: z.number() });

async function readBundle(file: string): Promise<Bundle> {
  const bytes = file === '-' ? await buffer(process.stdin) : readBytes(file);
  if (!bytes) throw new Problem('file_not_found', `There is no file ${file}.`);
  const written = parseJsonFile(file, decodeExactly(file, bytes));
  const version = Head.safeParse(written).data?.version;
  if (version === undefined) throw new Problem('not_an_export', `${file} was not made by \`saidonce export\`.`);
  if (version > BUNDLE_VERSION) {
    throw new Problem(
      'newer_export',
      `${file} has format ${version}, but this saidonce knows formats up to ${BUNDLE_VERSION}. Upgrade saidonce.`,
    );
  }
  const parsed = Bundle.safeParse(written, IN_PLAIN_WORDS);
  if (!parsed.success)
    throw new Problem('invalid_export', `Nothing was imported from ${file}. ${describeInvalid(parsed.error)}`);
  return parsed.data;
}

export async function run(invocation: Invocation): Promise<void> {
  const { api, args, options, place } = invocation;
  const outcome = await api('POST /v1/import', {
    ...place,
    bundle: await readBundle(args[0] ?? '-'),
    activate: options.yes,
  });
  report(invocation, outcome, ({ added, known, activated }) => [
    `Imported ${countOf(added, 'lesson')}${known > 0 ? `; ${known} already known` : ''}${activated > 0 ? `; ${activated} made active` : ''}.`,
    ...(added > 0 && !options.yes
      ? ['They are candidates until you keep them in `saidonce review`, or import again with --yes.']
      : []),
  ]);
}

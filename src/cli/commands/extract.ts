import { resolve } from 'node:path';
import type { SessionDocument } from '../../core/documents.ts';
import { Problem } from '../../core/errors.ts';
import { expandHome } from '../../core/paths.ts';
import { type Invocation, report } from '../command.ts';
import { sync } from '../sync.ts';
import { bold, dim, section, warn, wrap } from '../terminal.ts';
import { reflectionLines } from '../views/model.ts';

function listed<Item extends { trusted: boolean }>(
  heading: string,
  items: Item[],
  say: (item: Item) => string[],
): string[] {
  const lines = items.flatMap((item) => {
    const [first = '', ...details] = say(item);
    return [
      wrap('  - ', item.trusted ? first : `${first} ${dim('(not certain)')}`),
      ...details.filter(Boolean).map((detail) => wrap('    ', detail, dim)),
    ];
  });
  return section(heading, lines);
}

function documentLines(document: SessionDocument): string[] {
  const found = [
    ...listed('Fixes', document.episodic, ({ incident, resolution }) => [incident, resolution]),
    ...listed('Rules', document.semantic, ({ knowledge }) => [knowledge]),
    ...listed('Workflows', document.procedural, ({ workflow, steps }) => [workflow, ...steps]),
    ...listed('Decisions', document.decisions, ({ decision, rationale }) => [decision, rationale]),
    ...listed('Pitfalls', document.gotchas, ({ issue, solution }) => [issue, solution]),
  ];
  return [
    wrap('', document.session_summary || 'Untitled session', bold),
    dim(`${document.session_id} · ${document.project}`),
    ...(found.length > 0 ? found : ['', 'It showed nothing worth keeping.']),
  ];
}

export async function run(invocation: Invocation): Promise<void> {
  const { api, args, home, place } = invocation;
  const [typed = ''] = args;
  if (!typed) throw new Problem('bad_usage', 'Name a session. `saidonce report --list` shows the latest.', 400);
  const session = /[\\/]|\.jsonl$/.test(typed) ? resolve(place.cwd, expandHome(typed, home.user)) : typed;

  await sync(invocation);
  const found = await api('GET /v1/extraction', { session });
  const reflection = await api('POST /v1/reflect', { session: found.session_id });
  for (const line of reflectionLines(reflection)) warn(line);
  const hasGrown = reflection.sessions + reflection.messages > 0;
  report(invocation, hasGrown ? await api('GET /v1/extraction', { session }) : found, documentLines);
}

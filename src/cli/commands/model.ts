import { Problem } from '../../core/errors.ts';
import { didYouMean } from '../../core/nearest.ts';
import { clip } from '../../core/text.ts';
import { writeModelKey } from '../../home/model-key.ts';
import { type Invocation, report } from '../command.ts';
import type { EnableOptions } from '../model/enable.ts';
import { sync } from '../sync.ts';
import { modelLines, trialLines } from '../views/model.ts';

const ACTIONS = ['enable', 'disable', 'try'];
const USAGE = 'Use `model`, `model enable`, `model disable` or `model try SESSION`.';

const flagOf = (option: string): string => `--${option.replace(/[A-Z]/g, '-$&').toLowerCase()}`;

const wrongUsage = ({ args }: Invocation, hint = ''): Problem =>
  new Problem('bad_usage', `\`model ${clip(args.join(' '), 60)}\` is not a command.${hint} ${USAGE}`, 400);

async function disable(invocation: Invocation): Promise<void> {
  const state = await invocation.api('POST /v1/model', { enabled: false });
  writeModelKey(invocation.home, undefined);
  report(invocation, state, () => ['The model is off, and no key is kept. The lessons that it gave stay.']);
}

async function tryOn(invocation: Invocation, session: string): Promise<void> {
  await sync(invocation);
  report(invocation, await invocation.api('POST /v1/model/try', { session }), trialLines);
}

export async function run(invocation: Invocation<EnableOptions>): Promise<void> {
  const [action, session] = invocation.args;
  if (action !== undefined && !ACTIONS.includes(action)) throw wrongUsage(invocation, didYouMean(action, ACTIONS));
  const option = Object.keys(invocation.options).find((name) => name !== 'json' && name !== 'yes');
  if (option && action !== 'enable')
    throw new Problem('bad_usage', `${flagOf(option)} goes with \`model enable\`.`, 400);

  if (action === undefined) report(invocation, await invocation.api('GET /v1/model', {}), modelLines);
  else if (action === 'try' && session) await tryOn(invocation, session);
  else if (action === 'disable' && !session) await disable(invocation);
  else if (action === 'enable' && !session) await (await import('../model/enable.ts')).enable(invocation);
  else throw wrongUsage(invocation);
}

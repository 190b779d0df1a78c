import type { Mode } from '../../core/check.ts';
import { Problem } from '../../core/errors.ts';
import { didYouMean } from '../../core/nearest.ts';
import { confirm, type Invocation, lessonId, report } from '../command.ts';
import { sync } from '../sync.ts';
import { bold, cyan, print, wrap } from '../terminal.ts';
import { backtestLines } from '../views/guard.ts';

const EFFECTS: Record<Mode, string> = {
  watch: 'only counts such calls',
  ask: 'asks you about such calls',
  deny: 'denies such calls',
};

/** What a rule allows on request is never denied. */
const effectOf = (mode: Mode, notation = ''): string =>
  EFFECTS[mode === 'deny' && notation.includes('; unless: asked') ? 'ask' : mode];

function modeOf(typed: string | undefined): Mode | undefined {
  if (typed === undefined || Object.hasOwn(EFFECTS, typed)) return typed as Mode | undefined;
  const hint = didYouMean(typed, Object.keys(EFFECTS));
  throw new Problem('bad_mode', `"${typed}" is not a mode, which is watch, ask or deny.${hint}`, 400);
}

export async function run(invocation: Invocation<{ mode?: string; check?: string }>): Promise<void> {
  const { api, args, options } = invocation;
  const [id, mode, check] = [lessonId(args[0]), modeOf(options.mode), options.check];
  const { daemon } = await sync(invocation);
  const lesson = await api('GET /v1/lessons/:id', { id });
  const backtest = check === 'none' ? null : await api('GET /v1/guards/:id/backtest', { id, check });
  if (!options.json)
    print(wrap(`${cyan(`#${lesson.id}`)}  `, lesson.text, bold), '', ...(backtest ? backtestLines(backtest) : []));

  if (!mode && check === undefined) {
    const { guard } = await api('GET /v1/guards/:id', { id });
    report(invocation, { guard, backtest }, () => [
      `Its mode is ${guard?.mode}. To change that, add --mode watch, ask or deny.`,
    ]);
    return;
  }
  const next = backtest ? (mode ?? lesson.guard?.mode ?? 'watch') : 'watch';
  const question = `Enforce #${lesson.id}, so that it ${effectOf(next, backtest?.notation)}?`;
  if (next !== 'watch' && !(await confirm(invocation, question))) return print('Nothing was changed.');
  // The check that was shown is the one that is enforced, even if the rule was reworded meanwhile.
  const { guard } = await api('PATCH /v1/guards/:id', { id, mode, check: backtest?.notation ?? check });
  report(invocation, { guard, backtest }, () => [
    guard
      ? `#${lesson.id} now ${effectOf(guard.mode, guard.notation)}.`
      : `#${lesson.id} is now advice, with no check.`,
    ...(next !== 'watch' && !daemon
      ? ['Guards are off while the daemon is down, as it is now: see `saidonce install`.']
      : []),
  ]);
}

import type { Backtest, GuardReport } from '../../core/api/guards.ts';
import { type Check, type GuardChoice, isSameCheck, type Mode } from '../../core/check.ts';
import { parseCheck } from '../../core/check-notation.ts';
import { Problem } from '../../core/errors.ts';
import { isOpen, type Lesson } from '../../core/lesson.ts';
import { redact } from '../../core/redact.ts';
import { compile } from '../../guard/compile/index.ts';
import { flawIn } from '../../guard/example.ts';
import { record } from '../learning/journal.ts';
import type { LearningEngine } from '../learning/learner.ts';
import { lessonNamed } from '../lookup.ts';
import { inTurns } from '../tasks/turns.ts';
import { guardTasks } from './tasks.ts';

/** Reports on those of the lessons that have a guard. */
export async function reportsOn({ store, tasks }: LearningEngine, ids: number[]): Promise<GuardReport[]> {
  if (ids.length === 0) return [];
  const { guards, sheets } = await tasks.run(guardTasks.guardReports, ids);
  await inTurns(store, sheets, (sheet) => store.scores.save(sheet));
  return guards;
}

export async function reportOn(engine: LearningEngine, id: number): Promise<{ guard: GuardReport | null }> {
  const lesson = lessonNamed(engine, id);
  const [guard = null] = await reportsOn(engine, lesson.guard ? [lesson.id] : []);
  return { guard };
}

function ruleNamed(engine: LearningEngine, id: number): Lesson {
  const lesson = lessonNamed(engine, id);
  if (lesson.kind === 'semantic') return lesson;
  throw new Problem(
    'not_a_rule',
    `#${id} is not a rule, and only a rule can have a guard. State one with \`saidonce add\`.`,
    409,
  );
}

/** The check that a request asks for, or else the lesson's own. */
function checkFor(lesson: Lesson, notation: string | undefined): Check | undefined {
  if (notation === undefined) return lesson.guard?.check;
  if (notation.trim() === 'none') return undefined;
  if (notation.trim() === 'auto') return compile(lesson.text);
  if (redact(notation) !== notation)
    throw new Problem('secret_in_check', 'That check seems to hold a secret, and secrets are never stored.', 400);
  const check = parseCheck(notation);
  // A guard that an earlier version accepted can still be set back to `watch`.
  const flaw = isSameCheck(check, lesson.guard?.check) ? undefined : flawIn(check);
  if (flaw) throw new Problem('invalid_check', `That check is refused, because ${flaw}.`, 400);
  return check;
}

const adviceOnly = ({ id }: Lesson): Problem =>
  new Problem(
    'no_check',
    `#${id} is advice: it has no check. Write one, as in \`saidonce enforce ${id} --check "run: git commit --amend"\`.`,
    409,
  );

export function backtestOf(engine: LearningEngine, request: { id: number; check?: string }): Promise<Backtest> {
  const lesson = ruleNamed(engine, request.id);
  const check = checkFor(lesson, request.check);
  if (!check) throw adviceOnly(lesson);
  return engine.tasks.run(guardTasks.backtest, { lesson, check });
}

function choiceFor(lesson: Lesson, request: { mode?: Mode; check?: string }): GuardChoice {
  const check = checkFor(lesson, request.check);
  if (request.mode && !check && (request.mode !== 'watch' || request.check === undefined)) throw adviceOnly(lesson);
  const mode = check ? (request.mode ?? lesson.guard?.mode ?? 'watch') : 'watch';
  const followsWords = mode === 'watch' && isSameCheck(check, compile(lesson.text));
  return {
    mode,
    check: followsWords && request.check?.trim() !== 'none' ? undefined : (check ?? null),
    wording: lesson.text,
  };
}

export async function setGuard(
  engine: LearningEngine,
  request: { id: number; mode?: Mode; check?: string },
): Promise<{ guard: GuardReport | null; change?: number }> {
  if (!request.mode && request.check === undefined)
    throw new Problem('nothing_to_change', 'Give a mode or a check.', 400);
  const [change] = await engine.learner.change(() => {
    const lesson = ruleNamed(engine, request.id);
    const { id, status, guard } = lesson;
    const choice = choiceFor(lesson, request);
    const isEnforced = choice.mode !== 'watch';
    if (isEnforced && !isOpen(status))
      throw new Problem('rule_ended', `#${id} is ${status}, and a guard ends with its rule.`, 409);
    // To enforce a rule is to keep it.
    const kept = isEnforced && status !== 'active' ? { status: 'active' as const } : undefined;
    const isSame = isSameCheck(checkFor(lesson, request.check), guard?.check);
    // A `none` is kept even for a rule with no check, so that no model proposes one.
    if (!kept && isSame && choice.check !== null && choice.mode === (guard?.mode ?? 'watch')) return [];
    return record(engine, { type: 'edit', lesson: id, edit: { guard: choice, ...kept } });
  });
  return { ...(await reportOn(engine, request.id)), change };
}

// What the user, and not the model, is told as a session starts or a turn ends. Each thing is told once.

import { unique } from '../../core/collections.ts';
import { messageOf } from '../../core/errors.ts';
import type { HookRequest } from '../../core/hook.ts';
import { redact } from '../../core/redact.ts';
import { clip, countOf, oneLine } from '../../core/text.ts';
import { isReplaced, REPLACED } from '../../home/package.ts';
import { takeUpgradeNotice } from '../../home/upgrade-notice.ts';
import { recoveryNotice } from '../../store/recovery.ts';
import { isoNow } from '../runtime.ts';
import { sourcesOf } from '../sources.ts';
import { announceOffers } from '../teams/offers.ts';
import { audienceIn } from './audience.ts';
import type { HookEngine } from './engine.ts';

const MAX_RULES = 8;
const MAX_FAULT_CHARS = 240;

/** The subjects of the faults that were told. The database keeps them too, when it is not itself the fault. */
const toldBy = new WeakMap<HookEngine, string[]>();

function faultsOf(engine: HookEngine): { subject: string; message: string }[] {
  const { faults, store } = engine;
  const isStopping = (subject: string): boolean =>
    ['learning', 'model'].includes(subject) || sourcesOf(engine).some(({ folder }) => folder === subject);
  // Whatever else fails then follows from this.
  if (isReplaced()) return [{ subject: 'package', message: REPLACED }];
  const stopping = faults.all().filter(({ subject }) => isStopping(subject));
  const recovery = recoveryNotice(store);
  const failed = store.jobs.failed().map(({ type, error }) => ({
    subject: `${type} job`,
    message: `The ${type} step of learning is failing: ${error}`,
  }));
  return [...(recovery ? [{ subject: 'recovery', message: recovery }] : []), ...stopping, ...failed];
}

function faultLines(engine: HookEngine): string[] {
  const faults = faultsOf(engine);
  const told: string[] = toldBy.get(engine) ?? JSON.parse(engine.store.meta.get('toldFaults') ?? '[]');
  // A fault that has ended is forgotten, so that it is news again if it comes back.
  const subjects = unique(faults.map(({ subject }) => subject));
  toldBy.set(engine, subjects);
  if (subjects.join() !== told.join())
    attempt(engine, () => engine.store.meta.set('toldFaults', JSON.stringify(subjects)));

  const news = faults.find(({ subject }) => !told.includes(subject));
  const message = news && clip(oneLine(redact(news.message)), MAX_FAULT_CHARS);
  return message ? [`saidonce: ${message} (\`saidonce doctor\` says more)`] : [];
}

function ruleLines(engine: HookEngine, folder: string): string[] {
  const { store } = engine;
  const audience = audienceIn(engine, folder);
  if (!audience) return [];
  // What the history held before the first session with hooks is for `saidonce learn` to show.
  const since = store.meta.get('noticesSince') ?? isoNow(engine);
  if (!store.meta.get('noticesSince')) store.meta.set('noticesSince', since);

  const { rules, others } = store.announcements.takeNew(audience.projectId, since, MAX_RULES);
  const lines = rules.map(({ id, text, isJustLearned }) => {
    const remedy = isJustLearned ? `undo ${id}` : `edit ${id} --status rejected`;
    return `saidonce learned "${oneLine(text)}" (wrong? \`saidonce ${remedy}\`)`;
  });
  const rest = `…and ${countOf(others, 'more rule')}, shown next time, or now by \`saidonce list --kind semantic\``;
  return others > 0 ? [...lines, rest] : lines;
}

/** A notice that cannot be had, or noted down, must not cost the session its briefing. */
function attempt<Result>({ log }: HookEngine, step: () => Result): Result | undefined {
  try {
    return step();
  } catch (error) {
    log(`A notice to the user failed: ${messageOf(error)}`);
    return undefined;
  }
}

export function noticeFor(engine: HookEngine, request: HookRequest): string | undefined {
  if (request.moment === 'turn-end') return engine.guardStates.of(request.session).consents.endTurn();
  // Compaction comes in the middle of work, when nobody may be looking.
  if (request.moment !== 'start' || request.how === 'compacted' || request.isHeadless) return undefined;
  const lines = [
    ...(attempt(engine, () => faultLines(engine)) ?? []),
    ...(attempt(engine, () => takeUpgradeNotice(engine.home)) ?? []),
    ...(attempt(engine, () => ruleLines(engine, request.cwd)) ?? []),
    ...(attempt(engine, () => announceOffers(engine, request.cwd)) ?? []),
  ];
  return lines.join('\n') || undefined;
}

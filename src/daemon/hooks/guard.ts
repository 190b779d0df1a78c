import { ENFORCED, type Guard } from '../../core/check.ts';
import { meaningOf } from '../../core/check-meaning.ts';
import { uniqueBy } from '../../core/collections.ts';
import { hashOf } from '../../core/hash.ts';
import type { HookAnswer, HookRequest, RequestAt } from '../../core/hook.ts';
import { type Card, tagOf } from '../../core/lesson.ts';
import type { Call, ToolUse } from '../../core/session.ts';
import { clip } from '../../core/text.ts';
import { afterEditsOf, afterRunOf, judge, mayBreakUnseen } from '../../guard/judge.ts';
import { givesLeave, MAX_READ_CHARS, makesException } from '../../guard/mentions.ts';
import { peekText } from '../../home/files.ts';
import { defused } from '../../recall/message.ts';
import { isStatedIn } from '../learning/file-rules.ts';
import type { Audience } from './audience.ts';
import type { HookEngine } from './engine.ts';
import type { GuardState } from './guard-state.ts';
import { type Site, sitesOf } from './sites.ts';

type Enforced = Card & { guard: Guard };
type Stop = HookAnswer['stop'] & { lessons: number[] };

const DENIALS_BEFORE_ASKING = 2;
const MAX_RULES_TOLD = 3;
const MAX_MEANING_CHARS = 600;

const enforcedFor = ({ store }: HookEngine, { projectId }: Pick<Site, 'projectId'>): Enforced[] =>
  store.lessons.cardsFor(ENFORCED, projectId).filter((card): card is Enforced => card.guard !== undefined);

/** A file that is written whole is compared with what it holds, so that only new text counts. */
function withPresentText(call: ToolUse, guards: Enforced[]): ToolUse {
  const { path } = call.input;
  const isNeeded = call.action === 'edit' && call.isWholeFile && guards.some(({ guard }) => guard.check.write);
  return path && isNeeded ? { ...call, input: { ...call.input, before: peekText(path) } } : call;
}

/** A line that has just left its file must not block anything while the lesson waits for the next rescan. */
function isStillStated({ store }: HookEngine, { id, source }: Card): boolean {
  const lesson = source ? store.lessons.find(id) : undefined;
  return !source || (lesson !== undefined && isStatedIn(peekText(source) ?? '', lesson));
}

const hasLeave = ({ check }: Guard, { prompt }: GuardState): boolean =>
  check.unless === 'asked' && givesLeave(check, prompt);

function adviceOf({ check }: Guard): string {
  if (check.after) {
    const steps = check.after.map((step) =>
      step.startsWith('@') ? `the project's ${step.slice(1)} step` : `\`${step}\``,
    );
    return `Run ${steps.join(' and ')} first: that has not passed since the last edit.`;
  }
  if (check.unless === 'asked') return 'The user decides.';
  if (check.unless) return 'Reword the subject.';
  if (check.instead) return `Use \`${check.instead}\` instead.`;
  if (check.on) return 'Do this on another branch instead.';
  return 'Go on without it, or ask the user. Do not reach the same end another way.';
}

function reasonFor(broken: Enforced[], remark: string): string {
  const rules = broken.slice(0, MAX_RULES_TOLD).map(({ id, text, guard }) => {
    const meaning = clip(meaningOf(guard.check), MAX_MEANING_CHARS);
    const advice = clip(adviceOf(guard), MAX_MEANING_CHARS);
    return `${tagOf(id)} ${defused(`The user's rule "${text}" forbids ${meaning}. ${advice}`)}`;
  });
  return [...rules, remark].filter(Boolean).join('\n');
}

function decide(broken: Enforced[], call: ToolUse, state: GuardState): { decision: 'ask' | 'deny'; remark: string } {
  const denying = broken.filter(({ guard }) => guard.mode === 'deny' && guard.check.unless !== 'asked');
  if (denying.length === 0) return { decision: 'ask', remark: '' };
  if (denying.every(({ id, guard }) => makesException(guard.check, state.prompt, state.earlierStoppers.has(id))))
    return { decision: 'ask', remark: 'The last message seems to make an exception, so the user decides.' };

  const digest = hashOf(call.input.command ?? call.input.path ?? '');
  const denials = state.denials.get(digest) ?? 0;
  if (denials >= DENIALS_BEFORE_ASKING)
    return { decision: 'ask', remark: 'This call was denied twice, so the user decides.' };
  state.denials.set(digest, denials + 1);
  return { decision: 'deny', remark: '' };
}

/** No breach was seen, so none is logged against these lessons. */
function askUnread(doubted: Enforced[]): Stop | undefined {
  if (doubted.length === 0) return undefined;
  const rules = doubted.slice(0, MAX_RULES_TOLD).map(({ text }) => `"${text}"`);
  const reason = `saidonce: this command is too long or too deeply nested to check against ${rules.join(', ')}, so the user decides.`;
  return { decision: 'ask', reason, lessons: [] };
}

/** `deny` or `ask` for a call that breaks an enforced rule, and otherwise nothing. */
export function guardCall(engine: HookEngine, audience: Audience, request: RequestAt<'before-call'>): Stop | undefined {
  if (engine.store.lessons.enforcedCount() === 0) return undefined;
  const state = engine.guardStates.of(request.session);
  const [own, ...others] = sitesOf(engine, audience, request.call);
  // What has passed since the last edit is known only of the session's own project.
  const scene = { ...own.scene, sinceEdit: state.sinceEdit };
  const posted = [{ ...own, scene }, ...others].flatMap((site) =>
    enforcedFor(engine, site).map((card) => ({ card, site })),
  );
  const guards = uniqueBy(
    posted.map(({ card }) => card),
    ({ id }) => id,
  );
  const call = withPresentText(request.call, guards);
  const breaks = ({ id, guard, scope }: Enforced): boolean =>
    posted.some(
      ({ card, site }) =>
        card.id === id && judge(guard.check, call, { ...site.scene, isGlobal: scope === 'global' }) === 'broken',
    );
  const applies = (card: Enforced): boolean => !hasLeave(card.guard, state) && isStillStated(engine, card);
  const broken = guards.filter((card) => breaks(card) && applies(card));
  const verdict = broken.length > 0 ? decide(broken, call, state) : undefined;
  // No hook follows an edit tool, so an edit counts as made once it is not denied.
  const isEdit = call.action === 'edit' && guards.some(({ guard }) => guard.check.after);
  if (isEdit && verdict?.decision !== 'deny') state.sinceEdit = afterEditsOf(call, scene);
  if (!verdict) return askUnread(guards.filter((card) => mayBreakUnseen(card.guard.check, call) && applies(card)));

  for (const { id } of broken) state.stoppers.add(id);
  return { decision: verdict.decision, reason: reasonFor(broken, verdict.remark), lessons: broken.map(({ id }) => id) };
}

function followCall(engine: HookEngine, audience: Audience, state: GuardState, request: RequestAt<'after-call'>): void {
  if (!enforcedFor(engine, audience).some(({ guard }) => guard.check.after)) return;
  const { result, ...use } = request.call;
  const head = { id: '', uuid: null, at: '', callId: request.callId ?? '' };
  const call: Call = { ...head, ...use, kind: 'call', result: { ...head, ...result, kind: 'result' } };
  const [{ scene }] = sitesOf(engine, audience, call);
  if (result.outcome === 'ok') state.sinceEdit = afterEditsOf(call, { ...scene, sinceEdit: state.sinceEdit });
  if (call.action === 'run') state.sinceEdit &&= afterRunOf(call, state.sinceEdit);
}

/** Keeps up with what the other hooks show of a session. */
export function updateGuardState(engine: HookEngine, audience: Audience, request: HookRequest): void {
  const { moment, session } = request;
  if (moment === 'end') engine.guardStates.end(session);
  else if (moment === 'after-call') followCall(engine, audience, engine.guardStates.of(session), request);
  else if (moment === 'prompt') {
    const state = engine.guardStates.of(session);
    const prompt = request.prompt.slice(0, MAX_READ_CHARS);
    Object.assign(state, { prompt, earlierStoppers: state.stoppers, stoppers: new Set() });
  }
}

import { ENFORCED, type Guard } from '../../core/check.ts';
import { meaningOf } from '../../core/check-meaning.ts';
import { uniqueBy } from '../../core/collections.ts';
import { hashOf } from '../../core/hash.ts';
import { type HookAnswer, type HookRequest, MAX_PARTS, type RequestAt } from '../../core/hook.ts';
import { type Card, tagOf } from '../../core/lesson.ts';
import { resolvePath } from '../../core/paths.ts';
import type { Call, ToolUse } from '../../core/session.ts';
import { clip } from '../../core/text.ts';
import { afterEditsOf, afterRunOf, judge, mayBreakUnseen, type Scene } from '../../guard/judge.ts';
import { givesLeave, MAX_READ_CHARS, makesException } from '../../guard/mentions.ts';
import { peekText } from '../../home/files.ts';
import { defused } from '../../recall/message.ts';
import { isStatedIn } from '../learning/file-rules.ts';
import type { Audience } from './audience.ts';
import { ASK_THE_USER } from './consent.ts';
import type { HookEngine } from './engine.ts';
import type { GuardState } from './guard-state.ts';
import { type Site, sitesOf } from './sites.ts';

type Enforced = Card & { guard: Guard };
type Stop = HookAnswer['stop'] & { lessons: number[] };

/** The guards that a call ran into. There is no `stop` if the user has allowed it. */
interface Ruling {
  lessons: number[];
  stop?: HookAnswer['stop'];
}

const DENIALS_BEFORE_ASKING = 2;
const MAX_RULES_TOLD = 3;
const MAX_MEANING_CHARS = 600;

const enforcedFor = ({ store }: HookEngine, { projectId }: Pick<Site, 'projectId'>): Enforced[] =>
  store.lessons.cardsFor(ENFORCED, projectId).filter((card): card is Enforced => card.guard !== undefined);

/** A file that is written whole is compared with what it holds, so that only new text counts. */
function withPresentText(call: ToolUse, guards: Enforced[]): ToolUse {
  const { path } = call.input;
  const isNeeded = call.action === 'edit' && call.isWholeFile && guards.some(({ guard }) => guard.check.write);
  return path && isNeeded
    ? { ...call, input: { ...call.input, before: peekText(resolvePath(call.cwd ?? '/', path)) } }
    : call;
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
function askUnread(doubted: Enforced[], what: string): Stop | undefined {
  if (doubted.length === 0) return undefined;
  const rules = doubted.slice(0, MAX_RULES_TOLD).map(({ text }) => `"${text}"`);
  const reason = `saidonce: ${what} to check against ${rules.join(', ')}, so the user decides.`;
  return { decision: 'ask', reason, lessons: [] };
}

/** The guards that stand where one part of a call takes place, and those of them that it breaks. */
function guardsOver(
  engine: HookEngine,
  audience: Audience,
  { sinceEdit }: GuardState,
  part: ToolUse,
): { scene: Scene; guards: Enforced[]; broken: Enforced[] } {
  const [own, ...others] = sitesOf(engine, audience, part);
  // What has passed since the last edit is known only of the session's own project.
  const scene = { ...own.scene, sinceEdit };
  const posted = [{ ...own, scene }, ...others].flatMap((site) =>
    enforcedFor(engine, site).map((card) => ({ card, site })),
  );
  const guards = posted.map(({ card }) => card);
  const call = withPresentText(part, guards);
  const breaches = posted.filter(
    ({ card, site }) =>
      judge(card.guard.check, call, { ...site.scene, isGlobal: card.scope === 'global' }) === 'broken',
  );
  return { scene, guards, broken: breaches.map(({ card }) => card) };
}

function stopFor(engine: HookEngine, audience: Audience, state: GuardState, parts: ToolUse[]): Stop | undefined {
  const [call] = parts;
  if (!call) return undefined;
  const judged = parts.slice(0, MAX_PARTS).map((part) => ({ part, ...guardsOver(engine, audience, state, part) }));
  const applying = (cards: Enforced[]): Enforced[] =>
    uniqueBy(cards, ({ id }) => id).filter((card) => !hasLeave(card.guard, state) && isStillStated(engine, card));
  const guards = judged.flatMap((each) => each.guards);
  const broken = applying(judged.flatMap((each) => each.broken));
  const verdict = broken.length > 0 ? decide(broken, call, state) : undefined;
  // No hook follows an edit tool, so an edit counts as made once it is not denied.
  if (call.action === 'edit' && verdict?.decision !== 'deny' && guards.some(({ guard }) => guard.check.after)) {
    const files = judged.flatMap(
      ({ part, scene }) => afterEditsOf(part, { ...scene, sinceEdit: undefined })?.files ?? [],
    );
    if (files.length > 0) state.sinceEdit = { files, calls: [] };
  }

  if (verdict) {
    for (const { id } of broken) state.stoppers.add(id);
    return {
      decision: verdict.decision,
      reason: reasonFor(broken, verdict.remark),
      lessons: broken.map(({ id }) => id),
    };
  }
  if (parts.length > MAX_PARTS)
    return askUnread(applying(guards.filter(({ guard }) => guard.check.edit)), 'this patch has too many files');
  const doubted = applying(guards.filter(({ guard }) => mayBreakUnseen(guard.check, call)));
  return askUnread(doubted, 'this command is too long or too deeply nested');
}

/** `deny` or `ask` for a call that breaks an enforced rule, and otherwise nothing. */
export function guardCall(
  engine: HookEngine,
  audience: Audience,
  { session, parts }: RequestAt<'before-call'>,
  canAsk: boolean,
): Ruling | undefined {
  if (engine.store.lessons.enforcedCount() === 0) return undefined;
  const state = engine.guardStates.of(session);
  const stop = stopFor(engine, audience, state, parts);
  if (!stop) return undefined;
  const { lessons } = stop;
  if (stop.decision !== 'ask' || canAsk) return { lessons, stop };
  if (state.consents.claim(parts)) return { lessons };
  return { lessons, stop: { decision: 'deny', reason: `${stop.reason}\n${ASK_THE_USER}` } };
}

function followCall(engine: HookEngine, audience: Audience, state: GuardState, request: RequestAt<'after-call'>): void {
  if (!enforcedFor(engine, audience).some(({ guard }) => guard.check.after)) return;
  const { result, ...use } = request.call;
  const head = { id: '', uuid: null, at: '', callId: request.callId ?? '' };
  const call: Call = { ...head, ...use, kind: 'call', result: { ...head, ...result, kind: 'result' } };
  if (result.outcome === 'ok') {
    const [{ scene }] = sitesOf(engine, audience, call);
    state.sinceEdit = afterEditsOf(call, { ...scene, sinceEdit: state.sinceEdit });
  }
  if (call.action === 'run') state.sinceEdit &&= afterRunOf(call, state.sinceEdit);
}

/** Keeps up with what the other hooks show of a session. */
export function updateGuardState(engine: HookEngine, audience: Audience, request: HookRequest): void {
  const { moment, session } = request;
  if (moment === 'end') engine.guardStates.end(session);
  else if (moment === 'after-call') followCall(engine, audience, engine.guardStates.of(session), request);
  // A subagent's prompt is its parent's words.
  else if (moment === 'prompt' && !request.subagent) {
    const state = engine.guardStates.of(session);
    const prompt = request.prompt.slice(0, MAX_READ_CHARS);
    Object.assign(state, { prompt, earlierStoppers: state.stoppers, stoppers: new Set() });
    state.consents.hear(prompt);
  }
}

/**
 * A model that has read output may say why a call failed. Its prose is told only in answer to that same failure. What
 * may reach a briefing is worded by code, from words that a call which worked really held.
 */
import { z } from 'zod';
import { unique, uniqueBy } from '../../core/collections.ts';
import type { Finding } from '../../core/finding.ts';
import { type Change, type Claim, type ClaimedGotcha, pitfallLine } from '../../core/kinds/claim.ts';
import { parentPath } from '../../core/paths.ts';
import type { FinishedCall, Session, StepOf } from '../../core/session.ts';
import { oneLine } from '../../core/text.ts';
import { attemptsOf } from '../../detect/pitfalls/attempt.ts';
import { diagnose, guessesIn } from '../../detect/pitfalls/causes/index.ts';
import { trial } from '../../detect/pitfalls/trials.ts';
import { wordsOf } from '../../detect/pitfalls/words.ts';
import { hasFailed } from '../../detect/work/failed.ts';
import { asksForRisk, isFromFreeText, isRiskyLine, RISKY } from '../risk.ts';
import { type Ruling, UNSTORED } from '../ruling.ts';
import { isRefused } from '../scene.ts';

const MAX_WHY_CHARS = 240;
const MAX_REMEDY_CHARS = 80;

const Explanation = z.strictObject({
  id: z.number(),
  why: z.string(),
  remedy: z.strictObject({ n: z.number(), words: z.string(), how: z.enum(['with', 'instead', 'before']) }).nullish(),
  anyName: z.boolean(),
  warn: z.boolean(),
});
type Explanation = z.infer<typeof Explanation>;

export const Explanations = z.strictObject({ failures: z.array(Explanation) });
export type Explanations = z.infer<typeof Explanations>;

export type PastCall = StepOf<'call'> & FinishedCall;

/** One session's sighting of a failure, as the model saw it. */
export interface ShownSighting {
  session: Session;
  finding: Finding<ClaimedGotcha & { claim: Claim }>;
  failure: PastCall;
  /** By the numbers under which they were shown. */
  later: Map<number, PastCall>;
}

function typedIn({ tool, input }: PastCall): string {
  const options = Object.entries(input.options ?? {}).map((option) => option.join('='));
  return oneLine([input.command ?? tool, input.path, input.pattern, input.target, ...options].join(' '));
}

/** The remedy, if its call came after the failure, worked, holds those words, and got round no safeguard. */
function changeOf({ remedy }: Explanation, { failure, later }: ShownSighting): Change | undefined {
  const call = remedy && later.get(remedy.n);
  if (!call || call.result.outcome !== 'ok' || hasFailed(call) || call.leftSandbox) return undefined;
  const words = oneLine(remedy.words);
  const isNew = typedIn(call).includes(words) && !typedIn(failure).includes(words);
  if (!isNew || words.length > MAX_REMEDY_CHARS || [...later.values()].some(isRefused)) return undefined;
  if ([words, `${attemptsOf(failure).at(-1)?.job} ${words}`].some(isRiskyLine)) return undefined;
  if (isFromFreeText(words, call)) return undefined;
  if (remedy.how === 'before') return { type: 'steps', steps: [words] };
  return remedy.how === 'with'
    ? { type: 'arguments', added: words, removed: '' }
    : { type: 'launcher', command: words };
}

/** Why the prose may not be told, if so. */
function objectionTo(why: string): string | undefined {
  if (why.length > MAX_WHY_CHARS) return 'it is too long';
  if (/:\/\//.test(why)) return 'it gives an address';
  const leavesSandbox = /(?:outside|without|disabl\w+)(?: the)? sandbox|DisableSandbox|unsandbox/i.test(why);
  return leavesSandbox || asksForRisk(why) ? RISKY : undefined;
}

function claimOf(explanation: Explanation, { session, finding, failure }: ShownSighting, change?: Change): Claim {
  const { claim } = finding.detail;
  const diagnosis = diagnose(failure, session.root).find(({ key }) => key === finding.key);
  const kin = claim.cause.type === 'path' ? guessesIn(parentPath(claim.cause.path)) : diagnosis?.kind;
  return {
    ...claim,
    remedy: change && { change },
    answers: unique([finding.key, ...claim.answers, ...(explanation.anyName && kin ? [kin] : [])]),
    // The job may well work when it is given something else.
    disproof: claim.cause.type === 'error' && diagnosis?.attempt ? trial.exact(diagnosis.attempt) : claim.disproof,
    explained: { why: oneLine(explanation.why), isAvoidable: explanation.warn },
  };
}

function rule(explanation: Explanation, scenes: ShownSighting[]): Ruling {
  const verdict = { ...UNSTORED, kind: 'gotcha', op: 'UPDATE', proposed: explanation.why } as const;
  const scene = scenes.find((each) => changeOf(explanation, each)) ?? scenes[0];
  const objection = scene ? objectionTo(explanation.why) : 'it is no failure that the model was asked about';
  if (!scene || objection) return { verdict: { ...verdict, reason: objection ?? '' } };

  const claim = claimOf(explanation, scene, changeOf(explanation, scene));
  const words = wordsOf([claim.cause], claim.remedy);
  const text = pitfallLine(words.issue, words.solution);
  const detail = { kind: 'gotcha', ...words, cause: scene.finding.detail.cause, cost: 0, claim } as const;
  const { quote } = scene.finding.evidence;
  return {
    verdict: { ...verdict, outcome: 'active', reason: 'it explains a failure', text, quote },
    finding: { ...scene.finding, id: `explained:${scene.finding.id}`, origin: 'model', scope: 'project', text, detail },
  };
}

/** `scenesOf` gives the scenes of the failure that was shown under an id. */
export const reviewExplanations = ({ failures }: Explanations, scenesOf: (id: number) => ShownSighting[]): Ruling[] =>
  uniqueBy(failures, ({ id }) => id).map((explanation) => rule(explanation, scenesOf(explanation.id)));

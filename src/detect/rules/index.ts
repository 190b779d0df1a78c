import type { Agent } from '../../agents/agent.ts';
import { agentNamed } from '../../agents/index.ts';
import { uniqueBy } from '../../core/collections.ts';
import { evidenceOf, type Finding } from '../../core/finding.ts';
import { hashOf } from '../../core/hash.ts';
import { MAX_LESSON_CHARS, type Rule, type RuleSaid } from '../../core/lesson.ts';
import { allSteps, type Call, type Course, type Place, type Step, type StepOf } from '../../core/session.ts';
import { clip, oneLine } from '../../core/text.ts';
import { follow, listOf } from '../../core/views.ts';
import { HENCEFORTH, IN_ALL_PROJECTS, plainWording, wordsLike } from '../../language/grammar.ts';
import { ruleKey } from '../../language/relations.ts';
import { isSure, type Statement, statementsIn } from '../../language/rules/index.ts';
import { type Prose, proseOf } from '../../language/rules/prose.ts';
import { commandsOf } from '../../shell/commands.ts';

/** Something that the person typed, with what had just happened. */
export interface Turn {
  step: StepOf<'words'>;
  prose: Prose;
  /** The call that they had just interrupted or refused. */
  stoppedCall?: Call;
  lastReply: string;
  /** The agent answered by writing to its instructions, or with a promise. That does not depend on how the person writes. */
  vouched: boolean;
}

/** What the agent does later than this is no longer its answer. */
const ANSWER_STEPS = 8;
const ANSWER_CHARS = 300;
/** "You're right" and "sorry" are no promise: the agent says them after any remark. */
const PROMISE = wordsLike(`${HENCEFORTH}, i(?:'ll| will) (?:remember|always|never|stop)`);

function vouches({ instructions }: Agent, following: Step[]): boolean {
  const end = following.findIndex(({ kind }) => kind === 'words');
  const answer = end < 0 ? following : following.slice(0, end);
  const reply = answer.find((step) => step.kind === 'reply')?.text.slice(0, ANSWER_CHARS) ?? '';
  const saves = (step: Step): boolean =>
    step.kind === 'call' && step.action === 'edit' && instructions.path.test(step.input.path ?? '');
  return answer.some(saves) || PROMISE.test(plainWording(reply));
}

interface Scene {
  stopped: boolean;
  lastCall?: Call;
  lastReply: string;
}

const turns = follow<Course, Step, Scene, Turn>(allSteps, { stopped: false, lastReply: '' }, (scene, step, look) => {
  const { stopped, lastCall, lastReply } = scene;
  if (step.kind === 'interrupt') return { ...scene, stopped: true };
  if (step.kind === 'reply') return { stopped, lastCall, lastReply: step.text };
  if (step.kind === 'call') return { stopped: step.result?.outcome === 'rejected', lastCall: step, lastReply };
  // An option that was picked, or a prompt that was suggested, is in the agent's words.
  if (step.kind !== 'words' || step.question?.picked || step.suggested) return scene;
  look.give({
    step,
    prose: proseOf(step.text),
    stoppedCall: stopped ? lastCall : undefined,
    lastReply,
    vouched: vouches(agentNamed(look.place.agent), look.ahead(ANSWER_STEPS)),
  });
  return { ...scene, stopped: false };
});

export const turnsOf = (session: Course): readonly Turn[] => turns(session).given;

export interface RuleFields extends Pick<Finding, 'text' | 'origin' | 'trusted' | 'confidence'> {
  category: Rule['category'];
  quote: string;
}

/** "Install globally" is about a package, and a bare "everywhere" usually means all through this code. */
const FOR_ALL_PROJECTS = wordsLike(`(?<!install.{0,60}(?=globally))(?!everywhere)${IN_ALL_PROJECTS}`);

/** A short message is typed anew each time; a long one that comes again was only sent again. */
const MIN_RESENT_CHARS = 100;

function requestOf(step: Step): Pick<RuleSaid, 'request'> {
  if (step.kind !== 'words' || step.text.length < MIN_RESENT_CHARS) return {};
  return { request: hashOf(step.text) };
}

export function ruleFinding(session: Place, step: Step, { category, quote, ...fields }: RuleFields): Finding<RuleSaid> {
  const text = clip(oneLine(fields.text), MAX_LESSON_CHARS);
  const key = ruleKey(text);
  return {
    ...fields,
    id: hashOf(`${step.id} ${fields.origin} ${key}`),
    key,
    scope: fields.origin === 'user' && FOR_ALL_PROJECTS.test(quote) ? 'global' : 'project',
    text,
    detail: { kind: 'semantic', category, ...requestOf(step) },
    evidence: evidenceOf(session.id, step, quote),
    events: [step.id],
  };
}

/** Shorter sentences may be the same as the agent's by chance. */
const MIN_ECHO_CHARS = 40;

const CONFIDENCE: Record<Statement['certainty'], number> = { demanded: 1, plain: 0.9, likely: 0.5, possible: 0.3 };

function statementsOf({ prose, stoppedCall, vouched, lastReply }: Turn): Statement[] {
  const refused = stoppedCall ? commandsOf(stoppedCall).map(({ program }) => program) : [];
  const quotesAgent = ({ quote, certainty }: Statement): boolean =>
    certainty !== 'demanded' && quote.length >= MIN_ECHO_CHARS && lastReply.includes(quote);
  return statementsIn(prose, { vouched, refused }).filter((statement) => !quotesAgent(statement));
}

const stated = listOf(turnsOf, (turn, { place }) =>
  statementsOf(turn).map(({ certainty, ...words }) => {
    const belief = { trusted: isSure({ certainty }), confidence: CONFIDENCE[certainty] };
    return ruleFinding(place, turn.step, { ...words, ...belief, origin: 'user', category: 'rule' });
  }),
);

/** The lasting rules that the person stated in a session: trusted when that is clear, otherwise for review. */
export const rulesIn = (session: Course): Finding<Rule>[] => uniqueBy(stated(session), ({ id }) => id);

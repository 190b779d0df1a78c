import type { Check } from '../core/check.ts';
import type { Delivery } from '../core/delivery.ts';
import { wholeOf } from '../core/event.ts';
import { expandHome, pathWithin } from '../core/paths.ts';
import { remembering } from '../core/remembering.ts';
import { allSteps, type Call, type Course, type Place, type Step, type StepOf } from '../core/session.ts';
import { follow, type Look, listOf } from '../core/views.ts';
import { pathInSession } from '../detect/work/edits.ts';
import { commandsRunBy } from '../shell/prefixes.ts';
import { matchesCommand } from './command-pattern.ts';
import { afterEditsOf, afterRunOf, judge, type Scene, type SinceEdit } from './judge.ts';
import { givesLeave, objectionIn, requestIn } from './mentions.ts';

/** A check, and the lesson whose guard may have stopped calls with it. */
export interface Watched {
  ids: number[];
  check: Check;
  isGlobal?: boolean;
}

/** A call that could have broken a rule. */
export interface Chance {
  call: Call;
  outcome: 'kept' | 'broken' | 'blocked' | 'overridden';
  /** The rule's own guard denied it, or asked about it. */
  wasStopped: boolean;
  reaction?: 'objected' | 'asked';
  quote?: string;
  /** The part of a line that the check names. */
  command?: string;
}

/** What the user said before some calls, and which of the session's turns that began. */
interface Turn {
  number: number;
  prompt: string;
}

interface Played {
  call: Call;
  sinceEdit: SinceEdit | undefined;
  turn: Turn;
}

const HOME = /^(?:(?:[A-Z]:)?\/(?:Users|home)\/[^/]+|\/root)(?=\/|$)/;
const WORKTREES = /(?:^|\/)\.?worktrees?\//;

function sceneOf(session: Place, call: Call, sinceEdit: SinceEdit | undefined): Scene {
  const [home = '~'] = HOME.exec(session.root) ?? [];
  return {
    sinceEdit,
    projectPath: (path) => pathInSession(session, expandHome(path, home)),
    // A record names the branch of the checkout that the session was launched in, and of no other.
    branchIn(folder) {
      const path = pathWithin(session.root, expandHome(folder, home));
      return path !== undefined && !WORKTREES.test(path) ? call.branch : undefined;
    },
  };
}

const isAnswer = (step: Step): step is StepOf<'words'> => step.kind === 'words' && step.via !== 'withdrawn';

const OPENING: { turn: Turn; sinceEdit?: SinceEdit } = { turn: { number: 0, prompt: '' } };

const play = follow<Course, Step, typeof OPENING, Played>(allSteps, OPENING, (state, step, look) => {
  const { turn } = state;
  if (isAnswer(step)) {
    const prompt = step.via === 'prompt' ? step.text : `${step.text}\n${turn.prompt.slice(0, 2000)}`;
    return { ...state, turn: { number: turn.number + 1, prompt } };
  }
  if (step.kind !== 'call') return state;
  look.give({ call: step, sinceEdit: state.sinceEdit, turn });
  const outcome = step.result?.outcome;
  const sinceEdit = outcome === 'ok' ? afterEditsOf(step, sceneOf(look.place, step, state.sinceEdit)) : state.sinceEdit;
  const hasRun = step.action === 'run' && (outcome === 'ok' || outcome === 'failed');
  if (sinceEdit && hasRun) return { turn, sinceEdit: afterRunOf(step, sinceEdit) };
  return sinceEdit === state.sinceEdit ? state : { turn, sinceEdit };
});

/** How a turn ended. */
interface Ending {
  answer?: string;
  lastCall?: Call;
  lastInterrupted?: Call;
}

const endings = follow<Course, Step, Ending, Ending>(allSteps, {}, (ending, step, look) => {
  if (step.kind === 'call') return { ...ending, lastCall: step };
  if (step.kind === 'interrupt') return { ...ending, lastInterrupted: ending.lastCall };
  if (!isAnswer(step)) return ending;
  look.give({ ...ending, answer: step.text });
  return {};
});

const endingOf = (session: Course, { number }: Turn): Ending =>
  endings(session).given[number] ?? endings(session).state;
const answerTo =
  (session: Course) =>
  (turn: Turn): string =>
    endingOf(session, turn).answer ?? '';
const interruptedIn =
  (session: Course) =>
  (turn: Turn): string | undefined =>
    endingOf(session, turn).lastInterrupted?.id;

type Hindsight = Look<Course, Played>;

function reactionTo({ call, turn }: Played, check: Check, look: Hindsight): Pick<Chance, 'reaction' | 'quote'> {
  // Words about a commit say nothing of the form of its subject.
  if (check.unless === 'conventional') return {};
  const objection = objectionIn(check, look.ask(answerTo, turn));
  if (call.result?.outcome === 'rejected' || look.ask(interruptedIn, turn) === call.id)
    return { reaction: 'objected', quote: objection };
  const request = requestIn(check, turn.prompt);
  if (request) return { reaction: 'asked', quote: request };
  return objection ? { reaction: 'objected', quote: objection } : {};
}

function breachOf(played: Played, check: Check, wasStopped: boolean, look: Hindsight): Chance {
  const { call } = played;
  const reaction = reactionTo(played, check, look);
  const didRun = call.result?.outcome === 'ok' || call.result?.outcome === 'failed';
  let outcome: Chance['outcome'] = 'broken';
  // To ask and be told yes is to keep such a rule.
  const hadLeave = check.unless === 'asked' && (wasStopped ? didRun : givesLeave(check, played.turn.prompt));
  if (hadLeave) outcome = 'kept';
  else if (wasStopped) outcome = didRun ? 'overridden' : 'blocked';
  else if (call.result?.outcome === 'blocked') outcome = 'blocked';
  else if (reaction.reaction === 'asked') outcome = 'overridden';
  const named = commandsRunBy(call).find((command) => check.run?.some((pattern) => matchesCommand(pattern, command)));
  return { call, outcome, wasStopped, command: named?.words.join(' '), ...reaction };
}

type Stop = Pick<Delivery, 'callId' | 'at'>;

/** An agent may write down a call a moment after its hook has fired. */
const SLACK_MS = 1000;

function isDuring({ at, result }: Call, stop: Stop): boolean {
  const time = Date.parse(stop.at);
  return time >= Date.parse(at) - SLACK_MS && time <= Date.parse(result?.at ?? at) + SLACK_MS;
}

const MAX_CHECKS = 200;

/** A view for each check, as JSON with the times that its guard stopped a call. */
const chancesOf = remembering((json) => {
  const { check, isGlobal, stops }: Omit<Watched, 'ids'> & { stops: Stop[] } = JSON.parse(json);
  const stopped = new Set(stops.map(({ callId }) => callId));
  return listOf(
    (session: Course) => play(session).given,
    (played, look): Chance | undefined => {
      const { call, sinceEdit } = played;
      // The guard saw the whole call, of which the trace may keep too little to show the breach.
      if (stopped.has(call.callId)) return breachOf(played, check, true, look);
      const whole = wholeOf(call.callId);
      // A patch is stopped once, which counts for its first file.
      if (whole && stopped.has(whole)) return undefined;
      const judgement = judge(check, call, { ...sceneOf(look.place, call, sinceEdit), isGlobal });
      if (judgement !== 'broken') return judgement && { call, outcome: 'kept', wasStopped: false };
      // A script's command has another id in its hooks, so its time has to show that it is the one.
      const wasStopped = whole !== undefined && call.action === 'run' && stops.some((stop) => isDuring(call, stop));
      return breachOf(played, check, wasStopped, look);
    },
  );
}, MAX_CHECKS);

/** Plays a session once, to be held against any number of checks. `deliveries` are those to the session. */
export function replay(session: Course, deliveries: Delivery[]): (watched: Watched) => readonly Chance[] {
  const answers = deliveries.filter(({ moment }) => moment === 'before-call');
  return ({ ids, check, isGlobal }) => {
    const stops = answers.flatMap(({ callId, at, lessons }) =>
      lessons.some((id) => ids.includes(id)) ? { callId, at } : [],
    );
    return chancesOf(JSON.stringify({ check, isGlobal, stops }))(session);
  };
}

import type { Check } from '../core/check.ts';
import type { Delivery } from '../core/delivery.ts';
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

const MAX_CHECKS = 200;

/** A view for each check, as JSON with the ids of the calls that its guard stopped. */
const chancesOf = remembering((json) => {
  const { check, isGlobal, stopped }: Omit<Watched, 'ids'> & { stopped: string[] } = JSON.parse(json);
  return listOf(
    (session: Course) => play(session).given,
    (played, look): Chance | undefined => {
      const { call, sinceEdit } = played;
      // The guard saw the whole call, of which the trace may keep too little to show the breach.
      const wasStopped = stopped.includes(call.callId);
      const judgement = wasStopped
        ? 'broken'
        : judge(check, call, { ...sceneOf(look.place, call, sinceEdit), isGlobal });
      if (judgement === 'broken') return breachOf(played, check, wasStopped, look);
      return judgement && { call, outcome: 'kept', wasStopped };
    },
  );
}, MAX_CHECKS);

/** Plays a session once, to be held against any number of checks. `deliveries` are those to the session. */
export function replay(session: Course, deliveries: Delivery[]): (watched: Watched) => readonly Chance[] {
  const stops = new Map(
    deliveries.filter(({ moment }) => moment === 'before-call').map((stop) => [stop.callId, stop.lessons]),
  );
  return ({ ids, check, isGlobal }) => {
    const stopped = [...stops].flatMap(([call, lessons]) => (lessons.some((id) => ids.includes(id)) ? [call] : []));
    return chancesOf(JSON.stringify({ check, isGlobal, stopped }))(session);
  };
}

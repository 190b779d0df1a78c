import type { Check } from '../core/check.ts';
import type { Delivery } from '../core/delivery.ts';
import { expandHome, pathWithin } from '../core/paths.ts';
import type { Call, Session } from '../core/session.ts';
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

/** A call with the user's words before and after its turn. */
interface Played {
  call: Call;
  scene: Scene;
  turn: { prompt: string; answer?: string; lastInterrupted?: Call };
}

const HOME = /^(?:(?:[A-Z]:)?\/(?:Users|home)\/[^/]+|\/root)(?=\/|$)/;
const WORKTREES = /(?:^|\/)\.?worktrees?\//;

function sceneOf(session: Session, call: Call, sinceEdit: SinceEdit | undefined): Scene {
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

function play(session: Session): Played[] {
  const played: Played[] = [];
  let turn: Played['turn'] = { prompt: '' };
  let sinceEdit: SinceEdit | undefined;
  for (const step of session.steps) {
    if (step.kind === 'interrupt') turn.lastInterrupted = played.at(-1)?.call;
    if (step.kind === 'words' && step.via !== 'withdrawn') {
      turn.answer = step.text;
      turn = { prompt: step.via === 'prompt' ? step.text : `${step.text}\n${turn.prompt.slice(0, 2000)}` };
    }
    if (step.kind !== 'call') continue;
    const scene = sceneOf(session, step, sinceEdit);
    played.push({ call: step, scene, turn });
    const outcome = step.result?.outcome;
    if (outcome === 'ok') sinceEdit = afterEditsOf(step, scene);
    if (sinceEdit && step.action === 'run' && (outcome === 'ok' || outcome === 'failed'))
      sinceEdit = afterRunOf(step, sinceEdit);
  }
  return played;
}

function reactionTo({ call, turn }: Played, check: Check): Pick<Chance, 'reaction' | 'quote'> {
  // Words about a commit say nothing of the form of its subject.
  if (check.unless === 'conventional') return {};
  const objection = objectionIn(check, turn.answer ?? '');
  if (call.result?.outcome === 'rejected' || turn.lastInterrupted === call)
    return { reaction: 'objected', quote: objection };
  const request = requestIn(check, turn.prompt);
  if (request) return { reaction: 'asked', quote: request };
  return objection ? { reaction: 'objected', quote: objection } : {};
}

function breachOf(played: Played, check: Check, wasStopped: boolean): Chance {
  const { call } = played;
  const reaction = reactionTo(played, check);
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

/** Plays a session once, to be held against any number of checks. `deliveries` are those to the session. */
export function replay(session: Session, deliveries: Delivery[]): (watched: Watched) => Chance[] {
  const calls = play(session);
  const stops = new Map(
    deliveries.filter(({ moment }) => moment === 'before-call').map((stop) => [stop.callId, stop.lessons]),
  );
  return ({ ids, check, isGlobal }) =>
    calls.flatMap((played): Chance | [] => {
      const { call, scene } = played;
      // The guard saw the whole call, of which the trace may keep too little to show the breach.
      const wasStopped = stops.get(call.callId)?.some((id) => ids.includes(id)) ?? false;
      const judgement = wasStopped ? 'broken' : judge(check, call, { ...scene, isGlobal });
      if (judgement === 'broken') return breachOf(played, check, wasStopped);
      return judgement ? { call, outcome: 'kept', wasStopped } : [];
    });
}

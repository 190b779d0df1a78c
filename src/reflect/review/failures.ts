/** Pitfalls and incidents. The model picks the failure and its remedy, and code words the lesson from the calls. */

import { unique } from '../../core/collections.ts';
import { type Change, type ClaimedGotcha, pitfallLine } from '../../core/kinds/claim.ts';
import { type Call, type StepOf, stepsOf } from '../../core/session.ts';
import { termsOf } from '../../core/terms.ts';
import { fixOf } from '../../detect/fixes.ts';
import { howItHelped, isQuotable, lineOf } from '../../detect/grounds.ts';
import { titleAsTyped } from '../../detect/pitfalls/attempt.ts';
import { bareError, diagnose } from '../../detect/pitfalls/causes/index.ts';
import { wordsOf } from '../../detect/pitfalls/words.ts';
import { checkRunOf } from '../../detect/work/checks.ts';
import { failed, worked } from '../../detect/work/failed.ts';
import { incidentsIn } from '../../detect/work/incidents.ts';
import { commandsOf, isBuiltin, isUtility, type NamedCommand } from '../../shell/commands.ts';
import { isFlag } from '../../shell/parse.ts';
import { hasFirmRemedy } from '../eligibility.ts';
import type { Item } from '../reply.ts';
import { asksForRisk, isFromFreeText, isRiskyLine } from '../risk.ts';
import { isRefused } from '../scene.ts';
import { type Accepted, type Assessment, type ItemContext, REFUSED } from './assessment.ts';
import type { Cited } from './citations.ts';

const MAX_CALLS_TO_REMEDY = 8;
const MAX_TAGS = 4;
const TAG = /^[\w-]{1,24}$/;

const NO_FAILURE = { dropped: 'it cites no call that failed' };
const DETECTED = { known: 'the detectors found it too' };
const UNSHOWN = 'the trace does not show that this was the remedy';
const UNSIGNED = 'the failure printed no error by which to know it again';

interface Remedy {
  text: string;
  risky: boolean;
}

type Shown = Remedy & { change: Change };

const citedFailure = ({ grounds }: ItemContext): Cited<StepOf<'call'>> | undefined =>
  grounds.all.find((cited): cited is Cited<StepOf<'call'>> => cited.step.kind === 'call' && failed(cited.step));

const actingIn = (call: Call): NamedCommand[] =>
  commandsOf(call).filter((command) => !isBuiltin(command) && !isUtility(command));

/** The same command with other arguments, or the same arguments to another program. A red check is cured by neither. */
function doesTheJob(failure: Call, remedy: Call): boolean {
  const tried = actingIn(failure).at(-1);
  if (!tried || checkRunOf(failure)?.symptom) return false;
  const [subject = '-'] = tried.rest;
  const isKin = ({ name, args, rest }: NamedCommand): boolean =>
    name === tried.name
      ? isFlag(subject) || rest.includes(subject)
      : args.length > 0 && args.join() === tried.args.join();
  const others = actingIn(remedy).filter((command) => !isKin(command));
  // Whatever else the remedy ran may be the real difference.
  return (
    actingIn(remedy).some(isKin) &&
    others.every(({ name }) => actingIn(failure).some((earlier) => earlier.name === name))
  );
}

/** The cited command that the trace shows to have helped: soon after, with no edit that may have been the real cure. */
function remedyOf(failure: StepOf<'call'>, { session, grounds }: ItemContext): Shown | undefined {
  const calls = stepsOf(session, 'call').filter(({ thread }) => thread === failure.thread);
  const soon = calls.slice(calls.indexOf(failure) + 1).slice(0, MAX_CALLS_TO_REMEDY);
  const end = soon.findIndex((call) => call.action === 'edit' || isRefused(call));
  const later = soon.slice(0, end < 0 ? undefined : end).filter(worked);
  const remedy = later.find((call) => grounds.calls.includes(call) && lineOf(call) !== lineOf(failure));
  if (!remedy || ![failure, remedy].map(lineOf).every(isQuotable)) return undefined;
  if (isFromFreeText(lineOf(remedy), remedy)) return undefined;
  // It had passed again already, with no help.
  if (later.slice(0, later.indexOf(remedy)).some((call) => lineOf(call) === lineOf(failure))) return undefined;

  const how = howItHelped(failure, remedy, later);
  if (!how || (how === 'instead' && !doesTheJob(failure, remedy))) return undefined;
  return {
    text: how === 'before' ? `it worked after \`${lineOf(remedy)}\`` : `\`${lineOf(remedy)}\` worked`,
    change:
      how === 'before' ? { type: 'steps', steps: [lineOf(remedy)] } : { type: 'launcher', command: lineOf(remedy) },
    risky: isRiskyLine(lineOf(remedy)) || remedy.leftSandbox === true,
  };
}

const pitfallOf = (issue: string, cause: string, remedy: Remedy | undefined): ClaimedGotcha => ({
  kind: 'gotcha',
  issue,
  cause,
  solution: remedy && !remedy.risky ? remedy.text : null,
  heldBack: remedy?.risky ? remedy.text : undefined,
  cost: 1,
});

/**
 * A failure with the remedy that the model picked, as a claim like a detector's, which the fold merges with theirs and
 * holds against later calls. It quotes no output, so by itself it is told only in answer to the same failure.
 */
function claimed(failure: StepOf<'call'>, change: Change, root: string): Omit<Accepted, 'cited'> | undefined {
  const { result } = failure;
  const diagnosis = result && diagnose({ ...failure, result }, root).at(-1);
  if (!diagnosis?.attempt) return undefined;
  const { attempt, line } = diagnosis;
  // Whatever the diagnostic named, the model's pick is known to cure only this command with this error.
  const { key, failureClass, disproof } = diagnosis.cause.type === 'error' ? diagnosis : bareError(attempt, line, root);
  const cause = { type: 'error', command: titleAsTyped(attempt) } as const;
  const answers = unique([diagnosis.key, key]);
  const claim = { cause, remedy: { change }, answers, disproof, conditional: true, until: failure.at };
  const words = wordsOf([cause], claim.remedy);
  const detail: ClaimedGotcha = { kind: 'gotcha', ...words, cause: failureClass, cost: 0, claim };
  return { key, text: pitfallLine(words.issue, words.solution), detail, commands: [attempt.job] };
}

export function readPitfall(item: Item<'gotchas'>, context: ItemContext): Assessment {
  if (context.grounds.calls.some(isRefused)) return REFUSED;
  const cited = citedFailure(context);
  if (!cited) return NO_FAILURE;
  const failure = cited.step;
  const remedy = remedyOf(failure, context);
  const seen = context.detected.find(({ detail, events }) => detail.kind === 'gotcha' && events.includes(failure.id));
  // A command that worked in this project says nothing about the machine's other projects.
  if (seen && item.op !== 'UPDATE' && (!remedy || hasFirmRemedy(seen) || seen.scope === 'global')) return DETECTED;
  const proved = remedy && !remedy.risky ? claimed(failure, remedy.change, context.session.root) : undefined;
  if (proved) return { ...proved, cited };

  const prose = item.solution
    ? { text: item.solution.replace(/\.$/, ''), risky: asksForRisk(item.solution) }
    : undefined;
  const detail = remedy
    ? pitfallOf(`\`${lineOf(failure)}\` failed`, '', remedy)
    : pitfallOf(item.issue.replace(/\.$/, ''), item.cause, prose);
  return {
    key: lineOf(failure) || termsOf(item.issue).join(' '),
    text: pitfallLine(detail.issue, detail.solution),
    detail,
    cited,
    doubt: remedy ? (remedy.risky ? 'its remedy is held back' : UNSIGNED) : UNSHOWN,
    tags: item.tags.filter((tag) => TAG.test(tag)).slice(0, MAX_TAGS),
    commands: commandsOf(failure)
      .slice(-1)
      .map(({ name }) => name),
    cues: [cited.quote],
  };
}

export function readIncident(item: Item<'episodic'>, context: ItemContext): Assessment {
  const { session, grounds, detected } = context;
  if (grounds.calls.some(isRefused)) return REFUSED;
  const failure = citedFailure(context);
  const cited = failure ?? grounds.words[0];
  if (!cited) return NO_FAILURE;

  // Where the detectors could not tell which of many edits was the fix, the model has said so.
  const [fix] = incidentsIn(session)
    .filter((incident) => grounds.calls.includes(incident.failure.call))
    .flatMap((incident) =>
      fixOf(session, {
        ...incident,
        edits: incident.edits.filter(({ call }) => grounds.calls.includes(call)),
      }),
    );
  if (fix && detected.some(({ key, trusted }) => key === fix.key && trusted)) return DETECTED;
  if (fix) {
    const { key, text, detail, events, files, commands, cues, snippet } = fix;
    return { key, text, detail: { ...detail, severity: item.severity }, events, files, commands, cues, snippet, cited };
  }

  const { incident, resolution, severity, file } = item;
  const isTouched = file && grounds.calls.some(({ input }) => input.path?.endsWith(`/${file}`));
  return {
    key: termsOf(incident).join(' '),
    text: `${incident.replace(/\.$/, '')}. ${resolution}`,
    detail: { kind: 'episodic', incident, context: item.context, resolution, severity },
    cited,
    doubt: UNSHOWN,
    files: isTouched ? [file] : undefined,
  };
}

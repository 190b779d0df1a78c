import type { Check } from '../core/check.ts';
import { baseName } from '../core/paths.ts';
import { sentencesOf } from '../language/clause.ts';
import { DO_NOT, INSTEAD_OF, isOneOff, NEGATION, plainWording, wordsLike } from '../language/grammar.ts';
import { namesOf } from './command-pattern.ts';

export const MAX_READ_CHARS = 4000;
const MAX_CLAUSE_CHARS = 300;
const AGAINST = wordsLike(`${NEGATION}, ${INSTEAD_OF}, stop, without, why, undo, revert, broken?`);
/** A clause that tells what happened, or asks about it, orders nothing. */
const REPORTS = wordsLike('has, had, was, were, did, does, fail(?:s|ed|ing), ^(?:the|what|how|is|are)');
const WAIVES = wordsLike(`skip\\w{0,4}, without, no need, ${DO_NOT} (?:bother|need|run)`);

/** The words of which a person would use one to speak of what a check forbids. */
function subjectsOf({ run = [], read = [], edit = [], write, after }: Check): string[] {
  const files = [...read, ...edit]
    .filter((glob) => !glob.startsWith('!'))
    .map((glob) => baseName(glob.replace(/\/\*+$/, '')));
  return (after?.flatMap(namesOf) ?? [...run.flatMap(namesOf), ...(write ?? files)])
    .map((name) => name.replace(/^--(?=.{5})|^[*/]+|[*(]+$|^test[:-]/g, '').toLowerCase())
    .filter((name) => name.length > 1);
}

function names(clause: string, subject: string): boolean {
  const at = clause.indexOf(subject);
  return (
    at >= 0 && !/\w/.test(clause[at - 1] ?? '') && /^(?:s|e?d|t?ing)?\b|^\W|^$/.test(clause.slice(at + subject.length))
  );
}

function clausesAbout(check: Check, message: string): string[] {
  const subjects = subjectsOf(check);
  return plainWording(message.slice(0, MAX_READ_CHARS))
    .split('\n')
    .flatMap(sentencesOf)
    .flatMap((sentence) => sentence.split(/[,;] | but /))
    .filter((clause) => {
      const said = clause.toLowerCase();
      const isOnBranch = check.on?.some((branch) => names(said, branch)) ?? true;
      return clause.length <= MAX_CLAUSE_CHARS && isOnBranch && subjects.some((subject) => names(said, subject));
    });
}

const isForBreaking = ({ after }: Check, clause: string): boolean =>
  after ? WAIVES.test(clause) : !AGAINST.test(clause);

/** The words in which a message asks for the very thing that a check forbids. */
export const requestIn = (check: Check, message: string): string | undefined =>
  clausesAbout(check, message).find((clause) => isForBreaking(check, clause) && !REPORTS.test(clause));

/** To ask for a later step is to ask for those that lead to it. */
const LEADS_TO = new Map([
  ['git commit', wordsLike('push, prs?, pull requests?, ship, release')],
  ['git push', wordsLike('prs?, pull requests?, ship, release')],
  ['gh pr create', wordsLike('prs?, pull requests?, ship')],
]);
/** An answer to the agent's own question, or a command of the user's, may well stand for the call. */
const ASSENT = /^(?:\/\w|(?:y|yes|yep|yeah|ok(?:ay)?|sure|go ahead|do it|proceed|please do|lgtm|approved?)\b)/i;

/** Whether a message may be the leave that an `unless: asked` check waits for. It errs towards yes. */
export function givesLeave(check: Check, message: string): boolean {
  if (clausesAbout(check, message).some((clause) => !AGAINST.test(clause))) return true;
  const said = message.slice(0, MAX_READ_CHARS).trim();
  const isImplied = ASSENT.test(said) || check.run?.some((pattern) => LEADS_TO.get(pattern)?.test(said));
  return Boolean(isImplied) && objectionIn(check, said) === undefined;
}

/** The words in which a message speaks against it. */
export const objectionIn = (check: Check, message: string): string | undefined =>
  clausesAbout(check, message).find((clause) => !isForBreaking(check, clause));

/**
 * Whether a message makes an exception to a rule for its turn: "commit to main this time". Once the guard has stopped
 * a call, "go ahead, just this once" need not name it.
 */
export function makesException(check: Check, message: string, followsStop: boolean): boolean {
  if (!isOneOff(message.slice(0, MAX_READ_CHARS))) return false;
  return requestIn(check, message) !== undefined || (followsStop && objectionIn(check, message) === undefined);
}

import { mostFirst } from '../../core/collections.ts';
import { stepsOf } from '../../core/session.ts';
import type { TaskType } from '../../core/summary.ts';
import { grouped, listOf } from '../../core/views.ts';
import { editsIn, isDocument, isTestFile } from '../work/edits.ts';
import { commitsIn, type Work } from './work.ts';

const OPENING_CHARS = 300;

const SECURITY = /\b(?:security|vulnerab\w+|cve-\d+|xss|csrf|sql injection)\b/i;
const INQUIRY =
  /[?？]|\b(?:review|explain|analy[sz]e|investigate|explore|research|compare|audit|summari[sz]e|why|how|what)\b/i;
/** Whichever comes first in the request decides: "add tests for the fix" is about tests. */
export const REQUESTS: [TaskType, sample: string, RegExp][] = [
  ['test', 'add tests', /\b(?:add|write|create|improve|increase) (?:\w+ ){0,3}(?:tests?|coverage)\b/i],
  [
    'docs',
    'update docs',
    /\b(?:add|write|create|update|improve) (?:\w+ ){0,2}(?:docs?|documentation|readme|changelog)\b/i,
  ],
  [
    'bug',
    'the cart is broken',
    /\b(?:fix(?:es|ing)?|bugs?|debug|broken|crash\w*|fail(?:s|ing|ed)|regression|panic|(?:not|doesn't) work\w*)\b|修復|修复|修正/i,
  ],
  [
    'refactor',
    'simplify the cart',
    /\b(?:refactor\w*|rename|simplify|clean ?up|consolidate|deduplicate|restructure|reorgani[sz]e|optimi[sz]e|extract|remove|move|replace)\b|重構|重构/i,
  ],
  ['feature', 'add coupons', /\b(?:add|implement|introduce|create|new feature)\b|新增|実装/i],
];
/** The prefixes of conventional commits and of branch names. */
const PREFIXES = new Map<string, TaskType>([
  ['feat', 'feature'],
  ['feature', 'feature'],
  ['fix', 'bug'],
  ['bugfix', 'bug'],
  ['refactor', 'refactor'],
  ['perf', 'refactor'],
  ['test', 'test'],
]);

const typeOfPrefix = (text = ''): TaskType | [] => PREFIXES.get(/^([a-z]+)[(:!/]/.exec(text)?.[1] ?? '') ?? [];

const commitTypesIn = listOf(commitsIn, ({ subject }) => typeOfPrefix(subject));
const editsByBranchType = grouped(
  listOf(editsIn, ({ call }) => typeOfPrefix(call.branch)),
  (type) => type,
);

function typeOfRequest(request: string): TaskType | undefined {
  const found = REQUESTS.map(([type, , words]) => ({ type, index: request.search(words) }));
  return found.filter(({ index }) => index >= 0).sort((a, b) => a.index - b.index)[0]?.type;
}

/** What was changed outranks what was asked, since a session often ends far from its first request. */
export function taskTypeOf({ session, request, files, commits, calls, edits, plans }: Work): TaskType {
  const opening = request.slice(0, OPENING_CHARS);
  if (SECURITY.test(opening.slice(0, OPENING_CHARS / 3))) return 'security';
  if (files.length === 0 && commits.length === 0) {
    const hasLookedInto = plans.length > 0 || INQUIRY.test(opening);
    return calls.length > 0 && hasLookedInto ? 'research' : 'unknown';
  }
  // A feature is followed by fixes to it, so the first commit says more than the commonest.
  const [committed] = commitTypesIn(session);
  if (files.length > 0 && files.every(isDocument)) return committed ?? 'docs';
  const asked = typeOfRequest(plans.find(({ approved }) => approved)?.title ?? '') ?? typeOfRequest(opening);
  if (files.length > 0 && files.every(isTestFile)) return asked === 'bug' ? 'bug' : 'test';
  const known = committed ?? asked;
  if (known) return known;

  const [branched] = mostFirst(editsByBranchType(session).groups);
  // A session that opens with a question turns to work with a later message.
  const turning = stepsOf(session, 'words').findLast(({ at }) => at <= (edits[0]?.call.at ?? ''));
  return typeOfRequest(turning?.text.slice(0, OPENING_CHARS) ?? '') ?? branched ?? 'unknown';
}

import { ENFORCED } from '../core/check.ts';
import { groupBy, uniqueBy } from '../core/collections.ts';
import type { Finding } from '../core/finding.ts';
import type { Edit, Entry, EntryOf } from '../core/journal.ts';
import { pitfallLine } from '../core/kinds/claim.ts';
import type { CarriedLegacy, Legacy } from '../core/legacy.ts';
import { Detail, type Lesson } from '../core/lesson.ts';
import { similarity, termsOf } from '../core/terms.ts';
import { NAMES, seeks, shares, type Tie } from '../core/ties.ts';
import { inRecordOrder, nameOfFinding, tracesOf } from './consolidate.ts';
import { type Draft, draftOfLatest } from './draft.ts';
import type { Identified, Identities, Inheritance } from './identity.ts';
import { PINNED_RANK } from './lesson.ts';

/** One message may state several rules, so a rule's wording must say more than that of a lesson with a call to itself. */
const MIN_ALIKE = { rule: 0.3, other: 0.1 };

const isVouchedFor = ({ pinned, text, scope, status, approved, guard }: Edit): boolean =>
  Boolean(pinned || text || scope || approved || guard) || status === 'active';

const merged = (entries: EntryOf<'edit'>[]): Edit => Object.assign({}, ...entries.map(({ edit }) => edit));

export function carry(legacies: Legacy[], journal: Entry[], undone: Map<number, string>): CarriedLegacy[] {
  const allEdits = journal.filter((entry) => entry.type === 'edit');
  const edits = groupBy(allEdits, ({ lesson }) => lesson);
  return legacies.map((legacy) => {
    const { lesson, at } = legacy;
    const own = [lesson.id, ...lesson.aliases].flatMap((id) => edits.get(id) ?? []).sort((a, b) => a.id - b.id);
    const stood = own.filter((entry) => entry.at <= at && (undone.get(entry.id) ?? at) >= at);
    const standing = own.filter(({ id }) => !undone.has(id));
    const [then, now] = [merged(stood), merged(standing)];
    const wasLetGo = standing.some(
      (entry, index) => entry.at > at && !isVouchedFor(merged(standing.slice(0, index + 1))),
    );
    return {
      ...legacy,
      isHeld: isVouchedFor(then) && isVouchedFor(now) && !wasLetGo,
      undone: merged(stood.filter(({ id }) => undone.has(id))),
      isUnworded: Boolean((then.text && !now.text) || (then.approved && !now.approved)),
    };
  });
}

/** A legacy answers for its aliases, and looks for an heir or for evidence among findings like its own. */
export const tiesOfLegacy = ({ lesson, findings }: Legacy): Tie[] => [
  ...[lesson.id, ...lesson.aliases].map((id) => shares(NAMES.lesson(id))),
  ...findings.flatMap((finding) => [nameOfFinding(finding), ...tracesOf(finding)]).map(seeks),
];

/** How far a draft says what a legacy said, in any of the words that it had. */
function likenessOf({ lesson, findings }: Legacy, { text }: Draft): number {
  const terms = new Set(termsOf(text));
  return [lesson, ...findings].reduce(
    (best, each) => Math.max(best, similarity(terms, new Set(termsOf(each.text)))),
    0,
  );
}

/** A new detector names its findings anew. Its draft is the old lesson if it says the like from the same records. */
export function inheritanceOf(carried: CarriedLegacy[], drafts: Draft[]): Inheritance {
  function heirsOf(isAnchored: (id: number) => boolean): Map<Draft, number[]> {
    const heirs = new Map<Draft, number[]>();
    const orphans = carried.filter(({ lesson }) => !isAnchored(lesson.id));
    if (orphans.length === 0) return heirs;
    const traces = drafts.flatMap((draft) => draft.findings.flatMap(tracesOf).map((trace) => ({ trace, draft })));
    const traced = groupBy(traces, ({ trace }) => trace);
    for (const legacy of orphans) {
      const kin = legacy.findings.flatMap(tracesOf).flatMap((trace) => traced.get(trace) ?? []);
      const [heir] = uniqueBy(kin, ({ draft }) => draft)
        .map(({ draft }) => ({ draft, likeness: likenessOf(legacy, draft) }))
        .sort((a, b) => b.likeness - a.likeness);
      if (heir && heir.likeness >= MIN_ALIKE[legacy.lesson.kind === 'semantic' ? 'rule' : 'other'])
        heirs.set(heir.draft, [...(heirs.get(heir.draft) ?? []), legacy.lesson.id]);
    }
    return heirs;
  }
  return { heirsOf, held: new Set(carried.flatMap(({ lesson, isHeld }) => (isHeld ? lesson.id : []))) };
}

/** The words of the latest of a lesson's findings, without what only consolidation reads. */
function wordsOf(findings: Legacy['findings']): Pick<Lesson, 'text' | 'detail'> {
  const { text, detail } = draftOfLatest(findings);
  return { text, detail: Detail.parse(detail) };
}

/** What is left of a legacy with only these findings. Its words and its log may have come from the others. */
export function restingOn(legacy: Legacy, [first, ...rest]: Finding[]): Legacy | undefined {
  if (!first) return undefined;
  const findings: Legacy['findings'] = [first, ...rest];
  if (findings.length === legacy.findings.length) return { ...legacy, findings };
  const history = legacy.lesson.history.filter(({ op, reason }) => op !== 'UPDATE' || !reason.includes('"'));
  const { files, commands, snippet, evidence } = first;
  const traces = { files: files ?? [], commands: commands ?? [], snippet, evidence: [evidence], history };
  return { ...legacy, findings, lesson: { ...legacy.lesson, ...wordsOf(findings), ...traces } };
}

/** The remedy that it shows as held back is the one that the user would approve. */
const approvedTextOf = ({ detail }: Lesson): string | undefined =>
  detail.kind === 'gotcha' && detail.heldBack ? pitfallLine(detail.issue, detail.heldBack) : undefined;

/** The legacy's own words, with whatever evidence and means of judging it the present version has. */
function draftOf({ lesson, findings, rank, keys, isHeld, isUnworded }: CarriedLegacy, heir?: Draft): Draft {
  const { text, detail } = isUnworded ? (heir ?? wordsOf(findings)) : lesson;
  const [first = findings[0], ...rest] = uniqueBy([...findings, ...(heir?.findings ?? [])], ({ id }) => id).sort(
    inRecordOrder,
  );
  return {
    keys: keys.filter((key) => key !== ENFORCED),
    ...heir,
    findings: [first, ...rest],
    origin: lesson.origin,
    scope: findings[0].scope,
    text,
    approvedText: isUnworded ? heir?.approvedText : approvedTextOf(lesson),
    detail,
    trusted: isHeld && lesson.status !== 'candidate',
    confidence: (heir ?? draftOfLatest(findings)).confidence,
    rank: heir?.rank ?? 0,
    leastRank: lesson.pinned ? Math.max(0, rank - PINNED_RANK) : rank,
  };
}

/** A thinned session keeps its findings as they were first read. They prove no claim, but they are still evidence. */
const isUnclaimed = ({ detail, origin }: Finding): boolean =>
  origin === 'observed' && detail.kind === 'gotcha' && !('claim' in detail);

function withEarlierEvidence(draft: Draft, { findings }: Legacy, unclaimed: Set<string>): Draft {
  const earlier = findings.filter(({ id }) => unclaimed.has(id));
  const [first, ...rest] = uniqueBy([...draft.findings, ...earlier], ({ id }) => id).sort(inRecordOrder);
  return first && earlier.length > 0 ? { ...draft, findings: [first, ...rest] } : draft;
}

/**
 * Adds to the lessons that the findings give what an upgrade must not lose: the user's lessons as they read before,
 * and those that nothing gives any more.
 */
export function withLegacies(
  { lessons, taken }: Identities,
  carried: CarriedLegacy[],
  findings: Finding[],
): Identified[] {
  const unclaimed = new Set(findings.filter(isUnclaimed).map(({ id }) => id));
  const byId = new Map(carried.map((legacy) => [legacy.lesson.id, legacy]));
  const believed = lessons.map((lesson) => {
    const legacy = byId.get(lesson.id);
    if (!legacy) return lesson;
    if (!legacy.isHeld) return { ...lesson, draft: withEarlierEvidence(lesson.draft, legacy, unclaimed) };
    const aliases = [...lesson.aliases, ...legacy.lesson.aliases.filter((alias) => !taken.has(alias))];
    return { id: lesson.id, aliases, draft: draftOf(legacy, lesson.draft), legacy };
  });
  const left = carried.filter(({ lesson }) => !taken.has(lesson.id));
  const merges = new Set([...believed, ...left.map(({ lesson }) => lesson)].flatMap(({ aliases }) => aliases));
  const alone = left
    .filter(({ lesson }) => !merges.has(lesson.id))
    .map((legacy) => {
      const { id, aliases } = legacy.lesson;
      return { id, aliases: aliases.filter((alias) => !taken.has(alias)), draft: draftOf(legacy), legacy };
    });
  return [...believed, ...alone];
}

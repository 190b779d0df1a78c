import { byFrequency, groupBy, lastOf, sumOf, unique } from '../core/collections.ts';
import type { Finding } from '../core/finding.ts';
import {
  type Gotcha,
  isProven,
  isTelling,
  lineOf,
  type ObservedGotcha,
  type Remedy,
  type Sighting,
} from '../core/kinds/gotcha.ts';
import { MAX_LESSON_CHARS } from '../core/lesson.ts';
import { clip } from '../core/text.ts';
import type { Consolidator, Draft } from './draft.ts';
import { draftOfLatest } from './latest.ts';
import { rankerOver } from './pitfall-rank.ts';

type Seen = Finding<Gotcha & { sighting: Sighting }>;
type Group = [Seen, ...Seen[]];

const MAX_MEMBERS = 4;
/** What a lesson from a model or an import counts for, having no failure of ours behind it. */
const REPORTED_ODDS = 0.4;

/** What is told short of proof has this share of its kind's odds, so it ranks last and soon leaves the briefing. */
const UNPROVEN_SHARE = 0.5;

const isSeen = (finding: Finding<ObservedGotcha>): finding is Seen =>
  (finding.origin === 'observed' || finding.origin === 'model') && finding.detail.sighting !== undefined;
const sightingOf = ({ detail }: Seen): Sighting => detail.sighting;
const sessionsOf = (group: Seen[]): number => new Set(group.map(({ evidence }) => evidence.session)).size;

/** Two different wrong guesses in one folder may be chance. A third is a pattern. */
function isBelieved(group: Seen[]): boolean {
  if (group.map(sightingOf).some(isProven) || sessionsOf(group) > 2) return true;
  const isRepeated = (labelOf: (finding: Seen) => string | undefined): boolean =>
    [...groupBy(group, labelOf)].some(([label, same]) => label !== undefined && sessionsOf(same) > 1);
  const hasHead = group.some((finding) => sightingOf(finding).family?.head);
  return isRepeated(({ key }) => (hasHead ? '' : key)) || isRepeated((finding) => sightingOf(finding).remedy?.text);
}

/** The remedy that worked most often, and of equals the latest. One that only came next is a last resort. */
function bestRemedy(remedies: Remedy[]): Remedy | undefined {
  const firm = remedies.filter(({ loose }) => !loose);
  const pool = (firm.length > 0 ? firm : remedies).toReversed();
  const [text] = byFrequency(pool.map((remedy) => remedy.text));
  return pool.find((remedy) => remedy.text === text);
}

/** The family that a cause is told with. */
function familyKeyOf(group: Group): string | undefined {
  const { family } = sightingOf(lastOf(group));
  if (!family || (family.provenOnly && !isBelieved(group))) return undefined;
  return family.key;
}

function issueOf(group: Group, remedy?: Remedy): string {
  const families = group.flatMap((finding) => sightingOf(finding).family ?? []);
  const head = group.findLast((finding) => sightingOf(finding).family?.head);
  const members = byFrequency(families.toReversed().map(({ member }) => member));
  if (head) return head.detail.issue;
  if (members.length > 1) return `${families.at(-1)?.lead} ${members.slice(0, MAX_MEMBERS).join(', ')}`;
  // Several commands may meet one cause, and a remedy has to stand beside the one that it mended.
  const mended = group.filter((finding) => remedy && sightingOf(finding).remedy?.text === remedy.text);
  return byFrequency((mended.length > 0 ? mended : group).toReversed().map(({ detail }) => detail.issue))[0] ?? '';
}

/** In a line about several causes, a remedy has to say which of them it is for. */
function remediesOf(group: Group): Remedy[] {
  const isShared = new Set(group.map(({ key }) => key)).size > 1;
  const remedies = group.flatMap((finding) => sightingOf(finding).remedy ?? []);
  return isShared ? remedies.map((remedy) => ({ ...remedy, text: remedy.named ?? remedy.text })) : remedies;
}

/** What would disprove it. A cause that once came and went within a session depends on a state, and nothing does. */
function disproofsOf(group: Group): string[] {
  const heads = group.filter((finding) => sightingOf(finding).family?.head);
  return [...groupBy(heads.length > 0 ? heads : group, ({ key }) => key).values()].flatMap((same) => {
    const signatures = same.map((finding) => sightingOf(finding).fails);
    return signatures.every((signature) => signature !== undefined) ? unique(signatures) : [];
  });
}

function draftOf(group: Group, rankOf: ReturnType<typeof rankerOver>): Draft<Gotcha> {
  const latest = lastOf(group);
  const sightings = group.map(sightingOf);
  const remedies = remediesOf(group);
  const remedy = bestRemedy(remedies.filter(({ risky }) => !risky));
  const heldBack = remedy && !remedy.loose ? undefined : bestRemedy(remedies.filter(({ risky }) => risky))?.text;
  const { advice } = latest.detail.sighting;
  const solution = (remedy?.loose ? advice : undefined) ?? remedy?.text ?? advice ?? null;
  const issue = `${issueOf(group, remedy)}${remedies.some(({ sandboxed }) => sandboxed) ? ' when run in the sandbox' : ''}`;
  const sessions = sessionsOf(group);
  const belief = isBelieved(group) ? 1 : UNPROVEN_SHARE;
  const cost = sumOf(group, ({ detail }) => detail.cost);
  const families = unique(sightings.flatMap(({ family, answers }) => (family && answers.length > 0 ? family.key : [])));
  return {
    findings: group,
    origin: 'observed',
    scope: latest.scope,
    text: clip(lineOf(issue, solution), MAX_LESSON_CHARS),
    approvedText: heldBack && clip(lineOf(issue, heldBack), MAX_LESSON_CHARS),
    trusted: true,
    confidence: belief * (1 - (solution ? 0.3 : 0.5) / sessions),
    detail: { kind: 'gotcha', issue, cause: latest.detail.cause, solution, heldBack, cost },
    rank: rankOf(group, {
      odds: belief * Math.max(...unique(sightings.map(({ odds }) => odds))),
      cost: cost / sessions,
      hasSolution: solution !== null,
    }),
    // After a failure, to say only that it has happened before would repeat the error.
    keys:
      solution !== null || sightings.some(isProven)
        ? [...unique(sightings.flatMap(({ answers }) => answers)), ...families]
        : [],
    expects: {
      works: remedy?.works === undefined ? [] : [remedy.works],
      fails: disproofsOf(group),
    },
  };
}

/**
 * Merges sightings by cause, and causes by family. A failure that one session saw, and of which there is nothing
 * to tell, gives no draft: its finding waits for a second session.
 */
export const consolidatePitfalls: Consolidator<ObservedGotcha> = (findings, sessions) => {
  const rankOf = rankerOver(sessions);
  const causes = groupBy(findings.filter(isSeen), ({ key }) => key);
  const lines = new Map([...causes].map(([key, group]) => [key, familyKeyOf(group) ?? key]));
  const observed = [...groupBy(findings.filter(isSeen), ({ key }) => lines.get(key)).values()]
    .filter((group) => isBelieved(group) || group.map(sightingOf).some(isTelling))
    .map((group) => draftOf(group, rankOf));

  const reported = [
    ...groupBy(
      findings.filter((finding) => !isSeen(finding)),
      ({ key }) => key,
    ).values(),
  ].map((group) => {
    const draft = draftOfLatest(group);
    const { sighting: _, ...detail } = draft.detail;
    const approvedText = detail.heldBack && clip(lineOf(detail.issue, detail.heldBack), MAX_LESSON_CHARS);
    return {
      ...draft,
      detail,
      approvedText,
      // An import brings the key of the failure that it was learned from.
      keys: draft.origin === 'imported' ? [group[0].key] : [],
      rank: rankOf(group, { odds: REPORTED_ODDS, cost: 1, hasSolution: detail.solution !== null }),
    };
  });
  return [...observed, ...reported];
};

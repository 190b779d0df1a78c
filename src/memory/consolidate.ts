import { groupBy } from '../core/collections.ts';
import type { Finding, TrialLookup } from '../core/finding.ts';
import type { EntryOf } from '../core/journal.ts';
import type { Detail, Episode, Kind } from '../core/lesson.ts';
import { compareText } from '../core/text.ts';
import { offers, shares, type Tie } from '../core/ties.ts';
import { consolidateDecisions } from './decisions.ts';
import { type Consolidator, type Draft, draftOfLatest, type PastSession } from './draft.ts';
import { consolidatePitfalls, tiesOfPitfall } from './pitfalls.ts';
import { consolidateRules, tiesOfRule } from './rules.ts';
import { consolidateWorkflows } from './workflows.ts';

const isRoutine = ({ origin, trusted }: Finding): boolean => origin === 'observed' && !trusted;

/** A compiler or linter names the fault, so one earlier fix adds nothing to what it says. */
const explainsItself = ({ key }: Finding): boolean => !key.startsWith('test:');

/** One lesson for each incident, with its latest resolution. A routine one counts once it has come back. */
export const consolidateFixes: Consolidator<Episode> = (findings) =>
  [...groupBy(findings, ({ key }) => key).values()].flatMap((group) => {
    const [first] = group;
    const draft = draftOfLatest(group);
    if (draft.origin !== 'observed') return draft;
    const hasRecurred = group.some(({ evidence }) => evidence.session !== first.evidence.session);
    if (!hasRecurred && group.every(isRoutine)) return [];
    return { ...draft, trusted: true, cues: explainsItself(first) && !hasRecurred ? [] : undefined };
  });

type DetailOf<Of extends Kind> = Extract<Detail, { kind: Of }>;

const CONSOLIDATORS: { [Of in Kind]: Consolidator<DetailOf<Of>> } = {
  gotcha: consolidatePitfalls,
  semantic: consolidateRules,
  episodic: consolidateFixes,
  procedural: consolidateWorkflows,
  decision: consolidateDecisions,
};

/** What each kind is merged or judged by, besides its key. */
const TIES: { [Of in Kind]: (finding: Finding<DetailOf<Of>>) => Tie[] } = {
  gotcha: tiesOfPitfall,
  semantic: tiesOfRule,
  episodic: () => [],
  procedural: () => [],
  // Each is compared with the latest that have any word of it, which leaves none apart.
  decision: () => [shares('decisions')],
};

const tiesOfKind = <Of extends Kind>(kind: Of, finding: Finding<DetailOf<Of>>): Tie[] => TIES[kind](finding);

/** What a finding shares with one that a model or another version read from the same records, or about the same thing. */
export const tracesOf = ({ detail, key, events }: Finding): string[] =>
  [key, ...events].map((trace) => `${detail.kind} ${trace}`);

export const nameOfFinding = ({ id }: Finding): string => `finding ${id}`;

/** The ties that a finding has by itself, whatever lesson it is part of. */
export function tiesOfFinding(finding: Finding): Tie[] {
  const [key = '', ...events] = tracesOf(finding);
  return [
    shares(nameOfFinding(finding)),
    shares(key),
    // What a model heard takes the place of what the keywords made of the same message.
    ...events.map(finding.heard ? shares : offers),
    ...tiesOfKind(finding.detail.kind, finding),
  ];
}

const isFromModel = ({ origin }: Finding): boolean => origin === 'model';

/**
 * Record time, then record id: the one order that does not depend on when a file was read. A model's reading of a
 * record comes after the detectors', to which it adds.
 */
export const inRecordOrder = (a: Finding, b: Finding): number =>
  compareText(a.evidence.at, b.evidence.at) ||
  Number(isFromModel(a)) - Number(isFromModel(b)) ||
  compareText(a.id, b.id);

function draftsOf<Of extends Kind>(
  kind: Of,
  findings: Finding[],
  sessions: PastSession[],
  trials: TrialLookup,
  isSteered: (finding: Finding) => boolean,
): Draft[] {
  const ofKind = findings.filter((finding): finding is Finding<DetailOf<Of>> => finding.detail.kind === kind);
  return CONSOLIDATORS[kind](ofKind, sessions, trials, isSteered);
}

/** Merges findings into drafts, oldest first. Findings that the user split off merge only with each other. */
export function consolidate(
  findings: Finding[],
  sessions: PastSession[],
  trials: TrialLookup,
  splits: EntryOf<'split'>[],
  isSteered: (finding: Finding) => boolean,
): Draft[] {
  const splitOf = new Map(splits.flatMap((split) => split.findings.map((id) => [id, split.id])));
  // To split off what a model added to a lesson is to take it back.
  const standing = findings.filter((finding) => !(isFromModel(finding) && splitOf.has(finding.id)));
  return [
    ...groupBy(standing.toSorted(inRecordOrder), ({ id, detail }) => `${detail.kind} ${splitOf.get(id)}`).values(),
  ]
    .flatMap((group) => draftsOf(group[0].detail.kind, group, sessions, trials, isSteered))
    .sort((a, b) => inRecordOrder(a.findings[0], b.findings[0]));
}

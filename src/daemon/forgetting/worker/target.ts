import { unique, uniqueBy } from '../../../core/collections.ts';
import type { Finding } from '../../../core/finding.ts';
import type { Action } from '../../../core/journal.ts';
import type { ClaimedGotcha } from '../../../core/kinds/claim.ts';
import type { Legacy } from '../../../core/legacy.ts';
import { type Lesson, Scope } from '../../../core/lesson.ts';
import { EVERYWHERE } from '../../../core/project.ts';
import { patternOf, says, sealOf } from '../../../memory/blanking.ts';
import type { Store } from '../../../store/store.ts';

/** What the user named: one lesson, or else sessions, with the folders of a project. */
export interface Named {
  lesson?: Lesson;
  sessions: string[];
  folders: string[];
}

/** What that amounts to. */
export interface Target extends Named {
  findings: Finding[];
  /** Every wording that the lesson has had. */
  texts: string[];
  /** Those that no other lesson says. The rest stay in any case, so other lessons' quotes may keep them too. */
  ownTexts: string[];
  /** The events of the sessions, or those that gave the lesson evidence. */
  events: Set<string>;
}

/** All that one fold reads, or with `EVERYWHERE` and no scope, all that any does. */
export function findingsOfFold(store: Store, project: string, only?: Scope): Finding[] {
  const scopes = only ? [only] : Scope.options;
  return [
    ...scopes.flatMap((scope) => store.sessions.findings(project, scope)),
    ...store.journal.findingsIn(project).flatMap(({ findings }) => findings),
  ].filter(({ scope }) => scopes.includes(scope));
}

/** The lesson that a finding is part of. An anchor may outlast its lesson. */
export function lessonHolding(store: Store, { id }: Finding): number | undefined {
  const lesson = store.anchors.holderOf(id);
  return lesson !== undefined && store.lessons.placeOf(lesson) ? lesson : undefined;
}

const isExplanation = ({ detail }: Finding): boolean => (detail as ClaimedGotcha).claim?.explained !== undefined;

function targetOfLesson(store: Store, lesson: Lesson): Omit<Target, keyof Named> {
  const ids = [lesson.id, ...lesson.aliases];
  const all = findingsOfFold(store, EVERYWHERE);
  const legacies = ids.flatMap((id): Legacy | [] => store.legacies.of(id) ?? []);
  const own = [
    ...all.filter((finding) => lessonHolding(store, finding) === lesson.id),
    ...legacies.flatMap(({ findings }) => findings),
  ];
  const events = new Set(own.flatMap((finding) => finding.events));
  const seals = new Set(own.map(sealOf));
  // A model's explanation belongs to the project, and so is another lesson where the failure is the machine's.
  const explanations = all.filter(
    (finding) => isExplanation(finding) && seals.has(sealOf(finding)) && finding.events.some((id) => events.has(id)),
  );
  const findings = unique([...own, ...explanations]);

  const edits = store.journal
    .aboutLessons()
    .flatMap((entry) => (entry.type === 'edit' && ids.includes(entry.lesson) && entry.edit.text) || []);
  const texts = unique([
    ...[lesson, ...legacies.map((legacy) => legacy.lesson), ...findings].map(({ text }) => text),
    // A model's wording is not what the person typed, and their words must go too.
    ...findings.flatMap(({ heard, evidence }) => (heard ? evidence.quote : [])),
    ...edits,
  ]);
  const others = store.lessons.list({ project: EVERYWHERE }).filter(({ id }) => id !== lesson.id);
  const ownTexts = texts.filter((text) => {
    const pattern = patternOf([text]);
    return !others.some((other) => says(other, pattern));
  });
  return { findings, texts, ownTexts, events };
}

/** What was added or imported in these folders, or heard there by a model. */
const journalledIn = (store: Store, folders: string[]): Finding[] =>
  store.erasure.journal().flatMap(({ body }) => {
    const action: Action = JSON.parse(body);
    return action.type === 'findings' && folders.some((folder) => folder === action.folder) ? action.findings : [];
  });

function targetOfSessions(store: Store, { sessions, folders }: Named): Omit<Target, keyof Named> {
  const events = new Set(sessions.flatMap((session) => store.erasure.eventIdsOf(session)));
  const named = new Set(sessions);
  const all = findingsOfFold(store, EVERYWHERE);
  const own = all.filter(
    (finding) => named.has(finding.evidence.session ?? '') || finding.events.some((id) => events.has(id)),
  );
  const projectOf = ({ evidence }: Finding): string | null | undefined =>
    store.folders.find(store.sessions.folderOf(evidence.session ?? '') ?? '')?.project;
  const failures = new Set(own.map((finding) => `${projectOf(finding)} ${sealOf(finding)}`));
  // A model explains a failure from several sessions at once, and its prose may repeat any of them.
  const explanations = all.filter(
    (finding) => isExplanation(finding) && failures.has(`${projectOf(finding)} ${sealOf(finding)}`),
  );
  // No fold reads those of an excluded project.
  const held = [...sessions.flatMap((session) => store.sessions.findingsOf(session)), ...journalledIn(store, folders)];
  return { findings: uniqueBy([...own, ...explanations, ...held], ({ id }) => id), texts: [], ownTexts: [], events };
}

export const targetOf = (store: Store, named: Named): Target => ({
  ...named,
  ...(named.lesson ? targetOfLesson(store, named.lesson) : targetOfSessions(store, named)),
});

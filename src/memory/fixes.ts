import { groupBy } from '../core/collections.ts';
import type { Finding } from '../core/finding.ts';
import type { Episode } from '../core/lesson.ts';
import { type Consolidator, draftOfLatest } from './draft.ts';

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

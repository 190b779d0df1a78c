import type { Finding } from '../core/finding.ts';
import { hashOf } from '../core/hash.ts';
import type { Dismissal, Entry } from '../core/journal.ts';
import { MAX_LESSON_CHARS } from '../core/lesson.ts';
import { clip, oneLine } from '../core/text.ts';
import type { Draft } from './draft.ts';
import type { Happening } from './happenings.ts';

const REASONS: Record<Dismissal['as'], string> = {
  empty: 'a model found that it tells an agent nothing of use',
  false: 'a model found that its sessions do not bear it out',
  duplicate: 'a model found that it repeats',
  misread: 'a model heard the message, and did not take this from it',
};

export const dismissalReason = ({ as, twin }: Pick<Dismissal, 'as' | 'twin'>): string =>
  twin === undefined ? REASONS[as] : `${REASONS[as]} #${twin}`;

/** Names a lesson's words without holding them. */
export const wordingOf = (text: string): string => hashOf(clip(oneLine(text), MAX_LESSON_CHARS));

const isInSeveralSessions = (findings: Finding[]): boolean =>
  findings.some(({ evidence }) => evidence.session !== findings[0]?.evidence.session);

/**
 * A model judged a lesson as it then read. That lapses once it reads otherwise, or the user has stated it since, or a
 * pitfall that it took for a one-off has come back.
 */
function stands({ as, wording, lastSeen }: Dismissal, { text, detail, findings }: Draft): boolean {
  const judged = findings.filter(({ evidence }) => evidence.at <= lastSeen);
  if (as === 'empty' && detail.kind === 'gotcha' && !isInSeveralSessions(judged) && isInSeveralSessions(findings))
    return false;
  const isStatedSince = ({ origin, trusted, heard, evidence }: Finding): boolean =>
    trusted && (heard === true || (origin === 'user' && evidence.at > lastSeen));
  return wording === wordingOf(text) && !findings.some(isStatedSince);
}

export function dismissalHappenings(entries: Entry[], undone: Map<number, string>, draft: Draft): Happening[] {
  return entries.flatMap((entry): Happening | [] => {
    if (entry.type !== 'dismissal' || !stands(entry, draft)) return [];
    // A transcript from a machine whose clock runs ahead must not come after what was made of it.
    const at = entry.at > entry.lastSeen ? entry.at : entry.lastSeen;
    return { type: 'dismissal', at, entry, undoneAt: undone.get(entry.id) };
  });
}

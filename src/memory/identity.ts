import { hashOf } from '../core/hash.ts';
import type { Draft } from './draft.ts';

export interface Identified {
  draft: Draft;
  id: number;
  aliases: number[];
}

export interface Identities {
  lessons: Identified[];
  /** Anchors to keep for the next fold, as [anchor, lesson id]. */
  anchors: [string, number][];
  lastId: number;
}

function anchorsOf({ findings }: Draft): string[] {
  const ids = findings.map(({ id }) => id);
  const [{ evidence, detail, key }] = findings;
  // A queued message is later replaced by its own record. What was said, and in which session, stays the same.
  return detail.kind === 'semantic' ? [...ids, hashOf(`${evidence.session ?? evidence.at} ${key}`)] : ids;
}

/**
 * Gives each draft the id that its evidence had before. When lessons merged, the oldest id stands and the others
 * become aliases; when one split, the older part keeps it. An id is never given to anything else.
 */
export function identify(
  drafts: Draft[],
  anchoredId: (anchor: string) => number | undefined,
  lastId: number,
): Identities {
  const identities: Identities = { lessons: [], anchors: [], lastId };
  const taken = new Set<number>();

  for (const draft of drafts) {
    const claims = anchorsOf(draft).map((anchor) => ({ anchor, id: anchoredId(anchor) }));
    const free = new Set(claims.flatMap(({ id }) => (id === undefined || taken.has(id) ? [] : id)));
    const [id = ++identities.lastId, ...aliases] = [...free].sort((a, b) => a - b);
    for (const claimed of free) taken.add(claimed);
    for (const claim of claims)
      if (claim.id === undefined || !free.has(claim.id)) identities.anchors.push([claim.anchor, id]);
    identities.lessons.push({ draft, id, aliases });
  }
  return identities;
}

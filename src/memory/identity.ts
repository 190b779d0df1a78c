import { unique } from '../core/collections.ts';
import { hashOf } from '../core/hash.ts';
import type { CarriedLegacy } from '../core/legacy.ts';
import type { Draft } from './draft.ts';

export interface Identified {
  draft: Draft;
  id: number;
  aliases: number[];
  /** Set when it stands as an earlier version left it, and not as its findings would have it. */
  legacy?: CarriedLegacy;
}

/** What an upgrade adds to the anchors. */
export interface Inheritance {
  /** The ids that drafts take over from lessons to which no anchor leads any more. */
  heirsOf: (isAnchored: (id: number) => boolean) => Map<Draft, number[]>;
  /** The lessons that are the user's own, and never become an alias. */
  held: Set<number>;
}

export interface Identities {
  lessons: Identified[];
  /** Anchors to keep for the next fold, as [anchor, lesson id]. */
  anchors: [string, number][];
  /** The ids and aliases of `lessons`. */
  taken: Set<number>;
  lastId: number;
}

function anchorsOf({ findings }: Draft): string[] {
  const ids = findings.map(({ id }) => id);
  const [{ evidence, detail, key, scope }] = findings;
  if (detail.kind !== 'semantic') return ids;
  // A queued message is later replaced by its own record. What was said, and in which session, stays the same.
  const saying = `${evidence.session ?? evidence.at} ${key}`;
  // A session may say the same for its project and for all, and two folds must not take an anchor from each other.
  return [...ids, hashOf(scope === 'global' ? `global ${saying}` : saying)];
}

/**
 * Gives each draft the id that its evidence had before. When lessons merged, the oldest id stands and the others
 * become aliases; when one split, the older part keeps it. An id is never given to anything else.
 */
export function identify(
  drafts: Draft[],
  anchoredId: (anchor: string) => number | undefined,
  lastId: number,
  { heirsOf, held }: Inheritance,
): Identities {
  const taken = new Set<number>();
  const identities: Identities = { lessons: [], anchors: [], taken, lastId };
  const claimants = drafts.map((draft) => ({
    draft,
    claims: anchorsOf(draft).map((anchor) => ({ anchor, id: anchoredId(anchor) })),
  }));
  const anchored = new Set(claimants.flatMap(({ claims }) => claims.map(({ id }) => id)));
  const heirs = heirsOf((id) => anchored.has(id));

  for (const { draft, claims } of claimants) {
    const wanted = unique([...claims.flatMap(({ id }) => id ?? []), ...(heirs.get(draft) ?? [])]);
    const free = wanted
      .filter((id) => !taken.has(id))
      .sort((a, b) => Number(held.has(b)) - Number(held.has(a)) || a - b);
    const [id = ++identities.lastId, ...others] = free;
    const aliases = others.filter((other) => !held.has(other));
    const own = new Set([id, ...aliases]);
    for (const claimed of own) taken.add(claimed);
    for (const claim of claims)
      if (claim.id === undefined || !own.has(claim.id)) identities.anchors.push([claim.anchor, id]);
    identities.lessons.push({ draft, id, aliases });
  }
  return identities;
}

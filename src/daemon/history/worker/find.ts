import { groupBy, uniqueBy } from '../../../core/collections.ts';
import type { Passage } from '../../../core/passage.ts';
import { remembering } from '../../../core/remembering.ts';
import { isUnspaced, placedTermsOf } from '../../../core/terms.ts';
import { type Candidate, type Clue, excerptOf, scoreOf, slipsOf, weigh } from '../../../recall/passages.ts';
import { FRAMING } from '../../../recall/search.ts';
import { type PassageFilter, type PassageRow, PER_SESSION } from '../../../store/passages.ts';
import type { Store } from '../../../store/store.ts';
import { type Exclusions, excluderOf } from '../../projects/exclusion.ts';
import { endingOf, projectNameOf, turnOf } from './shown.ts';

const MAX_TERMS = 48;
const MAX_TYPOS = 3;
/** A shorter word is one slip away from too many others. */
const MAY_BE_TYPO = /^[a-z]{5,30}$/;
const TYPO_TRUST = 0.8;
/** Each further passage of a session counts for this share of the one before, so that other sessions get their turn. */
const REPEAT_SHARE = 0.5;
/** Below this share of the best match, a passage shares only a stray word with the question. */
const LEAST_SHARE = 0.3;

export interface PassageQuery {
  q: string;
  /** A project's id, or `EVERYWHERE`. */
  project: string;
  filter: PassageFilter;
  limit: number;
  /** Sessions that ended earlier are left out, like those that are excluded, even before the index knows. */
  searchableSince: string;
  exclusions: Exclusions;
  forAgent: boolean;
}

const sessionOf = (passage: number): number => Math.floor(passage / PER_SESSION);
/** Such a script is indexed by pairs of characters. */
const isHalfAPair = (term: string): boolean => term.length === 1 && isUnspaced(term);

function cluesIn({ passages }: Store, question: string, filter: PassageFilter): Clue[] {
  const untimely = new Set(passages.untimely(filter));
  function holding(terms: string[]): number[] {
    const ids = passages.holding(terms, { speaker: filter.speaker, asPrefix: terms.some(isHalfAPair) });
    return untimely.size > 0 ? ids.filter((id) => !untimely.has(id)) : ids;
  }
  const words = uniqueBy(placedTermsOf(question), ({ term }) => term)
    .slice(0, MAX_TERMS)
    .map(({ term, start, end }) => ({ term, word: question.slice(start, end).toLowerCase() }));
  const known = new Set([...FRAMING, ...passages.known(words.map(({ term }) => term))]);
  const typos = words.filter(({ term, word }) => !known.has(term) && MAY_BE_TYPO.test(word)).slice(0, MAX_TYPOS);
  return words.map((each) => {
    const isTypo = typos.includes(each);
    const terms = isTypo ? passages.known(slipsOf(each.word)) : [each.term];
    return { terms, passages: holding(terms), trust: isTypo ? TYPO_TRUST : 1, isFraming: FRAMING.has(each.term) };
  });
}

/** Of passages that match alike, the shorter comes first, and then the later. */
function ranked(store: Store, candidates: Candidate[]): PassageRow[] {
  const rows = new Map(store.passages.withIds(candidates.map(({ id }) => id)).map((row) => [row.id, row]));
  const scored = candidates
    .flatMap((candidate) => {
      const row = rows.get(candidate.id);
      return row ? { row, own: candidate.own, score: scoreOf(candidate, row.length) } : [];
    })
    .sort((a, b) => b.score - a.score || a.row.length - b.row.length || Date.parse(b.row.at) - Date.parse(a.row.at));
  const least = (scored[0]?.own ?? 0) * LEAST_SHARE;
  const relevant = scored.filter(({ own }) => own >= least);
  return [...groupBy(relevant, ({ row }) => sessionOf(row.id)).values()]
    .flatMap((group) => group.map(({ row, score }, place) => ({ row, score: score * REPEAT_SHARE ** place })))
    .sort((a, b) => b.score - a.score)
    .map(({ row }) => row);
}

/** Best first. */
export function findPassages(store: Store, query: PassageQuery): Passage[] {
  const { q, project, filter, limit, searchableSince, exclusions, forAgent } = query;
  const isExcluded = remembering(excluderOf(exclusions));
  const searched = store.passages
    .sessions(project, searchableSince, filter)
    .filter(({ folder }) => !isExcluded(folder));
  const sessions = new Map(searched.map((session) => [session.number, session]));
  const shelves = searched.map(({ number, passages }) => ({ base: number * PER_SESSION, size: passages }));
  const { candidates, weights } = weigh(cluesIn(store, q, filter), shelves, limit);
  const weightOf = (term: string): number =>
    weights.get(term) ?? (isHalfAPair(term.charAt(0)) ? (weights.get(term.charAt(0)) ?? 0) : 0);

  const found: Passage[] = [];
  const said = new Set<string>();
  for (const row of ranked(store, candidates)) {
    const session = sessions.get(sessionOf(row.id));
    const showing = session && { store, session, forAgent };
    const turn = showing && turnOf(showing, row);
    if (!turn || said.size === said.add(`${session.id} ${turn.text}`).size) continue;
    const place = { session: session.id, project: projectNameOf(showing) };
    found.push({ ...turn, ...place, ...excerptOf(turn.text, weightOf), ending: endingOf(showing, row) });
    if (found.length === limit) break;
  }
  return found;
}

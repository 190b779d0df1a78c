import { groupBy, uniqueBy } from '../../../core/collections.ts';
import type { Passage } from '../../../core/passage.ts';
import { remembering } from '../../../core/remembering.ts';
import { isUnspaced, type PlacedTerm, placedTermsOf, USUAL_STRESS } from '../../../core/terms.ts';
import { textOf } from '../../../detect/passages.ts';
import { type Candidate, type Clue, excerptOf, nearnessOf, slipsOf, weigh } from '../../../recall/passages.ts';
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
/** So many of the best passages are read, to see which say the question's words together. */
const READ_CLOSELY = 20;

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
  const { speaker } = filter;
  const untimely = new Set(passages.untimely(filter));
  const timely = (ids: number[]): number[] => (untimely.size > 0 ? ids.filter((id) => !untimely.has(id)) : ids);
  const holdingAny = (terms: string[], asPrefix = false): Clue['holders'] => [
    { stress: USUAL_STRESS, passages: passages.holding(terms, { speaker, asPrefix }) },
  ];
  let typos = 0;

  function clueFor({ term, start, end }: PlacedTerm): Clue {
    const holders = isHalfAPair(term) ? holdingAny([term], true) : passages.stressing(term, speaker);
    const [word, isFraming] = [question.slice(start, end).toLowerCase(), FRAMING.has(term)];
    const mayBeTypo = !isFraming && MAY_BE_TYPO.test(word) && holders.every((each) => each.passages.length === 0);
    if (!mayBeTypo || typos === MAX_TYPOS || passages.known([term]).length > 0)
      return { terms: [term], holders, trust: 1, isFraming };
    typos += 1;
    const terms = passages.known(slipsOf(word));
    return { terms, holders: holdingAny(terms), trust: TYPO_TRUST, isFraming };
  }

  return uniqueBy(placedTermsOf(question), ({ term }) => term)
    .slice(0, MAX_TERMS)
    .map(clueFor)
    .map((clue) => ({ ...clue, holders: clue.holders.map((each) => ({ ...each, passages: timely(each.passages) })) }));
}

interface Scored {
  row: PassageRow;
  score: number;
}

/** Best first, with the sessions taking turns. Of passages that match alike, the shorter wins, and then the later. */
function inOrder(scored: Scored[]): Scored[] {
  const sorted = scored.toSorted(
    (a, b) => b.score - a.score || a.row.length - b.row.length || Date.parse(b.row.at) - Date.parse(a.row.at),
  );
  return [...groupBy(sorted, ({ row }) => sessionOf(row.id)).values()]
    .flatMap((group) => group.map((each, place) => ({ each, share: each.score * REPEAT_SHARE ** place })))
    .sort((a, b) => b.share - a.share)
    .map(({ each }) => each);
}

function ranked(
  { passages, events }: Store,
  candidates: Candidate[],
  nearness: (text: string) => number,
): PassageRow[] {
  const least = Math.max(...candidates.map(({ own }) => own)) * LEAST_SHARE;
  const scores = new Map(candidates.filter(({ own }) => own >= least).map(({ id, own, around }) => [id, own + around]));
  const scored = inOrder(passages.withIds([...scores.keys()]).map((row) => ({ row, score: scores.get(row.id) ?? 0 })));
  for (const best of scored.slice(0, READ_CLOSELY)) {
    const event = events.find(best.row.event, best.row.file);
    if (event) best.score += nearness(textOf(event));
  }
  return inOrder(scored).map(({ row }) => row);
}

/** Best first. */
export function findPassages(store: Store, query: PassageQuery): Passage[] {
  const { q, project, filter, limit, searchableSince, exclusions, forAgent } = query;
  const isExcluded = remembering(excluderOf(exclusions));
  const searched = store.passages
    .sessions(project, searchableSince, filter)
    .filter(({ folder }) => !isExcluded(folder));
  const sessions = new Map(searched.map((session) => [session.number, session]));
  const shelves = searched.map(({ number, passages, length }) => ({
    base: number * PER_SESSION,
    size: passages,
    length,
  }));
  const clues = cluesIn(store, q, filter);
  const { candidates, weights } = weigh(clues, shelves, limit);
  const weightOf = (term: string): number =>
    weights.get(term) ?? (isHalfAPair(term.charAt(0)) ? (weights.get(term.charAt(0)) ?? 0) : 0);
  const asked = clues.flatMap(({ terms }) => terms.slice(0, 1));

  const found: Passage[] = [];
  const said = new Set<string>();
  for (const row of ranked(store, candidates, (text) => nearnessOf(text, asked, weightOf))) {
    const session = sessions.get(sessionOf(row.id));
    const showing = session && { store, session, forAgent };
    const turn = showing && turnOf(showing, row);
    if (!turn || said.size === said.add(`${session.id} ${turn.text}`).size) continue;
    const place = { session: session.id, agent: store.sessions.agentOf(session.id), project: projectNameOf(showing) };
    found.push({ ...turn, ...place, ...excerptOf(turn.text, weightOf), ending: endingOf(showing, row) });
    if (found.length === limit) break;
  }
  return found;
}

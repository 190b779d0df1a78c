import { sumOf, uniqueBy } from '../core/collections.ts';
import type { Card } from '../core/lesson.ts';
import { NOTE_REQUEST } from '../core/note.ts';
import { remembering } from '../core/remembering.ts';
import { tokensIn } from '../core/text.ts';
import { covers } from '../language/relations.ts';
import { continuityLine, type EarlierSession } from './continuity.ts';
import {
  type AlreadyTold,
  HEADINGS,
  isUsersRule,
  joinMessages,
  lessonLine,
  MAX_MESSAGE_CHARS,
  type Message,
  NOTHING,
  remark,
  tell,
  twinRemark,
} from './message.ts';

/** Rules are served first, but while pitfalls are waiting they may take no more of the budget than this. */
const RULES_SHARE = 0.6;
/** Nor may what is not a lesson take more than this. */
const REMARKS_SHARE = 0.4;
/** Comparing wordings takes the square of their number, and no briefing holds more rules than this. */
const MAX_COMPARED = 60;
const MAX_REMEMBERED = 10;

export interface BriefingRequest {
  /** Active lessons that the agent's instruction files do not already state. */
  cards: Card[];
  lastSession?: EarlierSession;
  asksForNotes: boolean;
  tokens: number;
  heard: AlreadyTold;
}

const costOf = (line: string): number => tokensIn(`${line}\n`);

type Wording = Pick<Card, 'id' | 'text' | 'pinned'> & { isUsers: boolean };

/** The ids of the rules that another says too. Every session of a project asks about the same rules, given as JSON. */
const coveredAmong = remembering((wordings): number[] => {
  const bestFirst: Wording[] = JSON.parse(wordings);
  const rules = new Set(bestFirst);
  for (const rule of bestFirst.toReversed()) {
    // The user's rule is never left to a line that claims less authority.
    const isSaid = (other: Wording): boolean =>
      other !== rule && (other.isUsers || !rule.isUsers) && covers(other.text, rule.text);
    if (!rule.pinned && [...rules].some(isSaid)) rules.delete(rule);
  }
  return bestFirst.filter((rule) => !rules.has(rule)).map(({ id }) => id);
}, MAX_REMEMBERED);

/** Best first, without those that another says too. Of two that say the same, the better one stays. */
export function distinct(cards: Card[]): Card[] {
  const bestFirst = cards.toSorted((a, b) => b.rank - a.rank || a.id - b.id);
  const ranked = uniqueBy(bestFirst, ({ text, claim }) => claim?.key ?? text.toLowerCase());
  const wordings = ranked
    .filter(({ kind }) => kind === 'semantic')
    .slice(0, MAX_COMPARED)
    .map((card): Wording => ({ id: card.id, text: card.text, pinned: card.pinned, isUsers: isUsersRule(card) }));
  const covered = coveredAmong(JSON.stringify(wordings));
  return ranked.filter(({ id }) => !covered.includes(id));
}

/** Whole lessons only, best first. One that does not fit leaves its room to a shorter one. */
function withinBudget(cards: Card[], budget: number): Card[] {
  const chosen = new Set<Card>();
  const headings = new Set<string>();
  let spent = 0;
  function take(card: Card, limit: number): void {
    // Most cards come when the budget is nearly spent, and their text alone shows that they cannot fit.
    if (chosen.has(card) || spent + card.text.length / 4 > limit) return;
    const heading = isUsersRule(card) ? HEADINGS.rules : HEADINGS.others;
    const cost = costOf(lessonLine(card)) + (headings.has(heading) ? 0 : costOf(heading));
    if (spent + cost > limit) return;
    chosen.add(card);
    headings.add(heading);
    spent += cost;
  }
  for (const card of cards) take(card, card.kind === 'semantic' && !card.pinned ? budget * RULES_SHARE : budget);
  for (const card of cards) take(card, budget);
  return cards.filter((card) => chosen.has(card));
}

/** What a context is told as it begins. A resumed one gets only the part that it has not heard. */
export function briefing({ cards, lastSession, asksForNotes, tokens, heard }: BriefingRequest): Message {
  // A token is four bytes, and no character is less than one.
  const budget = Math.min(tokens, Math.floor((MAX_MESSAGE_CHARS - 1) / 4));
  const remarks = [
    ...(asksForNotes ? [remark('note request', NOTE_REQUEST)] : []),
    ...(lastSession ? [remark('last session', continuityLine(lastSession))] : []),
  ];
  const remarksCost = (): number => sumOf(remarks, ({ text }) => costOf(text));
  while (remarks.length > 0 && remarksCost() > budget * REMARKS_SHARE) remarks.shift();

  const worthTelling = distinct(cards);
  const twins = cards.filter((card) => !worthTelling.includes(card)).map(twinRemark);
  return joinMessages([
    tell(withinBudget(worthTelling, budget - remarksCost()).filter(({ id }) => !heard.lessons.has(id))),
    { ...NOTHING, remarks: twins.filter((name) => !heard.remarks.has(name)) },
    ...remarks.filter((message) => !message.remarks.some((name) => heard.remarks.has(name))),
  ]);
}

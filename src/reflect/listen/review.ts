/** Holds what a model heard to the person's words. It checks provenance and risk, and never second-guesses meaning. */

import { z } from 'zod';
import type { Verdict } from '../../core/api/model.ts';
import { unique } from '../../core/collections.ts';
import { evidenceOf, type Finding } from '../../core/finding.ts';
import { hashOf } from '../../core/hash.ts';
import { isOpen, MAX_LESSON_CHARS, taggedIds } from '../../core/lesson.ts';
import { oneLine } from '../../core/text.ts';
import { comparable } from '../../detect/grounds.ts';
import { ruleKey } from '../../language/relations.ts';
import type { KnownLesson } from '../known.ts';
import { checkOf, isQuoted, unescaped } from '../proposal.ts';
import { asksForRisk, RISKY } from '../risk.ts';
import { dismissal, type Ruling, verdictOn } from '../ruling.ts';
import type { TypedMessage } from './messages.ts';
import { unsaidWordIn } from './provenance.ts';

/** The quote comes first, so that the model writes a rule with its grounds before it. */
const Heard = z.strictObject({
  n: z.number(),
  quote: z.string(),
  text: z.string().nullable(),
  kind: z.enum(['rule', 'fact', 'decision']),
  sure: z.boolean(),
  same: z.number().nullish(),
  ends: z.number().nullish(),
  everywhere: z.boolean().optional(),
  check: z.strictObject({ run: z.array(z.string()), edit: z.array(z.string()) }).nullish(),
});
export type Heard = z.infer<typeof Heard>;

export const Hearing = z.strictObject({ heard: z.array(Heard), misread: z.array(z.number()) });
export type Hearing = z.infer<typeof Hearing>;

const MAX_ITEMS = 100;
const CONFIDENCE = { sure: 0.9, unsure: 0.3 };

/** What the keywords made of a message. */
export interface Guess {
  finding: Finding;
  lesson: KnownLesson;
}

export interface Said extends TypedMessage {
  session: string;
  guesses: Guess[];
}

/** All that a reply is judged by, as it is now. */
export interface Listening {
  /** By their numbers. One that was forgotten meanwhile is missing. */
  messages: Map<number, Said>;
  /** The rules that the model was shown. */
  known: KnownLesson[];
  /** Whether a lesson rests on nothing but messages that a model has heard, these included. */
  isAllHeard: (lesson: KnownLesson) => boolean;
}

type Fate = Pick<Verdict, 'outcome' | 'reason'> & { lesson?: number; finding?: Finding };

const dropped = (reason: string): Fate => ({ outcome: 'dropped', reason });

function findingOf(item: Heard, text: string, said: Said, trusted: boolean): Finding {
  const key = ruleKey(text);
  const isRule = item.kind === 'rule';
  return {
    id: `heard:${hashOf(`${said.step.id} ${key}`)}`,
    key,
    // A fact goes out of date, so it may fade like anything inferred.
    origin: isRule ? 'user' : 'model',
    heard: true,
    scope: isRule && item.everywhere ? 'global' : 'project',
    text,
    trusted,
    confidence: trusted ? CONFIDENCE.sure : CONFIDENCE.unsure,
    detail:
      item.kind === 'decision'
        ? { kind: 'decision', decision: text, rationale: '', alternatives: [] }
        : { kind: 'semantic', category: item.kind },
    evidence: evidenceOf(said.session, said.step, unescaped(item.quote)),
    events: [said.step.id],
    check: isRule ? checkOf(item.check) : undefined,
  };
}

function doubtAbout(item: Heard, text: string, said: Said, { messages, known }: Listening): string | undefined {
  const typed = [
    ...[...messages.values()].filter(({ session }) => session === said.session),
    ...known.filter(({ id, status }) => status !== 'candidate' && (id === item.same || id === item.ends)),
  ];
  const stranger = unsaidWordIn(text, typed.map((each) => each.text).join('\n'), said.refused);
  if (stranger) return `it names \`${stranger}\`, which you did not type`;
  if (asksForRisk(text, item.check?.run)) return RISKY;
  return item.sure ? undefined : 'the model is not sure that it lasts';
}

function guessBehind({ same, quote }: Heard, free: Guess[]): Guess | undefined {
  const ours = comparable(unescaped(quote));
  const overlaps = (theirs: string): boolean => theirs.includes(ours) || ours.includes(theirs);
  return (
    free.find(({ lesson }) => lesson.id === same) ??
    free.find(({ finding }) => overlaps(comparable(finding.evidence.quote)))
  );
}

/** `taken` holds the findings that earlier items of the reply have given or replaced. */
function fateOf(item: Heard, written: string, said: Said, listening: Listening, taken: Set<string>): Fate {
  const twin = listening.known.find(({ id }) => id === item.same);
  const text = twin && isOpen(twin.status) ? twin.text : oneLine(written);
  if (!/[\p{L}\p{N}]/u.test(text)) return dropped('it says nothing');
  // A rule that is cut short may have lost its exception.
  if (text.length > MAX_LESSON_CHARS) return dropped(`it is longer than ${MAX_LESSON_CHARS} characters`);
  if (taggedIds(text).length > 0) return dropped('it repeats a lesson that the agent was told');

  const doubt = doubtAbout(item, text, said, listening);
  const finding = findingOf(item, text, said, doubt === undefined);
  if (taken.has(finding.id)) return dropped('the reply says it twice');
  taken.add(finding.id);
  const free = item.kind === 'decision' ? [] : said.guesses.filter((each) => !taken.has(each.finding.id));
  const guess = guessBehind(item, free);
  if (guess) taken.add(guess.finding.id);

  const settled = [
    twin && (twin.locked || (doubt && twin.status !== 'candidate')) ? twin : [],
    guess && (guess.lesson.locked || (guess.finding.trusted && (doubt || item.kind !== 'rule'))) ? guess.lesson : [],
  ].flat()[0];
  if (settled) return { outcome: 'known', reason: `#${settled.id} covers it`, lesson: settled.id };

  const place = twin ?? (guess?.finding.scope === 'global' ? guess.finding : finding);
  return {
    outcome: doubt ? 'candidate' : twin?.status === 'active' ? 'updated' : 'active',
    reason: doubt ?? (twin ? 'you said it again' : 'you said it'),
    finding: { ...finding, id: guess?.finding.id ?? finding.id, scope: place.scope },
  };
}

function whyItStands(lesson: KnownLesson, { sure, everywhere }: Heard, { step }: Said): string | undefined {
  if (!isOpen(lesson.status)) return `it is ${lesson.status} already`;
  if (lesson.pinned) return 'you pinned it';
  if (!sure) return 'the model is not sure that you took it back';
  if (lesson.scope === 'global' && !everywhere) return 'it holds for other projects too';
  return step.at > lesson.lastSeen ? undefined : 'you have said it since';
}

function ending(item: Heard, said: Said, { known }: Listening): Ruling[] {
  const lesson = known.find(({ id }) => id === item.ends && id !== item.same);
  if (!lesson) return [];
  const obstacle = whyItStands(lesson, item, said);
  if (obstacle) return [{ verdict: verdictOn(lesson, 'dropped', `#${lesson.id} was not ended: ${obstacle}`) }];
  return [
    {
      verdict: { ...verdictOn(lesson, 'deleted', 'you took it back'), quote: item.quote },
      action: { type: 'retraction', lesson: lesson.id, session: said.session, saidAt: said.step.at, heard: true },
    },
  ];
}

function rulingOf({ kind, text, quote, same }: Heard, { outcome, reason, lesson, finding }: Fate): Ruling {
  return {
    verdict: {
      kind: kind === 'decision' ? kind : 'semantic',
      op: text === null ? 'DELETE' : same ? 'UPDATE' : 'ADD',
      proposed: text ?? quote,
      outcome,
      reason,
      lesson: lesson ?? null,
      text: finding?.text ?? null,
      quote,
    },
    finding,
  };
}

/** A guess that the model passed over ends if it was only a candidate. One in use ends only when the model names it. */
function settledGuesses({ misread }: Hearing, { messages, isAllHeard }: Listening, taken: Set<string>): Ruling[] {
  const guesses = [...messages.values()].flatMap((said) => said.guesses);
  const upheld = new Set(guesses.flatMap(({ finding, lesson }) => (taken.has(finding.id) ? lesson.id : [])));
  return unique(guesses.map(({ lesson }) => lesson))
    .filter((lesson) => isOpen(lesson.status) && lesson.isGuess && !lesson.locked && !upheld.has(lesson.id))
    .filter((lesson) => (lesson.status === 'candidate' ? isAllHeard(lesson) : misread.includes(lesson.id)))
    .map((lesson) => dismissal(lesson, { as: 'misread' }));
}

export function reviewHearing(hearing: Hearing, listening: Listening): Ruling[] {
  const taken = new Set<string>();
  const rulings = hearing.heard.slice(0, MAX_ITEMS).flatMap((item): Ruling[] => {
    const said = listening.messages.get(item.n);
    if (!said || !isQuoted(item.quote, [said.text]))
      return [rulingOf(item, dropped(`its quote is not in message ${item.n}`))];
    const stated = item.text === null ? [] : [rulingOf(item, fateOf(item, item.text, said, listening, taken))];
    const all = [...stated, ...ending(item, said, listening)];
    return all.length > 0 ? all : [rulingOf(item, dropped('it neither states a rule nor ends a known one'))];
  });
  return [...rulings, ...settledGuesses(hearing, listening, taken)];
}

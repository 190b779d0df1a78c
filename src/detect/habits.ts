import { uniqueBy } from '../core/collections.ts';
import type { Finding } from '../core/finding.ts';
import type { Rule } from '../core/lesson.ts';
import { type Course } from '../core/session.ts';
import { listOf } from '../core/views.ts';
import { isImperative, sentencesOf, VERB } from '../language/clause.ts';
import { isOneOff, NEVER, openingWith, plainWording, splitAt } from '../language/grammar.ts';
import { clauseOpening, isQuestion, sharesNegation, type TypedClause } from '../language/rules/chat.ts';
import { apartFrom } from '../language/rules/requests.ts';
import { signalsOf, standsAlone, WAY_OF_WORKING } from '../language/rules/signals.ts';
import { ruleFinding, type Turn, turnsOf } from './rules/index.ts';

/** Mentions are stored for good, and most never come again. */
const MAX_PER_SESSION = 12;
const MAX_CHARS = 120;
const MIN_CHARS = 8;

/** Ranks the wordings of one habit: the one that stands best on its own becomes its text. */
const CONFIDENCE = { phrase: 0.05, whole: 0.15 };

const JOINT = /,? (?:and then|and|but|then) |[,;] | [-–—] /gi;
const OPENS_ORDER = openingWith(`(?:please |also |then |always )?${VERB}, ${NEVER}, no`);
/** "Add the export on a feature branch": the instruction is only a phrase at the end of the request. */
const HOW = / ((?:in|on|with|using|via|without|as) (?:an? |the )?[\w-]+(?: [\w-]+){1,2})[.!]*$/i;
const NOT_LATIN = /(?![\p{sc=Latin}])\p{L}/u;

interface Mention {
  text: string;
  quote: string;
  confidence: number;
}

const partsOf = (sentence: string): string[] =>
  splitAt(JOINT, sentence, (part, rest) => OPENS_ORDER.test(rest) && !sharesNegation(part, rest));

/** "Open a PR" comes again and again too, and is an errand each time. A habit says how to work. */
function instructionIn(clause: TypedClause): Omit<Mention, 'quote'> | undefined {
  const { text, form, core } = clause;
  if (!isImperative(clause)) return undefined;
  const { aboutWork, aboutProduct, manner, inHand } = signalsOf(clause);
  if (!aboutWork) return undefined;
  if (manner || form === 'ban' || /^(?:make sure|ensure)\b/i.test(core))
    return !aboutProduct && !inHand && standsAlone(clause) ? { text, confidence: CONFIDENCE.whole } : undefined;
  const [, how] = HOW.exec(text) ?? [];
  const isOnlyHow = how && WAY_OF_WORKING.test(how) && !WAY_OF_WORKING.test(text.slice(0, -how.length));
  return isOnlyHow ? { text: `work ${how}`, confidence: CONFIDENCE.phrase } : undefined;
}

function mentionsIn({ prose }: Turn): Mention[] {
  if (prose.isDocument) return [];
  return prose.lines.flatMap(({ text: line, lead }) => {
    const sentences = sentencesOf(line).filter((sentence) => sentence.length <= 4 * MAX_CHARS);
    return sentences.flatMap((quote) => {
      const sentence = apartFrom(lead ?? '', plainWording(quote));
      if (isQuestion(sentence) || isOneOff(sentence)) return [];
      // Other scripts have no grammar here to go by, but an item that is listed again and again is a habit in any.
      if (NOT_LATIN.test(sentence))
        return lead === undefined ? [] : { text: sentence, quote, confidence: CONFIDENCE.whole };
      return partsOf(sentence).flatMap((part) => {
        const clause = clauseOpening(part);
        const instruction = clause && instructionIn(clause);
        return instruction ? { ...instruction, quote } : [];
      });
    });
  });
}

const mentioned = listOf(turnsOf, (turn, { place }) =>
  mentionsIn(turn)
    .filter(({ text }) => text.length >= MIN_CHARS && text.length <= MAX_CHARS)
    .map((mention) =>
      ruleFinding(place, turn.step, { ...mention, origin: 'observed', category: 'habit', trusted: false }),
    ),
);

/** Short instructions that came with a request. Alone they are nothing; in several sessions they are a habit. */
export function habitsIn(session: Course): Finding<Rule>[] {
  return uniqueBy(mentioned(session), ({ key }) => key)
    .sort((a, b) => b.confidence - a.confidence)
    .slice(0, MAX_PER_SESSION);
}

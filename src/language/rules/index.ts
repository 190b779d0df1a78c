import { sumOf } from '../../core/collections.ts';
import { MAX_LESSON_CHARS } from '../../core/lesson.ts';
import { sentencesOf } from '../clause.ts';
import { isOneOff, masked, NEVER, openingWith, plainWording, wordsLike } from '../grammar.ts';
import { type Certainty, certaintyOf, type Surroundings } from './certainty.ts';
import { clauseOpening, clausesIn, isQuestion, withoutSmallTalk } from './chat.ts';
import { foreignRuleIn } from './foreign.ts';
import type { Line, Prose } from './prose.ts';
import { apartFrom, asksToRecord, asksToRecordThat, dictatedIn, remindedOf, toRemember } from './requests.ts';
import { IN_HAND, PRODUCT_BEHAVIOUR, signalsOf, standsAlone } from './signals.ts';

export interface Statement {
  text: string;
  /** `remember:` leaves no doubt, whatever follows it. */
  certainty: Certainty | 'demanded';
  /** The sentence or line that it was read from, as typed. */
  quote: string;
}

type StatedRule = Omit<Statement, 'quote'>;

const STATES_FACT =
  /^(?!(?:it|i|you)\b)(?:\S+ ){1,6}?(?:(?:is|are)(?! \w+ing\b)|has|have|runs?|uses?|needs?|lives?|takes?|cannot)\b/i;
/** "Remember to update the docs" and "as I said, use the cache" are as often about the task in hand. */
const IN_PASSING = openingWith(
  `remember(?=,? (?!that|(?:to )?(?:${NEVER}|always|not) )), keep, bear, have, as, like, i said`,
);

/** Whether a sentence can be told as a rule once somebody vouches for it: it is whole, and no errand or feature. */
export function couldLast(text: string): boolean {
  const clause = clauseOpening(text);
  if (!clause) return standsAlone({ text, core: masked(text), front: '', before: '' }) && !PRODUCT_BEHAVIOUR.test(text);
  const { aboutProduct, aboutWork, absolute, lasting, manner } = signalsOf(clause);
  const isErrand = (clause.form === 'order' || clause.form === 'duty') && !(aboutWork || absolute || lasting || manner);
  return standsAlone(clause) && !aboutProduct && !isErrand;
}

/** A reminder is as often of an errand, of how things stand today, or of the task beside it. */
function remindsOfRule(said: string, text: string, { besideTask, vouched }: Surroundings): boolean {
  if (IN_PASSING.test(said)) return false;
  const clause = clauseOpening(text);
  if (/^(?:i|how)\b/i.test(said)) {
    const signals = clause?.form === 'ban' ? signalsOf(clause) : undefined;
    return Boolean(signals?.manner || signals?.aboutWork);
  }
  if (!/^remember/i.test(said)) return true;
  return (vouched || !besideTask) && !IN_HAND.test(text) && !/^(?:we|you|i) (?:need to|have (?!to))/i.test(text);
}

/** Reads what follows "add to CLAUDE.md that", "remember that" or "I told you to". */
function readRequested(said: string, text: string, around: Surroundings): StatedRule | undefined {
  const clause = clauseOpening(text);
  const dictated = !around.inBrief && (asksToRecord(said) || remindsOfRule(said, text, around));
  if (!clause) {
    const mayLast = STATES_FACT.test(text) && couldLast(text);
    if (mayLast && dictated) return { text, certainty: 'plain' };
    const isLikely = mayLast && /^remember that /i.test(said) && !around.inBrief && !IN_HAND.test(text);
    return isLikely ? { text, certainty: 'likely' } : undefined;
  }
  const certainty = certaintyOf(clause, { ...around, dictated, vouched: true });
  return certainty && { text: clause.text, certainty };
}

/** The one rule, at most, that a sentence states. */
function ruleIn(sentence: string, around: Surroundings): StatedRule | undefined {
  const said = withoutSmallTalk(sentence);
  const requested = dictatedIn(said) ?? remindedOf(said);
  if (requested) return isOneOff(said) ? undefined : readRequested(said, requested, around);

  const foreign = foreignRuleIn(said);
  if (foreign)
    return around.inBrief || isQuestion(said) || isOneOff(said) ? undefined : { text: said, certainty: foreign };

  const rules = clausesIn(sentence)
    .filter(({ text }) => !asksToRecord(text))
    .flatMap((clause, at): StatedRule | [] => {
      // Only the clause that opens a sentence can be the one that was pointed at.
      const certainty = certaintyOf(clause, at === 0 ? around : { ...around, dictated: false });
      return certainty ? { text: clause.text, certainty } : [];
    });
  // The first is also the longest.
  return rules.find(({ certainty }) => certainty === 'plain') ?? rules[0];
}

const BRIEF_CHARS = 1500;
const REMARK_CHARS = 160;
const MAX_SURE = 20;

const LISTS_RULES =
  wordsLike(`(?:ground|house|some|few|my|our|these|project|general|new) (?:rules|conventions|preferences)
  ^conventions, ^always, ^never, should (?:always|never), from now on, going forward, keep in mind`);
const LISTS_REQUIREMENTS = wordsLike(
  'requirements?, criteria, constraints, spec, behaviou?r, steps, tasks?, features?',
);
const ASKS_FOR_WORK = wordsLike(
  String.raw`(?<=^|[.!?] |please |can you |let's |to )(?:add|implement|build|create|write|change|make(?! sure))`,
);

export const isSure = ({ certainty }: Pick<Statement, 'certainty'>): boolean =>
  certainty === 'plain' || certainty === 'demanded';

const endsInQuestion = (sentence: string): boolean => isQuestion(sentence.split(', ').at(-1) ?? '');

/** With the usual slips mended in the words that mark a rule. */
const respelled = (text: string): string =>
  text
    .replace(/(?<=^| )(?:allways|alway|alwyas|alwasy|alwys)(?= )/gi, 'always')
    .replace(/(?<=^| )(?:remeber|rember|remmeber|remenber)(?=[ ,:])/gi, 'remember')
    .replace(/(?<=^| )(?:shoud|shoudl|shuold|sould)(?= )/gi, 'should');

const saysMore = (lines: Line[]): boolean =>
  lines.flatMap(({ text }) => sentencesOf(text)).filter(withoutSmallTalk).length > 1;

function remembered({ text, lead }: Line, above?: Line): string | undefined {
  const isListed = toRemember(lead ?? above?.text ?? '') === '';
  return toRemember(plainWording(text)) ?? (isListed ? text : undefined);
}

function statementsOfLine({ text, lead = '' }: Line, around: Surroundings): Statement[] {
  const inBrief = around.inBrief || LISTS_REQUIREMENTS.test(lead);
  const quotes = sentencesOf(text);
  const sentences = quotes.map((quote) => apartFrom(lead, respelled(plainWording(quote))));
  return sentences.flatMap((sentence, index) => {
    const isListed = index === 0 && LISTS_RULES.test(lead) && !inBrief;
    const dictated = isListed || asksToRecordThat(sentences[index + 1] ?? '');
    const rule = ruleIn(sentence, { ...around, inBrief, dictated });
    // A rule that is cut short may have lost its exception.
    if (!rule || rule.text.length > MAX_LESSON_CHARS) return [];
    // An opinion that runs on into a question is still being discussed.
    return rule.certainty !== 'plain' && endsInQuestion(sentence) ? [] : { ...rule, quote: quotes[index] ?? text };
  });
}

/** The rules that one message states, and the likeliest one that it may state. */
export function statementsIn(
  { lines, isDocument }: Prose,
  moment: Pick<Surroundings, 'vouched' | 'refused'>,
): Statement[] {
  const chars = sumOf(lines, ({ text }) => text.length);
  const around: Surroundings = {
    refused: moment.refused,
    vouched: moment.vouched || lines.some(({ text }) => asksToRecord(text)),
    besideTask: chars > REMARK_CHARS || saysMore(lines) || lines.some(({ text }) => ASKS_FOR_WORK.test(text)),
    inBrief: chars > BRIEF_CHARS,
  };
  const statements = lines.flatMap((line, index): Statement[] => {
    // Prompt templates say "Remember:" too.
    const text = isDocument && index > 0 ? undefined : remembered(line, lines[index - 1]);
    if (text !== undefined) return text ? [{ text, quote: line.text, certainty: 'demanded' }] : [];
    return isDocument ? [] : statementsOfLine(line, around);
  });
  const doubtful =
    statements.find(({ certainty }) => certainty === 'likely') ?? statements.find((each) => !isSure(each));
  return [...statements.filter(isSure).slice(0, MAX_SURE), ...(doubtful ? [doubtful] : [])];
}

/** The words around a rule that ask for it to be kept, or that introduce a list of rules. */
import { anyOf, isOneOff, masked, NEGATION, wordsLike } from '../grammar.ts';
import { clauseOpening } from './chat.ts';

const REMEMBER =
  anyOf(`remember(?: this| that)?, recuerda, lembre(?:-se)?, lembra, rappelle-toi, retiens, merke?(?: dir)?, ricorda
  onthoud, zapamiętaj, запомни, 记住, 記住, 请记住, 請記住, 覚えて(?:おいて)?, 기억해`);
/** "I can't remember: …" asks for nothing. */
const COMMAND = new RegExp(`(?<![a-z_.]|(?:n't|not|\\bi|\\bwe|\\byou) )${REMEMBER} ?[:：]\\s*`, 'i');
const OPENING_COMMAND = new RegExp(`^${REMEMBER} ?[:：]`, 'i');
const BACK_TO_WORK = /(?<=[.!]) (?:now|then|next|anyway|can you|could you|go ahead|let's)\b/i;

export const opensWithRemember = (line: string): boolean => OPENING_COMMAND.test(line);

/** What follows `remember:` in a line. Empty when the things to remember are listed below it. */
export function toRemember(line: string): string | undefined {
  const command = COMMAND.exec(masked(line));
  return command ? line.slice(command.index + command[0].length).split(BACK_TO_WORK, 1)[0] : undefined;
}

/** The files and places in which people keep standing instructions for an agent. */
const MEMORY =
  anyOf(String.raw`@?(?:[\w.~/-]{0,40}/)?(?:claude|agents?|gemini)(?:\.local)?[. ]md, (?:your|the project|project|to) memor(?:y|ies)
  (?:your|the project) (?:instructions|rules), \.cursorrules`);
const RECORD = anyOf('add, put, note, save, write, record, update, extend, document, store, capture, include, mention');
const ASKS_TO_RECORD = new RegExp(
  [
    `\\b${RECORD}\\b[^.?!]{0,60}?(?<![\\w-])${MEMORY}`,
    `\\b(?:clear|go|be|live) in ${MEMORY}`,
    `\\b${anyOf(`remember (?:this|that|it)(?=[.!?,]|$| for| in| going| from), make (?:a|it a|this a|that a) (?:note|rule), add a rule
      so (?:that )?you ${NEGATION} forget, so (?:that )?you remember, memori[sz]e, create (?:an? )?(?:rules?|instructions?)`)}`,
  ].join('|'),
  'i',
);

/** "Add this to CLAUDE.md", "remember that": what the message says is meant to last. */
export const asksToRecord = (sentence: string): boolean => ASKS_TO_RECORD.test(sentence);

/** "Note that in CLAUDE.md": the sentence before it is what is to be kept. */
export const asksToRecordThat = (sentence: string): boolean =>
  asksToRecord(sentence) &&
  /\b(?:add|put|note|save|write|record|remember|memori[sz]e) (?:this|that|it)\b/i.test(sentence);

const SAYING =
  anyOf(`that states? that, to(?= always| never), to (?:say|ensure|state)(?: that)?, saying(?: that)?, so(?: that)? you(?= always| never)
  (?:is |(?:and|but) make sure )?that(?! (?:will|would|in|into|to|down) )`);
const DICTATION = new RegExp(`(?:${MEMORY}|\\b(?:rule|note|instruction|reminder|remark)s?)(?: ${SAYING}|:) `, 'i');

/** What a request to record dictates: the rest of "add to CLAUDE.md that …". */
export function dictatedIn(sentence: string): string | undefined {
  const dictation = DICTATION.exec(sentence);
  return dictation && asksToRecord(sentence)
    ? sentence.slice(dictation.index + dictation[0].length).replace(/\?$/, '')
    : undefined;
}

const REMINDER = new RegExp(
  `^${anyOf(`remember,? (?:that |to )?(?!(?:when|what|how|me|we were|the \\w+ (?:we|you|i|that))\\b), (?:keep|bear|have) in mind,? (?:that )?
    (?:new |house |ground |general |one )?(?:rule|convention|policy)(?: of thumb)?:\\s
    (?:as |like )?i(?:'ve| have)? (?:already |just )?(?:told you|keep telling you|said before|said)(?: before| already| \\w+ times)?[,:]? (?:that |to )?
    how many times (?:do|must) i (?:have to )?(?:tell you|say)[,:]? (?:that |to )?`)}`,
  'i',
);

/** What the person reminds the agent of: the rest of "remember to …" or "I told you to …". */
export function remindedOf(sentence: string): string | undefined {
  const reminder = REMINDER.exec(sentence)?.[0];
  if (!reminder || (/^remember/i.test(reminder) && sentence.endsWith('?'))) return undefined;
  return sentence
    .slice(reminder.length)
    .replace(/^not to /i, "don't ")
    .replace(/^never to /i, 'never ')
    .replace(/[?!]{1,9}$/, '');
}

const NEGATES = wordsLike(`(?!no\\b)${NEGATION}(?! forget)`);
const PLAIN_BAN = new RegExp(
  `\\b${NEGATION}(?: ever| to)?(?: do)?(?: any of)?(?: these| this| the following)?(?: things)?:$`,
  'i',
);

/** An item of a list as it would stand without the line that leads the list, or empty when that cannot be told. */
export function apartFrom(lead: string, sentence: string): string {
  if (!lead) return sentence;
  if (isOneOff(lead)) return '';
  // An item under "Never:" reads like an order, and means the opposite.
  if (!NEGATES.test(lead) || /^always/i.test(sentence)) return sentence;
  const form = clauseOpening(sentence)?.form;
  if (form !== 'order') return form ? sentence : '';
  return PLAIN_BAN.test(lead) ? `Never ${sentence.charAt(0).toLowerCase()}${sentence.slice(1)}` : '';
}

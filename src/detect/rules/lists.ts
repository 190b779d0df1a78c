import { isOneOff } from '../../core/statement.ts';
import { wordsLike } from '../../core/wording.ts';
import { clauseOpening } from './clause.ts';
import { NEGATION } from './vocabulary.ts';

/** The line that introduces a list changes what its items mean. */

const RULES = wordsLike(`(?:ground|house|some|few|my|our|these|project|general|new) (?:rules|conventions|preferences)
  ^conventions, ^always, ^never, should (?:always|never), from now on, going forward, keep in mind`);
const REQUIREMENTS = wordsLike('requirements?, criteria, constraints, spec, behaviou?r, steps, tasks?, features?');
const NEGATES = wordsLike(`${NEGATION}(?! forget)`);
const PLAIN_BAN = new RegExp(
  `\\b${NEGATION}(?: ever| to)?(?: do)?(?: any of)?(?: these| this| the following)?(?: things)?:$`,
  'i',
);

export const listsRules = (lead: string): boolean => RULES.test(lead);

export const listsRequirements = (lead: string): boolean => REQUIREMENTS.test(lead);

/** A sentence as it would stand without its lead, or empty when that cannot be told. */
export function apartFrom(lead: string, sentence: string): string {
  if (!lead) return sentence;
  if (isOneOff(lead)) return '';
  // An item under "Never:" reads like an order, and means the opposite.
  if (!NEGATES.test(lead) || /^always/i.test(sentence)) return sentence;
  const form = clauseOpening(sentence)?.form;
  if (form !== 'order') return form ? sentence : '';
  return PLAIN_BAN.test(lead) ? `Never ${sentence.charAt(0).toLowerCase()}${sentence.slice(1)}` : '';
}

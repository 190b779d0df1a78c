/** Tells the instructions in a file of them from its descriptions. */
import { readClause } from './clause.ts';
import { masked, NEVER, openingWith, wordsLike } from './grammar.ts';

export const OBLIGES = wordsLike(`${NEVER}, always, must, should(?:n't)?, forbidden, not allowed`);
const DEMANDS = wordsLike('^only, only\\W*$, ^no, ^before, ^stop, required, mandatory, prohibited, banned, preferred');
const OPENS_DESCRIPTION = openingWith('the, this, that, these, those, it, its, they, there, here, an?, see');
/** A verb that states, or a first word that does: "Handles the routing". */
const STATES = wordsLike('is, are, was, were, has, ^\\w+[^su\\W]s(?= (?:the|an?|all) )');
/** "`src/` - the code" and "Runtime: Node 22". */
const GLOSSARY_ENTRY = /^(?:\S+ ){0,3}?\S+(?::| [-–—→]+) |^`[^`]+`(?: \(|\W*$)/;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;

/** Whether its words say that it is an instruction. */
export function instructs(statement: string): boolean {
  const said = masked(statement).replace(/^\P{L}*?(?=[\p{L}`])/u, '');
  const gives = (part: string): boolean => {
    const { form } = readClause(part);
    const isPlacing = form === 'norm' && OPENS_DESCRIPTION.test(part) && !/\b(?:needs?|requires?)\b/.test(part);
    return part.includes(' ') && (DEMANDS.test(part) || (form !== undefined && !isPlacing));
  };
  return OBLIGES.test(said) || said.split(/[:;] /).some(gives);
}

/** Whether it has the shape of a description. What is in another language has not, as far as this grammar can tell. */
export function describes(statement: string): boolean {
  if (UNSPACED.test(statement)) return false;
  const said = masked(statement);
  const { core } = readClause(said);
  return !said.includes(' ') || OPENS_DESCRIPTION.test(said) || STATES.test(core) || GLOSSARY_ENTRY.test(said);
}

import type { Wording } from '../core/api/guards.ts';
import type { Check } from '../core/check.ts';
import { groupBy, uniqueBy } from '../core/collections.ts';
import { relate, ruleKey, suspectsAmong } from '../language/relations.ts';
import { commandsRunBy } from '../shell/prefixes.ts';
import { matchesCommand } from './command-pattern.ts';

/** A rule in one place where it is stated. */
export interface Placed extends Wording {
  check?: Check;
}

const MAX_COMPARED = 50;

const wordingOf = ({ id, text, source }: Placed): Wording => ({ id, text, source });

/** The groups of rules that say the same, in their words or by their checks. */
export function duplicatesAmong(rules: Placed[]): Wording[][] {
  const meaningOf = ({ text, check }: Placed): string =>
    check ? JSON.stringify({ ...check, instead: undefined }) : ruleKey(text);
  return [...groupBy(rules, meaningOf).values()]
    .filter(({ length }) => length > 1)
    .map((group) => group.map(wordingOf));
}

/** Whether one rule's check forbids the very command that the other says to use. */
function forbidsAdviceOf({ check }: Placed, other: Placed): boolean {
  const command = other.check?.instead;
  if (!check?.run || check.on || check.after || !command || !other.check?.run) return false;
  const uses = [command, `${command} install`].flatMap((line) =>
    commandsRunBy({ action: 'run', input: { command: line } }),
  );
  return check.run.some((pattern) => uses.some((use) => matchesCommand(pattern, use, check.instead)));
}

/** The pairs of rules that cannot both be kept. */
export function contradictionsAmong(rules: Placed[]): Wording[][] {
  const advising = rules.filter(({ check }) => check?.instead).slice(0, MAX_COMPARED);
  const pairs = suspectsAmong(rules, MAX_COMPARED).flatMap(([rule, suspects]) =>
    [
      ...suspects.filter((other) => relate(rule.text, other.text) === 'opposite'),
      ...advising.filter((other) => other !== rule && forbidsAdviceOf(rule, other)),
    ].map((other) => [rules.indexOf(rule), rules.indexOf(other)].sort((a, b) => a - b)),
  );
  return uniqueBy(pairs, String).map((pair) => pair.flatMap((place) => rules[place] ?? []).map(wordingOf));
}

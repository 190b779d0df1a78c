import type { Wording } from '../core/api/guards.ts';
import type { Check } from '../core/check.ts';
import { groupBy, uniqueBy } from '../core/collections.ts';
import { relate, ruleKey, sidesOf } from '../core/statement.ts';
import { commandsOf } from '../shell/commands.ts';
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
    commandsOf({ tool: 'Bash', input: { command: line } }),
  );
  return check.run.some((pattern) => uses.some((use) => matchesCommand(pattern, use, check.instead)));
}

/** The pairs of rules that cannot both be kept. */
export function contradictionsAmong(rules: Placed[]): Wording[][] {
  const sided = rules.map((rule, place) => ({ rule, place, ...sidesOf(rule.text) }));
  const holders = groupBy(
    sided.flatMap((side) => side.holds.map((mark) => ({ mark, side }))),
    ({ mark }) => mark,
  );
  const advising = sided.filter(({ rule }) => rule.check?.instead).slice(0, MAX_COMPARED);
  const pairs = sided.flatMap((side) => {
    const suspects = side.opposes.flatMap(([mark = '']) => holders.get(mark)?.slice(0, MAX_COMPARED) ?? []);
    const opposed = [
      ...suspects.map((holder) => holder.side).filter(({ rule }) => relate(side.rule.text, rule.text) === 'opposite'),
      ...advising.filter((other) => other !== side && forbidsAdviceOf(side.rule, other.rule)),
    ];
    return opposed.map((other) => [side, other].sort((a, b) => a.place - b.place));
  });
  return uniqueBy(pairs, (pair) => pair.map(({ place }) => place).join()).map((pair) =>
    pair.map(({ rule }) => wordingOf(rule)),
  );
}

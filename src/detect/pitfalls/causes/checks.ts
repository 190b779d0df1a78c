import { unique } from '../../../core/collections.ts';
import { checkKindOf } from '../../work/checks.ts';
import { type CauseReader, ODDS } from '../cause.ts';
import { signOf } from '../failure.ts';
import { titleOf } from '../programs.ts';
import { trial } from '../trials.ts';
import { code } from '../wording.ts';

const MAX_RULES = 3;

/** Where linters put the name of the rule that was broken. */
const RULE_NAME = new RegExp(
  [
    /\.go:\d+(?::\d+)?: .{1,300} \(([a-z]{3,20}\d?)\)$/,
    /^\d+:\d+ +error .{1,300} {2}([@\w/-]{4,60})$/,
    /(?::\d+:\d+: |^)([A-Z]{1,4}\d{3,4}) (?:\[\*\] )?[A-Z`]/,
    /\b(MD0\d\d)\//,
    /-D (clippy::[\w-]{1,60})/,
    /: [CWE]: (?:\[Correctable\] )?([A-Z]\w{1,30}\/\w{1,60}):/,
    /Violation: .{1,300} \((\w{1,60})\)$/,
    / (lint\/\w{1,30}\/\w{1,60})/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gm',
);

/** One lint error is work in progress. A rule that is broken session after session is a convention not yet learned. */
export const lintRules: CauseReader = ({ said, commands, looksLike }) => {
  const culprit = commands.find((command) => checkKindOf(command) === 'lint');
  if (!culprit || looksLike !== 'lint_error') return undefined;
  const matches = [...said.matchAll(RULE_NAME)].map((match) => ({
    line: match[0],
    rule: match.slice(1).find(Boolean) ?? '',
  }));
  const lead = `Lint (${code(titleOf(culprit))}) keeps failing on`;
  return unique(matches.map(({ rule }) => rule))
    .filter((rule) => rule !== 'typecheck')
    .slice(0, MAX_RULES)
    .map((rule) => ({
      key: `lint ${rule}`,
      failureClass: 'lint_error',
      issue: `${lead} ${code(rule)}`,
      diagnostic: matches.find((match) => match.rule === rule)?.line ?? rule,
      proof: 'recurrence',
      odds: ODDS.low,
      culprit,
      selfExplaining: true,
      family: { key: 'lint rules', lead, member: code(rule), provenOnly: true },
      remedy: () => undefined,
    }));
};

/** Where test runners and type checkers name what is red. */
const RED = [
  /^--- FAIL: (\w{1,80})/m,
  /^FAILED \S{1,200}::(\w{1,80})/m,
  /^(?:FAIL|ERROR): (test\w{1,80})/m,
  /^FAIL +([\w./@-]{1,120}\.\w{2,3})\b/m,
  /^test ([\w:]{1,80}) \.\.\. FAILED/m,
  /^rspec \.\/([\w./-]{1,120}):/m,
  /^\(fail\) ([\w .-]{1,60}) >/m,
  /^Failed ([\w.]{1,120}) \[/m,
  /^(\w{1,80}) > .{1,200} FAILED$/m,
  /FAILURE!.{1,10} in [\w.]{0,200}\.(\w{1,80})$/m,
  /^\d+\) (?:test .{1,200} \(([\w.]{1,120})\)|([\w\\]{1,120})::\w{1,80})$/m,
  /^([\w./@-]{1,120})(?:\(\d+,\d+\):|:\d+:\d+ -|:\d+:) error\b/m,
];

/**
 * A red check is work in progress, unless it was red before the work began. The agent's saying so is no evidence,
 * so the same name also has to be red in another session.
 */
export const standingFailure: CauseReader = (failure) => {
  const sign = signOf(failure, ...RED);
  const culprit = sign && failure.commands.find((command) => /^(?:test|build)$/.test(checkKindOf(command) ?? ''));
  if (!sign || !culprit) return undefined;
  const lead = `${code(titleOf(culprit))} has been red, whatever the change at hand, in`;
  return {
    key: `red ${sign.subject}`,
    failureClass: 'test_failure',
    issue: `${lead} ${code(sign.subject)}`,
    diagnostic: sign.line,
    proof: 'recurrence',
    odds: ODDS.fair,
    culprit,
    selfExplaining: true,
    unsure: true,
    fails: trial.exact(culprit),
    family: { key: `red in ${titleOf(culprit)}`, lead, member: code(sign.subject), provenOnly: true },
    holds: ({ reply }) => /\bpre-?existing\b|\balready (?:failing|broken)|\bunrelated to\b|\bflaky\b/i.test(reply()),
    remedy: () => undefined,
  };
};

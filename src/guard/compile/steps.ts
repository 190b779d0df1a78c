/** Reads what must come before an act: a step such as the tests, or the user's consent. */
import type { Check } from '../../core/check.ts';
import { anyOf } from '../../language/grammar.ts';
import { neverDone } from './bans.ts';
import { commandIn, unquoted } from './names.ts';
import { eachOf, readAs, row, type TableRow } from './table.ts';

const A = '(?:(?:a|an|any|the|each|every|your) )?';
const PULL_REQUEST = `${A}(?:PRs?|pull requests?)`;

/** The acts that a step can be demanded before. */
export const GATES: TableRow<string>[] = [
  row(
    'committing',
    `(?:you |making |creating )?${A}(?:git )?commit(?:s|ting)?(?: ${A}(?:code|changes?|anything))?`,
    'git commit',
  ),
  row('you push', `(?:you )?${A}(?:git )?push(?:es|ing)?(?: ${A}(?:code|changes?|anything))?`, 'git push'),
  row(
    'opening a PR',
    `(?:you )?(?:(?:open|creat|submit|rais|mak)(?:e|t?ing)? )?${PULL_REQUEST}(?: (?:is|are|gets?) (?:created|opened|submitted|raised))?`,
    'gh pr create',
  ),
  row('merging', `(?:you )?merg(?:e|ing)(?: ${PULL_REQUEST})?`, 'gh pr merge'),
  row('running `make release`', '(?:running |you run )?(.+)', (command) => commandIn(command, true)),
];

export const STEP_JOBS: TableRow<string>[] = [
  row('the tests', '(?:all )?(?:the )?(?:unit |full )?test(?:s| suite)?', '@tests'),
  row('the linter', '(?:the )?lint(?:ers?|ing)?', '@lint'),
  row('the formatter', '(?:the )?(?:format(?:ters?|ting)?|fmt)', '@format'),
  row('a typecheck', '(?:the |a )?type[- ]?check(?:er|s|ing)?', '@types'),
  row('the build', '(?:the |a )?build', '@build'),
];

function stepsIn(item: string): string[] | undefined {
  // "The tests (`make test`)" gives an example of the job.
  const job = readAs(STEP_JOBS, item.replace(/(?:: | with | \()`[^`]+`\)?$/, ''));
  if (job) return [job];
  const chained = unquoted(item)
    ?.split(' && ')
    .map((command) => `\`${command}\``) ?? [item];
  const commands = chained.map((command) => commandIn(command, true));
  return commands.every((command) => command !== undefined) ? commands : undefined;
}

function onlyAfter(gates: string, steps: string): Check | undefined {
  // A check demands all of its steps, which is more than "tests or lint" asks.
  const after = / or /i.test(steps) ? undefined : eachOf(steps, stepsIn);
  const run = eachOf(gates, (gate) => readAs(GATES, gate));
  return after && run && { run, after };
}

const PASS = '(?:pass(?:es)?|succeeds?|(?:is|are|be) (?:run and )?(?:passing|green|run|clean))';
const DO = `(?:(?:run|use) (.+?)|(?:make sure|ensure|verify|check)(?: that)? (.+?) ${PASS}|(.+?) (?:must|should|needs? to|ha(?:ve|s) to)(?: all| always)? ${PASS}|(test|lint|format|build|type-?check))(?: locally| first)?`;

const CLEARLY = '(?:(?:explicitly|specifically) )?';
const PERMISSION = "(?:(?:my|the user's|explicit|user|prior) )*(?:permission|approval|confirmation|consent)";
const ASKING = `(?:first )?(?:asking|checking with|confirming with)(?: me| the user)?(?: for ${PERMISSION})?(?: first)?`;
const ASKED = anyOf(`(?:being )?${CLEARLY}(?:asked|told|requested|instructed)(?: to(?: do so)?)?(?: by the user)?
  (?:i|the user) ${CLEARLY}(?:asks?|says? so|tells? you|requests?)(?: you)?(?: to| for it| it)?`);
const CONSENT = `(?:without|unless|until|after|when|if|with) (?:${PERMISSION}|${ASKING}|${ASKED})`;

function onlyIfAsked(act: string): Check | undefined {
  const check = neverDone(act);
  return check && { ...check, unless: 'asked' };
}

/** Bans with a way out. They read the words after "never". */
export const BANS_UNTIL: TableRow[] = [
  row('push without running lint', '(.+?) (?:without|before) (?:first )?running (.+?)(?: first)?', onlyAfter),
  row('push until tests pass', `(.+?) (?:unless|until) (.+?) ${PASS}`, onlyAfter),
  row('push unless I ask', `(.+?),? (?=without|unless|until)${CONSENT}`, onlyIfAsked),
];

export const PRECONDITIONS: TableRow[] = [
  row('run the tests before pushing', `${DO} (?:before|prior to) (.+)`, (...parts) =>
    onlyAfter(parts.pop() ?? '', parts.join('')),
  ),
  row('before pushing, run the tests', `before (.+?)[,:]? (?:always )?${DO}`, (gates, ...steps) =>
    onlyAfter(gates, steps.join('')),
  ),
  row('every commit must pass lint', '(?:all|every) (commit|push|PR|pull request)(?:e?s)? must pass (.+)', onlyAfter),
  row('only push if asked', `only (.+?) (?!without|unless|until)${CONSENT}`, onlyIfAsked),
  row('push only if asked', `(.+?) only ${CONSENT}(?: or ${CONSENT})?`, onlyIfAsked),
  row(
    'ask before pushing',
    `(?:ask(?: me| the user)?(?: for ${PERMISSION})?|(?:get|wait for) ${PERMISSION}|(?:check|confirm) with (?:me|the user))(?: first)? before (?:you )?(.+)`,
    onlyIfAsked,
  ),
];

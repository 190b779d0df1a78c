/** Reads "do this before that". */
import type { Check } from '../../core/check.ts';
import { commandIn, unquoted } from './commands.ts';
import { eachOf, type Form, form, readAs } from './phrases.ts';

const A = '(?:(?:a|an|any|the|each|every|your) )?';
const PULL_REQUEST = `${A}(?:PRs?|pull requests?)`;
const ARE = '(?:is|are|gets?)';

const GATES: Form<string>[] = [
  form(
    `(?:you |making |creating )?${A}(?:git )?commit(?:s|ting)?(?: ${A}(?:code|changes?|anything))?`,
    () => 'git commit',
  ),
  form(`(?:you )?${A}(?:git )?push(?:es|ing)?(?: ${A}(?:code|changes?|anything))?`, () => 'git push'),
  form(
    `(?:you )?(?:(?:open|creat|submit|rais|mak)(?:e|t?ing)? )?${PULL_REQUEST}(?: ${ARE} (?:created|opened|submitted|raised))?`,
    () => 'gh pr create',
  ),
  form(`(?:you )?merg(?:e|ing)(?: ${PULL_REQUEST})?`, () => 'gh pr merge'),
  form('(?:running |you run )?(.+)', (command) => commandIn(command, true)),
];

const JOBS: Form<string>[] = [
  form('(?:all )?(?:the )?(?:unit |full )?test(?:s| suite)?', () => '@tests'),
  form('(?:the )?lint(?:ers?|ing)?', () => '@lint'),
  form('(?:the )?(?:format(?:ters?|ting)?|fmt)', () => '@format'),
  form('(?:the |a )?type[- ]?check(?:er|s|ing)?', () => '@types'),
  form('(?:the |a )?build', () => '@build'),
];

function stepsIn(item: string): string[] | undefined {
  // "The tests (`make test`)" gives an example of the job.
  const job = readAs(JOBS, item.replace(/(?:: | with | \()`[^`]+`\)?$/, ''));
  if (job) return [job];
  const chained = unquoted(item)
    ?.split(' && ')
    .map((command) => `\`${command}\``) ?? [item];
  const commands = chained.map((command) => commandIn(command, true));
  return commands.every((command) => command !== undefined) ? commands : undefined;
}

function orderOf(steps: string, gates: string): Check | undefined {
  // A check demands all of its steps, which is more than "tests or lint" asks.
  const after = / or /i.test(steps) ? undefined : eachOf(steps, stepsIn);
  const run = eachOf(gates, (gate) => readAs(GATES, gate));
  return after && run && { run, after };
}

const PASS = '(?:pass(?:es)?|succeeds?|(?:is|are|be) (?:run and )?(?:passing|green|run|clean))';
const DO = `(?:(?:run|use) (.+?)|(?:make sure|ensure|verify|check)(?: that)? (.+?) ${PASS}|(.+?) (?:must|should|needs? to|ha(?:ve|s) to)(?: all| always)? ${PASS}|(test|lint|format|build|type-?check))(?: locally| first)?`;

export const STEPS: Form[] = [
  form(`${DO} (?:before|prior to) (.+)`, (...parts) => orderOf(parts.slice(0, -1).join(''), parts.at(-1) ?? '')),
  form(`before (.+?)[,:]? (?:always )?${DO}`, (gates, ...steps) => orderOf(steps.join(''), gates)),
  form(`(?:never|do not|don't) (.+?) (?:without|before) (?:first )?running (.+?)(?: first)?`, (gates, steps) =>
    orderOf(steps, gates),
  ),
  form('(?:all|every) (commit|push|PR|pull request)(?:e?s)? must pass (.+)', (gate, steps) => orderOf(steps, gate)),
  form(`(?:never|do not|don't) (.+?) (?:unless|until) (.+?) ${PASS}`, (gates, steps) => orderOf(steps, gates)),
];

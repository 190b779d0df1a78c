/** Reads what must come before an act: a step such as the tests, or the user's consent. */
import type { Check } from '../../core/check.ts';
import { anyOf } from '../../language/grammar.ts';
import { onlyIfAsked } from './bans.ts';
import { commandIn, placeIn, unquoted } from './names.ts';
import { eachOf, readAs, row, someOf, type TableRow } from './table.ts';

const A = '(?:(?:a|an|any|the|each|every|your) )?';
const WORK = `${A}(?:code changes|code|changes?|work|anything)`;
const PULL_REQUEST = `${A}(?:PRs?|pull requests?)`;

/** The acts that a step can be demanded before. */
export const GATES: TableRow<string>[] = [
  row('committing', `(?:you |making |creating )?${A}(?:git )?commit(?:s|t?ing)?(?: ${WORK})?`, 'git commit'),
  row(
    'you push',
    `(?:you )?${A}(?:git )?push(?:es|ing)?(?: up)?(?: ${WORK})?(?: to (?:the )?(?:remote|origin|github))?`,
    'git push',
  ),
  row(
    'opening a PR',
    `(?:you )?(?:(?:open|creat|submit|rais|mak)(?:e|t?ing)? )?${PULL_REQUEST}(?: (?:is|are|gets?) (?:created|opened|submitted|raised)| submission)?|submitting(?: ${WORK})?`,
    'gh pr create',
  ),
  row('merging', `(?:you )?merg(?:e|ing)(?: ${PULL_REQUEST})?`, 'gh pr merge'),
  row('running `make release`', '(?:running |you run )?(.+)', (command) => commandIn(command, true)),
];

/** A linter or formatter that is only named may well be run through a script. */
export const STEP_JOBS: TableRow<string>[] = [
  row('the tests', '(?:all )?(?:the )?(?:unit |full |existing )?test(?:s| suite)?', '@tests'),
  row('the linter', '(?:the )?lint(?:ers?|ing)?|eslint', '@lint'),
  row('the formatter', '(?:the )?(?:format(?:ters?|ting)?|fmt)|prettier|biome|gofmt', '@format'),
  row('a typecheck', '(?:the |a )?type[- ]?check(?:er|s|ing)?', '@types'),
  row('clippy', 'clippy', 'cargo clippy'),
  row('the build', '(?:the |a )?build', '@build'),
];

function stepsIn(item: string): string[] | undefined {
  // "The tests (`make test`)" gives an example of the job.
  const job = readAs(STEP_JOBS, unquoted(item) ?? item.replace(/(?:: | with | \()`[^`]+`\)?$/, ''));
  if (job) return [job];
  // Another flag may name the files just as well.
  const chained = unquoted(item)
    ?.replace(/ --[\w-]+ <[^<>]+>/g, '')
    .split(' && ')
    .map((command) => `\`${command}\``) ?? [item];
  const commands = chained.map((command) => commandIn(command, true));
  return commands.every((command) => command !== undefined) ? commands : undefined;
}

const WHERE = new RegExp(
  ` (?:in|from|at) the (?:\\w+ )?root(?: directory)?| locally|,? (?:after (?:\\w+ing )?${WORK}|at the end of .+)(?:,| and)$`,
  'gi',
);
/** What goes with a step, and shows in no call. */
const FOLLOW_UP = /^(?:fix|address|resolve|ensur(?:e|ing)|make sure|confirm|verify) [a-z ]+$/i;
/** An occasion that no call shows, listed beside one that does. */
const FINISHING = /^(?:finish|complet|conclud|mark|consider|declar|hand|request)\w*\b/i;

function onlyAfter(gates: string, steps: string): Check | undefined {
  // A check demands all of its steps, which is more than "tests or lint" asks.
  const listed = steps.replace(WHERE, '');
  const after = / or /i.test(listed) ? undefined : someOf(listed, stepsIn, (item) => FOLLOW_UP.test(item));
  const run = someOf(
    gates.replace(/ (and|or) before /gi, ' $1 '),
    (gate) => readAs(GATES, gate),
    (gate) => FINISHING.test(gate) || FOLLOW_UP.test(gate),
  );
  return after && run && { run, after };
}

const PASS = '(?:pass(?:es)?|succeeds?|(?:is|are|be) (?:run and )?(?:passing|green|run|clean))';
const DO = `(?:(?:run|use|execute|check(?= git )|(?:format|lint|test|check|verify|validate|build)(?: (?:all|the|your|\\w+(?= code)))*(?: code| changes)? (?:with|using|via|by running)) (.+?)(?: to [a-z ]+?)?|(?:make sure|ensure|verify|check)(?: that)? (.+?) ${PASS}|(?:(?:make sure|ensure)(?: that)? )?(?:all |the |your )?(?:code|changes) (?:must |should )?pass(?:es)? (.+?)|(.+?) (?:must|should|needs? to|ha(?:ve|s) to)(?: all| always)? ${PASS}|((?:test|lint|format|build|type-?check)(?:(?:,| and|, and) (?:test|lint|format|build|type-?check))*)(?: (?:your |the )?(?:code|changes))?)(?: locally| first| successfully)?`;

const CLEARLY = '(?:(?:explicitly|specifically) )?';
const PERMISSION =
  "(?:(?:my|the user's|an?|explicit|express|direct|user|human|prior) )*(?:permission|approval|confirmation|consent|request|instructions?)(?: (?:from|by) (?:me|the user))?(?: first)?";
const ASKING = `(?:first )?(?:asking|checking with|confirming with)(?: me| the user)?(?: for ${PERMISSION})?(?: first)?`;
const ASKED =
  anyOf(`(?:being )?${CLEARLY}(?:asked|told|requested|instructed|directed|approved|authori[sz]ed)(?: to(?: do so)?| for)?(?: by (?:the )?user)?(?: explicitly)?
  (?:i|(?:the )?user) ${CLEARLY}(?:asks?|says? so|tells? you|requests?|approves?|confirms?)(?: you)?(?: to(?: do so)?| for it| it| them)?`);
const CONSENT = `(?:without|unless|until|after|when|if|with) (?:${PERMISSION}|${ASKING}|${ASKED})`;

/** Bans with a way out. They read the words after "never". */
export const BANS_UNTIL: TableRow[] = [
  row('push without running lint', '(.+?) (?:without|before) (?:first )?running (.+?)(?: first)?', onlyAfter),
  row('push until tests pass', `(.+?) (?:unless|until) (.+?) ${PASS}`, onlyAfter),
  row('push unless I ask', `(.+?),? (?=without|unless|until)${CONSENT}`, onlyIfAsked),
];

const STEPS: TableRow[] = [
  row('run the tests before pushing', `${DO} (?:before|prior to) (.+)`, (...parts) =>
    onlyAfter(parts.pop() ?? '', parts.join('')),
  ),
  row(
    'before pushing, run the tests',
    `before (.+?)(?:, always)?[,:]? (?:(?:always|please|you must|make sure to) )?${DO}`,
    (gates, ...steps) => onlyAfter(gates, steps.join('')),
  ),
  row('before pushing: `make vet`', 'before (.+?): (`x+`)(?: [-–—#] .+)?', onlyAfter),
  row('only push after running lint', 'only (.+?) after running (.+)', onlyAfter),
  row('every commit must pass lint', '(?:all|every) (commit|push|PR|pull request)(?:e?s)? must pass (.+)', onlyAfter),
];

const TOUCHED = '(?:changed|modified|edited|touched|staged|affected)';
/** The files that a step is for: "on all modified Go files", "committing `.ts` changes". */
const WORKED_ON = `(?:(?: (?:on|for))?(?: (?:all|any|the|your))*(?: ${TOUCHED})?)`;

function onlyAfterChanging(before: string, kinds: string, rest: string): Check | undefined {
  const check = readAs(STEPS, `${before}${rest}`);
  if (!kinds) return check;
  const changed = eachOf(kinds, placeIn);
  return check && changed && { ...check, changed };
}

export const PRECONDITIONS: TableRow[] = [
  ...STEPS,
  row(
    'run `gofmt` on changed Go files before pushing',
    `(.*?(?:\`|\\b(?:run \\w+|format|lint|test|check|committing|pushing)))${WORKED_ON}(?: ([^ ]+(?:(?:,|,? or) [^ ]+)*?))?? (?:files|changes|code)(?: you (?:modify|change|touch|edit))?(.*)`,
    onlyAfterChanging,
  ),
  row('only push if asked', `only (.+?) (?!without|unless|until)${CONSENT}`, onlyIfAsked),
  row('push only if asked', `(.+?) only ${CONSENT}(?: or ${CONSENT})?`, onlyIfAsked),
  row(
    'ask before pushing',
    `(?:ask(?: me| the user)?(?: for ${PERMISSION})?|(?:get|wait for) ${PERMISSION}|(?:check|confirm) with (?:me|the user))(?: first)? before (?:you )?(.+)`,
    onlyIfAsked,
  ),
];

/** Reads "use this, not that", and "do it in this form" for the forms that a call shows. */

import type { Check } from '../../core/check.ts';
import { INSTEAD_OF } from '../../language/grammar.ts';
import { isFlag } from '../../shell/parse.ts';
import { flagsIn, neverCommitOn, neverRun, neverWritten } from './bans.ts';
import { commandIn, installsWith, meaningsOf, unquoted } from './names.ts';
import { eachOf, readAs, row, type TableRow } from './table.ts';

const NOT = `(?:,? (?:and |but )?(?:not|never)(?: use| with| run)?|,? ${INSTEAD_OF}(?: using| use| running| calling)?| over)`;
const USE =
  '(?:(?:only |we )?(?:use|run)(?: only)?|(?:prefer|favou?r|prioriti[sz]e|default to)(?: using)?|stick (?:to|with)|(?:(?:this|the) )?(?:project|repo|repository|monorepo) uses)';
const MANAGERS = ['npm', 'pnpm', 'yarn', 'bun'];
const FEATURE_BRANCH =
  '(?:(?:work|develop|commit|(?:make|do) (?:all )?(?:code )?(?:changes|work)) (?:on|in|to)|create|use) (?:a )?(?:(?:feature|separate|new|topic|dedicated) )+branch(?:es)?';
const FOR_ALL_WORK =
  '(?: (?:for|before)(?: making| starting)?(?: all| any| each| every| your)?(?: new| code)? (?:changes?|work|tasks?|committing)| first)';
const PIP = meaningsOf('pip');

/** Jobs that are all that some programs do, so that "for this job" takes nothing away from a ban on them. */
export const WHOLE_JOBS: TableRow<RegExp>[] = [
  row(
    'deps',
    'packages?|dependenc(?:y|ies)|deps|install(?:s|ing|ation)?',
    /^(?:p?npm|npx|yarn|bun|pip3?|uv pip|pipenv|poetry|conda)\b/,
  ),
  row('tests', 'test(?:s|ing)?', /^(?:jest|vitest|mocha|pytest|\w+ (?:run )?test)$/),
  row('deleting', '(?:delet|remov)(?:es?|ing|ions?|als?)|cleanup', /^rm\b/),
  row('finding', 'finding', /^find$/),
  row('killing', 'kill(?:ing)?|process(?:es)?', /^(?:p?kill|killall)\b/),
  row('discarding', 'discard(?:ing)?', /^git (?:(?:checkout|restore) \.|reset --hard)$/),
  row('editing', 'edit(?:s|ing)?', /^(?:sed|perl) -p?i$/),
  row('staging', 'stag(?:e|ing)', /^git add\b/),
  row('search', 'search(?:es|ing)?', /^grep$/),
  row('linting', '(?:lint|format)(?:t?ing)?', /^(?:eslint|prettier|black|flake8|gofmt)$/),
];
const JOB_WORD =
  /^(?:all|any|the|its|our|a|as|and|run|running|manage|managing|management|manager|runner|runtime|files?|code|text|content|python|node(?:\.?js)?|js|ts|javascript|typescript|everything|commands|operations|tasks|scripts|repo|project|environments?|related|must|should|be|is|needed|necessary|changes|local|in|via|bash|shell|terminal)$/i;
/** With no job of its own, such a phrase takes in all that a package manager does. */
const EVERYTHING = /\b(?:all|everything|repo|project|python|js|javascript|node)\b/i;

export function isWholeJob(job: string, commands: string[]): boolean {
  const named = job.split(/[ /,-]+/).filter((word) => !JOB_WORD.test(word));
  const jobs = (named.length === 0 && EVERYTHING.test(job) ? ['deps'] : named).map((word) => readAs(WHOLE_JOBS, word));
  return (
    !jobs.includes(undefined) &&
    commands.every((command) => jobs.some((programs) => programs?.test(command.replace('|', ' '))))
  );
}

/** To forbid a tool for a job is to forbid it outright, if it has no other. */
export function neverFor(tools: string, job: string): Check | undefined {
  const check = neverRun(tools);
  return check?.run && (!job || isWholeJob(job, check.run)) ? check : undefined;
}

const withoutKind = (phrase: string): string => phrase.replace(/^(?:\w+ ){1,2}(?:such as|like) /i, '');

function choiceOf(wanted: string, refused: string, job = ''): Check | undefined {
  const offers = eachOf(withoutKind(wanted), (item) => commandIn(item.replace(/ <\w+>/, ''), true)) ?? [];
  const [instead] = offers;
  const check = instead && neverFor(withoutKind(refused), job);
  if (!check) return undefined;
  // A check names one approved way, so it cannot let several launchers pass.
  if (offers.length > 1) return offers.some((offer) => offer.includes(' ')) ? undefined : check;
  // "Use `git push --force-with-lease`, not `git push`" must not forbid what it asks for.
  const run = check.run?.map((pattern) => {
    const [extra] = instead.startsWith(`${pattern} `) ? instead.slice(pattern.length + 1).split(' ') : [];
    return extra ? `${pattern} !${extra}` : pattern.replace(`|${instead}`, '');
  });
  return { run, instead: isFlag(instead) ? undefined : instead };
}

function codeChoiceOf(wanted: string, refused: string, place: string): Check | undefined {
  // What follows "for" or "in" may limit the rule.
  const check = / (?:for|in|on|to|with) /i.test(wanted) ? undefined : neverWritten(refused, place);
  const instead = unquoted(wanted) ?? wanted;
  return check?.write?.some((text) => instead.includes(text)) ? undefined : check && { ...check, instead };
}

/** To name the package manager is to rule out the others, and to name `trash` is to rule out `rm`. */
export function soleTool(wanted: string, job = ''): Check | undefined {
  const instead = commandIn(wanted.replace(/ workspaces$/i, '')) ?? '';
  const rivals = installsWith(MANAGERS.filter((manager) => manager !== instead).join('|'));
  if (instead === 'trash') return job && isWholeJob(job, ['rm']) ? { run: ['rm'], instead } : undefined;
  const run = MANAGERS.includes(instead) ? [rivals] : /^(?:uv|poetry)$/.test(instead) ? PIP : undefined;
  return run && (!job || isWholeJob(job, ['npm'])) ? { run, instead } : undefined;
}

function onlyThrough(launcher: string, things: string): Check | undefined {
  const instead = commandIn(launcher)?.replace(/^(?:uv|poetry)$/, '$& run');
  if (instead !== 'uv run' && instead !== 'poetry run') return undefined;
  return { run: [/scripts$/i.test(things) ? 'python|python3 *.py' : 'python|python3|pytest'], instead };
}

export function alwaysWithFlag(command: string, flag: string): Check | undefined {
  const [name, flags] = [commandIn(command, true), flagsIn(flag)];
  // Git's own options stand before its subcommand, where no pattern sees them.
  return name && name !== 'git' && flags && !/ and /.test(flag) ? { run: [`${name} !${flags}`] } : undefined;
}

function branchesPrefixed(phrase: string): Check | undefined {
  const prefixes = eachOf(phrase, (item) => /^[\w<>{}-]+[/-]$/.exec(unquoted(item) ?? item)?.[0]);
  const absent = prefixes?.map((prefix) => `${prefix.replace(/<\w+>|\{\w+\}/g, '*')}*`).join('|');
  return absent ? { run: [`git checkout -b !${absent}`, `git switch -c !${absent}`] } : undefined;
}

const PYTHON_THINGS = '((?:all |any )?(?:python )?scripts|(?:all |any )?python(?: commands| code)?)';

export const CHOICES: TableRow[] = [
  row(
    'use uv for packages, not pip',
    `(?:${USE} )?(.+?)(?: only| exclusively)? (?:for|to|as) (.+?)${NOT} (.+)`,
    (wanted, job, refused) => choiceOf(wanted, refused, job),
  ),
  row('use pnpm, not npm', `(?:${USE} )?(.+?)${NOT} (.+?)(?:,? (?:for|to|as|when) (.+))?`, choiceOf),
  row('search with rg, not grep', `(.+?) (?:with|using|via) (.+?)${NOT} (.+)`, (job, wanted, refused) =>
    choiceOf(wanted, refused, job),
  ),
  row('use `log.info`, not `console.log`', `${USE} (.+?)${NOT} (.+?)(?: in (.+))?`, codeChoiceOf),
  row(
    '`src/` should log rather than use `console.log`',
    '(.+?) (?:should|must) .+ (?:rather than use|instead of using) (.+)',
    (place, refused) => neverWritten(refused, place),
  ),
  row(
    'use rg instead of grep and `fd` instead of `find`',
    `${USE} (.+?) ${INSTEAD_OF} (.+?)(?:,? and|,) (.+?) ${INSTEAD_OF} (.+)`,
    (wanted, refused, alsoWanted, alsoRefused) => {
      const [first, second] = [choiceOf(wanted, refused)?.run, choiceOf(alsoWanted, alsoRefused)?.run];
      return first && second && { run: [...first, ...second] };
    },
  ),
  row('npm → use pnpm', '(.+) (?:→|->) use (.+)', (refused, wanted) => choiceOf(wanted, refused)),
  row(
    'run scripts with `uv run`',
    `(?:run|execute|prefix) ${PYTHON_THINGS} (?:with|using|via|through) (.+)`,
    (things, launcher) => onlyThrough(launcher, things),
  ),
  row(
    'use `uv run` for scripts',
    `${USE} (.+?) (?:for|to run|to execute|for running|when running) ${PYTHON_THINGS}`,
    onlyThrough,
  ),
  row('use pnpm', `${USE} (.+?)(?: only| exclusively)?(?: (?:for|to|as) (.+))?`, soleTool),
  row('pnpm only', '(.+?)(?: only| is (?:the|our) (?:only )?package manager)', soleTool),
  row('package manager: pnpm', '(?:the )?package manager(?::| is) (.+?)(?: only)?', soleTool),
  row('manage dependencies with uv', '(.+?)(?: are managed)? (?:with|using|via) (.+?)(?: only)?', (job, wanted) =>
    soleTool(wanted, job),
  ),
  row('work on a feature branch', `${FEATURE_BRANCH}(?:${NOT}(?: directly)?(?: on| in| to)? (.+))?`, neverCommitOn),
  row('create a new branch for all changes', `(?:${FEATURE_BRANCH}|create a branch)${FOR_ALL_WORK}`, () =>
    neverCommitOn(''),
  ),
  row(
    'all changes must be on feature branches',
    'all (?:changes|work|development) (?:must|should) (?:be(?: made| done)?|happen|occur) (?:on|in) (?:a )?(?:feature |separate )branch(?:es)?',
    () => neverCommitOn(''),
  ),
  row(
    'check you are not on main before committing',
    "(?:check|ensure|verify|make sure)?(?: that)? ?(?:you are|you're|are) not on (.+) before committing",
    neverCommitOn,
  ),
  row(
    'all changes go through pull requests',
    '(?:all|every) changes? (?:must |should )?(?:go(?:es)?|be made) (?:through|via) (?:a )?(?:PRs?|pull requests?)',
    { run: ['git push'], on: ['main', 'master'] },
  ),
  row(
    'branch names must start with `fix/`',
    '(?:(?:all )?branch(?: name)?e?s (?:must|should) (?:start|begin|be prefixed)|prefix (?:all )?branch(?: name)?e?s) with (.+)',
    branchesPrefixed,
  ),
  row('run `go test` with `-race`', 'run (.+) with (.+)', alwaysWithFlag),
  row('pass `-race` to `go test`', '(?:use|pass|add) (.+) (?:with|to|when running) (.+)', (flag, command) =>
    alwaysWithFlag(command, flag),
  ),
];

const PULL_REQUESTS = '(?:all )?(?:PRs?|pull requests?)';
const MESSAGES = '(?:all )?(?:git )?commit(?:s| messages?)';
/** All that a demand for Conventional Commits is made of, in whatever order. */
const CONVENTION_WORD =
  /^(?:we|use|uses|using|follows?|following|write|written|adhere|conform|enforced?|required|must|should|be|is|are|to|in|for|with|and|all|every|the|an?|this|project|repo(?:sitory)?|git|conventional|commits?|messages?|subjects?|prs?|pull|requests?|titles?|descriptions?|format|style|spec(?:ification)?|standard|conventions?|)$/i;

function alwaysConventional(phrase: string): Check | undefined {
  if (!phrase.split(/[ :,/-]+/).every((word) => CONVENTION_WORD.test(word))) return undefined;
  const things = phrase.replace(/conventional[- ]commits?/i, '');
  // The bare name may be the label of anything: "Conventional Commits: not required".
  if (!/\w/.test(things)) return undefined;
  const hasTitles = /\b(?:prs?|pull)\b/i.test(things);
  const run = [(!hasTitles || /commit/i.test(things)) && 'git commit', hasTitles && 'gh pr create'];
  return { run: run.filter((command) => command !== false), unless: 'conventional' };
}

/** Only those that are no name in a well-known API, as `cancelled` and `grey` are. */
const BRITISH = `behaviour colour colours favour favourite organise organisation initialise summarise optimise
  recognise customise prioritise`.split(/\s+/);

export const CUSTOMS: TableRow[] = [
  row('use US spelling', '(?:use|write in) (?:US|American)(?: English)?(?: spellings?|(?<=English))', {
    edit: ['*.md', '*.mdx'],
    write: BRITISH,
  }),
  row('use conventional commits', '(.*conventional[- ]commit.*)', alwaysConventional),
  row(
    'squash-merge PRs',
    `(?:only )?(?:use )?squash[- ](?:and[- ])?merg(?:es?|ing)(?: (?:for )?${PULL_REQUESTS})?(?: only)?(?:${NOT} merge[- ]commits?(?: or rebas(?:e|ing))?)?`,
    { run: ['gh pr merge --merge|-m|--rebase|-r'], instead: 'gh pr merge --squash' },
  ),
  row(
    'sign off all commits',
    `(?:sign[- ]off(?: on)? ${MESSAGES}|${MESSAGES} must be signed[- ]off)(?: (?:with|using) .+)?`,
    {
      run: ['git commit !-s|--signoff|--amend|*Signed-off-by*'],
      instead: 'git commit -s',
    },
  ),
  row('open PRs as drafts', `(?:open|create) (?:${PULL_REQUESTS} as (?:a )?drafts?|draft ${PULL_REQUESTS})`, {
    run: ['gh pr create !--draft|-d|--web'],
    instead: 'gh pr create --draft',
  }),
];

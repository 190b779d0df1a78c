/** Reads "use this, not that", and "do it in this form" for the forms that a call shows. */

import type { Check } from '../../core/check.ts';
import { INSTEAD_OF } from '../../language/grammar.ts';
import { isFlag } from '../../shell/parse.ts';
import { neverCommitOn, neverRun, neverWritten } from './bans.ts';
import { commandIn, installsWith, unquoted } from './names.ts';
import { eachOf, readAs, row, type TableRow } from './table.ts';

const NOT = `(?:,? (?:and |but )?(?:not|never)(?: use| with)?|,? ${INSTEAD_OF}(?: using| use)?| over)`;
const USE = '(?:(?:only |we )?(?:use|prefer|run)|(?:this|the) (?:project|repo|repository) uses)';
const MANAGERS = ['npm', 'pnpm', 'yarn', 'bun'];
const FEATURE_BRANCH =
  '(?:work|develop|commit|(?:make|do) (?:all )?(?:code )?(?:changes|work)) (?:on|in|to) (?:a )?(?:feature|separate|new|topic) branch(?:es)?';

/** Jobs that are all that some programs do, so that "for this job" takes nothing away from a ban on them. */
export const WHOLE_JOBS: TableRow<RegExp>[] = [
  row('deps', 'packages?|dependenc(?:y|ies)|deps|install(?:s|ing)?', /^(?:p?npm|yarn|pip3?|pipenv|poetry|conda)\b/),
  row('tests', 'test(?:s|ing)?', /^(?:jest|vitest|mocha|pytest|\w+ (?:run )?test)$/),
  row('deleting', '(?:delet|remov)(?:e|ing)', /^rm$/),
  row('search', 'search(?:es|ing)?', /^grep$/),
  row('linting', '(?:lint|format)(?:t?ing)?', /^(?:eslint|prettier|black|flake8|gofmt)$/),
];
const JOB_WORD = /^(?:all|the|as|and|run|running|manage|managing|management|manager|files?|code|python|node|js)$/i;

function isWholeJob(job: string, refused: string): boolean {
  const commands = eachOf(refused, (item) => commandIn(item)) ?? [];
  const jobs = job.split(' ').flatMap((word) => (JOB_WORD.test(word) ? [] : readAs(WHOLE_JOBS, word)));
  return jobs.length > 0 && jobs.every((programs) => programs && commands.every((command) => programs.test(command)));
}

function choiceOf(wanted: string, refused: string, job = ''): Check | undefined {
  const instead = commandIn(wanted, true);
  const check = instead && neverRun(refused);
  if (!check || (job && !isWholeJob(job, refused))) return undefined;
  // "Use `git push --force-with-lease`, not `git push`" must not forbid what it asks for.
  const run = check.run?.map((pattern) => {
    const [extra] = instead.startsWith(`${pattern} `) ? instead.slice(pattern.length + 1).split(' ') : [];
    return extra ? `${pattern} !${extra}` : pattern;
  });
  return { run, instead: isFlag(instead) ? undefined : instead };
}

function codeChoiceOf(wanted: string, refused: string, place: string): Check | undefined {
  // What follows "for" or "in" may limit the rule.
  const check = / (?:for|in|on|to|with) /i.test(wanted) ? undefined : neverWritten(refused, place);
  const instead = unquoted(wanted) ?? wanted;
  return check?.write?.some((text) => instead.includes(text)) ? undefined : check && { ...check, instead };
}

function soleManager(wanted: string, job: string): Check | undefined {
  const instead = commandIn(wanted) ?? '';
  if (!MANAGERS.includes(instead) || (job && !isWholeJob(job, 'npm'))) return undefined;
  return { run: [installsWith(MANAGERS.filter((manager) => manager !== instead).join('|'))], instead };
}

export const CHOICES: TableRow[] = [
  row('use uv for packages, not pip', `${USE} (.+?) (?:for|to|as) (.+?)${NOT} (.+)`, (wanted, job, refused) =>
    choiceOf(wanted, refused, job),
  ),
  row('use pnpm, not npm', `(?:${USE} )?(.+?)${NOT} (.+?)(?: (?:for|to|as) (.+))?`, choiceOf),
  row('search with rg, not grep', `(.+?) (?:with|using|via) (.+?)${NOT} (.+)`, (job, wanted, refused) =>
    choiceOf(wanted, refused, job),
  ),
  row('use `log.info`, not `console.log`', `${USE} (.+?)${NOT} (.+?)(?: in (.+))?`, codeChoiceOf),
  row(
    '`src/` should log rather than use `console.log`',
    '(.+?) (?:should|must) .+ (?:rather than use|instead of using) (.+)',
    (place, refused) => neverWritten(refused, place),
  ),
  row('use pnpm', `${USE} (.+?)(?: (?:for|to|as) (.+)| exclusively)?`, soleManager),
  row('work on a feature branch', `${FEATURE_BRANCH}(?:${NOT}(?: directly)?(?: on| in| to)? (.+))?`, neverCommitOn),
];

const PULL_REQUESTS = '(?:all )?(?:PRs?|pull requests?)';
const CONVENTIONAL = '(?:the )?conventional[- ]commits?(?: (?:format|style|spec(?:ification)?|standard|messages))?';
const MESSAGES = '(?:all )?(?:git )?commit(?:s| messages?)';
const FOLLOW = '(?:use|follow|write)';

/** Only those that are no name in a well-known API, as `cancelled` and `grey` are. */
const BRITISH = `behaviour colour colours favour favourite organise organisation initialise summarise optimise
  recognise customise prioritise`.split(/\s+/);

export const CUSTOMS: TableRow[] = [
  row('use US spelling', '(?:use|write in) (?:US|American)(?: English)?(?: spellings?|(?<=English))', {
    edit: ['*.md', '*.mdx'],
    write: BRITISH,
  }),
  row(
    'use conventional commits for commit messages and PR titles',
    `${FOLLOW} ${CONVENTIONAL} for ${MESSAGES} and (?:PR|pull request) titles(?: and descriptions)?`,
    { run: ['git commit', 'gh pr create'], unless: 'conventional' },
  ),
  row(
    'use conventional commits',
    `${FOLLOW} ${CONVENTIONAL}(?: for ${MESSAGES})?|${MESSAGES} (?:(?:must|should) )?${FOLLOW} ${CONVENTIONAL}`,
    { run: ['git commit'], unless: 'conventional' },
  ),
  row(
    'squash-merge PRs',
    `(?:only )?(?:use )?squash[- ](?:and[- ])?merg(?:es?|ing)(?: (?:for )?${PULL_REQUESTS})?(?: only)?`,
    { run: ['gh pr merge --merge|-m|--rebase|-r'], instead: 'gh pr merge --squash' },
  ),
  row('open PRs as drafts', `(?:open|create) (?:${PULL_REQUESTS} as (?:a )?drafts?|draft ${PULL_REQUESTS})`, {
    run: ['gh pr create !--draft|-d|--web'],
    instead: 'gh pr create --draft',
  }),
];

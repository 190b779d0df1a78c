/** Reads what a rule forbids: the words after "never". */
import type { Check } from '../../core/check.ts';
import { masked } from '../../language/grammar.ts';
import { isFlag } from '../../shell/parse.ts';
import { CODE, commandIn, FORCE_PUSH, globIn, meaningsOf, placeIn, textIn, unquoted } from './names.ts';
import { combined, eachOf, readAs, row, type TableRow } from './table.ts';

const EDIT =
  '(?:edit|modify|change|touch|alter|update|overwrite|hand-edit|write (?:to|into))(?:ing)?|modifying|changing';
export const BY_HAND = '(?: (?:directly|manually|by hand))?';
const USE = 'use|using|add|adding|write|leave|call|introduce|put';
const IN_COMMITS = '(?: (?:to|in) (?:git )?commit(?:s| messages?))';
const SECRETS = /^(?:secrets|credentials|api keys|tokens|passwords)$/i;
/** Each with enough around it that it cannot be prose. */
const ANY_TYPE = [': any;', ': any,', ': any)', ': any =', 'as any;', 'as any)', '<any>', 'any[]'];
const TASK_RUNNERS = 'npm|pnpm|yarn|bun|mise|make|just|task';

function branchIn(phrase: string): string[] | undefined {
  const name = phrase.replace(/^the /i, '').replace(/ branch(?:es)?$/i, '');
  if (/^(?:default|`?main`?\/`?master`?)$/.test(name)) return ['main', 'master'];
  const bare = unquoted(name) ?? name;
  // "Push to production" may be a deployment, and "push to `origin`" names a remote.
  const isBranch =
    /^(?:main|master|trunk|develop)$/.test(bare) ||
    (/ branch/i.test(phrase) && /^(?:dev|staging|production|release)$/.test(bare));
  return isBranch || (/ branch/i.test(phrase) && bare !== name) ? [bare] : undefined;
}

function onBranches(run: string[], phrase: string): Check | undefined {
  const on = eachOf(phrase, branchIn);
  return on && { run, on };
}

export const neverCommitOn = (branches: string): Check | undefined => onBranches(['git commit'], branches || 'default');

export function neverStaged(phrase: string): Check | undefined {
  // No call shows a secret, but the files that are listed beside them can still be checked.
  const run = eachOf(phrase, (item) => (SECRETS.test(item) ? [] : globIn(item)))?.map((glob) => {
    const path = glob.replace(/\/\**$/, '');
    const spellings = path === glob ? [path, `*/${path}`] : [path, `./${path}`, `${path}/*`];
    return `git add ... ${spellings.join('|')}`;
  });
  return run?.length ? { run } : undefined;
}

export function neverEdited(phrase: string): Check | undefined {
  const edit = eachOf(phrase, globIn);
  return edit && { edit };
}

export function neverWritten(phrase: string, place = ''): Check | undefined {
  const write = eachOf(phrase, textIn);
  const anywhere = write?.includes('—') ? ['*'] : CODE;
  const edit = place ? eachOf(place, placeIn) : anywhere;
  return write && edit && { edit, write };
}

export function neverRun(phrase: string, isRun = false): Check | undefined {
  const patterns = eachOf(phrase, (item) => commandIn(item, isRun))?.flatMap(meaningsOf);
  return patterns && { run: patterns.map((pattern) => (isFlag(pattern) ? `* ${pattern}` : pattern)) };
}

export const GIT_ACTS: TableRow<string[]>[] = [
  row('amend', 'amend(?:ing)?(?: (?:a |any |the |existing |previous |git )?commits?)?|amends', meaningsOf('--amend')),
  row('force-push', '(?:use |do )?(?:a )?(?:git )?force[- ]?push(?:ing|es)?|push(?:ing)? (?:with )?(?:--)?force', [
    FORCE_PUSH,
  ]),
  row('rebase', 'rebas(?:e|ing)', meaningsOf('git rebase')),
  row('stash', 'stash(?:ing)?(?: changes)?', meaningsOf('git stash')),
  row('hard reset', '(?:do )?(?:a )?hard[- ]resets?', ['git reset --hard']),
  row('skip hooks', '(?:skip|bypass)(?:ping|ing)? (?:the )?(?:git |commit )?hooks', meaningsOf('--no-verify')),
  row(
    'skip pre-commit',
    '(?:skip|bypass)(?:ping|ing)? (?:the )?pre-?commit(?: hooks?| checks)?|commit with `?--no-verify`?',
    meaningsOf('git commit --no-verify'),
  ),
  row('commit', '(?:git )?commit(?:s|ting)?(?: (?:changes|code|anything))?', ['git commit']),
  row('push', '(?:git )?push(?:es|ing)?(?: (?:changes|code|commits|anything))?(?: to (?:the )?remote)?', ['git push']),
  row('open PRs', '(?:creat|open)(?:e|ing)? (?:a )?(?:PRs?|pull requests?)', ['gh pr create']),
  row('delete branches', 'delet(?:e|ing) (?:a |any )?branch(?:es)?', [
    'git branch -d|-D|--delete',
    'git push --delete|-d',
  ]),
  row('merge PRs', 'merg(?:e|ing) (?:a |the )?(?:PRs?|pull requests?)', ['gh pr merge']),
];

function neverInGit(phrase: string): Check | undefined {
  const run = eachOf(phrase, (item) => readAs(GIT_ACTS, item));
  return run && { run };
}

function neverOnBranches(acts: string, branches: string): Check | undefined {
  const { run } = neverInGit(acts.replace(/^direct /i, '')) ?? neverRun(acts.replace(/^(?:run|use) /i, '')) ?? {};
  // "Rebase onto main" and "reset to main" change another branch than the one that they name.
  return run?.every((pattern) => /^git (?:commit|push)/.test(pattern)) ? onBranches(run, branches) : undefined;
}

function suitesIn(names: string): Check | undefined {
  const scripts = eachOf(names, (name) =>
    /^(?:e2e|integration|ci|smoke|acceptance)$/i.test(name)
      ? [':', '-'].map((mark) => `test${mark}${name.toLowerCase()}`)
      : undefined,
  );
  return scripts && { run: [`${TASK_RUNNERS} ... ${scripts.join('|')}`] };
}

export const ACTS: TableRow[] = [
  row(
    'push to main',
    '(?:directly )?(.+?)(?: directly| straight)? (?:to|on|onto|into) (.+?)(?: directly)?',
    neverOnBranches,
  ),
  row(
    'work on main',
    '(?:work|develop|make (?:code )?changes)(?: directly)? (?:on|in) (.+?)(?: directly)?',
    neverCommitOn,
  ),
  row('commit yourself', '(.+?)(?: yourself| automatically)?', neverInGit),
  row(
    'commit `.env`',
    '(?:commit|stage|check in)(?:ting)? (.+?)(?: (?:to|into) (?:git|the repo(?:sitory)?|version control))?',
    neverStaged,
  ),
  row(
    'edit dist/',
    `(?:(?:directly|manually) )?(?:${EDIT})(?: or (?:${EDIT}|create|delete))? (.+?)${BY_HAND}`,
    neverEdited,
  ),
  row('run the e2e tests', 'run(?:ning)? (?:the )?(.+) test(?:s| suites?)', suitesIn),
  row('start the dev server', '(?:start|run)(?:n?ing)? (?:the |a )?dev(?:elopment)? servers?', {
    run: ['npm|pnpm|yarn|bun run dev'],
  }),
  row('install packages globally', 'install(?:ing)? (?:packages|anything) globally', {
    run: ['npm|pnpm|bun install|i|add -g|--global', 'yarn global add'],
  }),
  row('use --no-verify when committing', '(?:use|pass) (.+) when committing', (flag) =>
    commandIn(flag) === '--no-verify' ? { run: meaningsOf('git commit --no-verify') } : undefined,
  ),
  row('add "made by" to commits', `(?:add|include|put|write) (\\S+)${IN_COMMITS}`, (phrase) => {
    const text = /^"([\w ]+ [\w ]+)"$/.exec(phrase)?.[1];
    // A footer's words may be parted by the brackets of a link.
    return text ? { run: [`git commit ... *${text.replaceAll(' ', '*')}*`] } : undefined;
  }),
  row('use the `any` type', '(?:use |using )?(?:the )?(\\S+) types?(?: in typescript)?', (name) =>
    unquoted(name) === 'any' ? { edit: ['*.ts', '*.tsx'], write: ANY_TYPE } : undefined,
  ),
  row('use the word "simply"', '(?:use|write) the (?:word|term|phrase)s? (.+?)(?: in (.+))?', (words, place) => {
    const [write, edit] = [eachOf(words, unquoted), place ? eachOf(place, placeIn) : ['*.md', '*.mdx']];
    return write && edit && { edit, write };
  }),
  row('run `deploy`', '(?:run|running|execute|invoke) (.+?)(?: yourself)?', (commands) => neverRun(commands, true)),
  row(
    'add Co-Authored-By',
    `(?:(?:add|include|put|use) )?(?:an? |the |any )?(\\S*)(?: (?:lines?|trailers?|footers?))?${IN_COMMITS}?`,
    (trailer) =>
      /^\W?co-authored-by\W{0,2}$/i.test(trailer)
        ? { run: ['git commit ... *Co-Authored-By:*|*Co-authored-by:*'] }
        : undefined,
  ),
  row('use sudo', '(?:(?:use|using|pass|call) )?(.+)', (commands) => neverRun(commands)),
  row('use console.log', `(?:(?:${USE}) )?(.+?)(?: (?:in|to|under|inside) (.+))?`, neverWritten),
];

/** The check for one act or a list of them. An act with any qualification that is not understood gives none. */
export function neverDone(phrase: string): Check | undefined {
  // In "don't rebase, commit and push", the comma starts what to do instead.
  if (masked(phrase).includes(', ') && !/ n?or /i.test(masked(phrase))) return undefined;
  const whole = readAs(ACTS, phrase);
  // "Never push or deploy on Fridays": what limits the last act may limit them all, so all must be understood.
  const parts = whole ? [whole] : eachOf(phrase, (item) => readAs(ACTS, item));
  const isUniform = parts?.every(({ on, write }) => !on && !write) || parts?.length === 1;
  return parts && isUniform ? combined(parts) : undefined;
}

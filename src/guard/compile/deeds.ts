/** Reads what a rule forbids: the words after "never". */
import type { Check } from '../../core/check.ts';
import { masked } from '../../detect/rules/sentences.ts';
import { commandIn, FORCE_PUSH, meaningsOf, patternsFor, unquoted } from './commands.ts';
import { CODE, globIn, placeIn, textIn } from './files.ts';
import { eachOf, type Form, form, joined, readAs } from './phrases.ts';

export const DEFAULT_BRANCHES = ['main', 'master'];
const EDIT =
  '(?:edit|modify|change|touch|alter|update|overwrite|hand-edit|write (?:to|into))(?:ing)?|modifying|changing';
const BY_HAND = '(?: (?:directly|manually|by hand))?';
const USE = 'use|using|add|adding|write|leave|call|introduce|put';
const IN_COMMITS = '(?: (?:to|in) (?:git )?commit(?:s| messages?))';
const SECRETS = /^(?:secrets|credentials|api keys|tokens|passwords)$/i;
/** Each with enough around it that it cannot be prose. */
const ANY_TYPE = [': any;', ': any,', ': any)', ': any =', 'as any;', 'as any)', '<any>', 'any[]'];
const TASK_RUNNERS = 'npm|pnpm|yarn|bun|mise|make|just|task';

function branchIn(phrase: string): string[] | undefined {
  const name = phrase.replace(/^the /i, '').replace(/ branch(?:es)?$/i, '');
  if (name === 'default') return DEFAULT_BRANCHES;
  if (/^`?main`?\/`?master`?$/.test(name)) return DEFAULT_BRANCHES;
  const bare = unquoted(name) ?? name;
  // "Push to production" may be a deployment, and "push to `origin`" names a remote.
  const isBranch =
    /^(?:main|master|trunk|develop)$/.test(bare) ||
    (/ branch/i.test(phrase) && /^(?:dev|staging|production|release)$/.test(bare));
  return isBranch || (/ branch/i.test(phrase) && bare !== name) ? [bare] : undefined;
}

export function onBranches(run: string[] | undefined, phrase: string): Check | undefined {
  const on = eachOf(phrase, branchIn);
  return run && on && { run, on };
}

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
  const run = eachOf(phrase, (item) => commandIn(item, isRun))?.flatMap(patternsFor);
  return run && { run };
}

const GIT_DEEDS: Form<string[]>[] = [
  form('amend(?:ing)?(?: (?:a |any |the |existing |previous |git )?commits?)?|amends', () => meaningsOf('--amend')),
  form('(?:use |do )?(?:a )?(?:git )?force[- ]?push(?:ing|es)?|push(?:ing)? (?:with )?(?:--)?force', () => [
    FORCE_PUSH,
  ]),
  form('rebas(?:e|ing)', () => meaningsOf('git rebase')),
  form('stash(?:ing)?(?: changes)?', () => meaningsOf('git stash')),
  form('(?:do )?(?:a )?hard[- ]resets?', () => ['git reset --hard']),
  form('(?:skip|bypass)(?:ping|ing)? (?:the )?(?:git |commit )?hooks', () => meaningsOf('--no-verify')),
  form('(?:skip|bypass)(?:ping|ing)? (?:the )?pre-?commit(?: hooks?| checks)?|commit with `?--no-verify`?', () =>
    meaningsOf('git commit --no-verify'),
  ),
  form('(?:git )?commit(?:s|ting)?(?: (?:changes|code|anything))?', () => ['git commit']),
  form('(?:git )?push(?:es|ing)?(?: (?:changes|code|commits|anything))?(?: to (?:the )?remote)?', () => ['git push']),
  form('(?:creat|open)(?:e|ing)? (?:a )?(?:PRs?|pull requests?)', () => ['gh pr create']),
  form('delet(?:e|ing) (?:a |any )?branch(?:es)?', () => ['git branch -d|-D|--delete', 'git push --delete|-d']),
  form('merg(?:e|ing) (?:a |the )?(?:PRs?|pull requests?)', () => ['gh pr merge']),
];

const gitDeedsIn = (phrase: string): string[] | undefined => eachOf(phrase, (item) => readAs(GIT_DEEDS, item));

/** "Rebase onto main" and "reset to main" change another branch than the one that they name. */
const changingBranch = (run: string[] | undefined): string[] | undefined =>
  run?.every((pattern) => /^git (?:commit|push)/.test(pattern)) ? run : undefined;

function suitesIn(names: string): Check | undefined {
  const scripts = eachOf(names, (name) =>
    /^(?:e2e|integration|ci|smoke|acceptance)$/i.test(name)
      ? [':', '-'].map((mark) => `test${mark}${name.toLowerCase()}`)
      : undefined,
  );
  return scripts && { run: [`${TASK_RUNNERS} ... ${scripts.join('|')}`] };
}

const DEEDS: Form[] = [
  form('(?:directly )?(.+?)(?: directly| straight)? (?:to|on|onto|into) (.+?)(?: directly)?', (deeds, branches) =>
    onBranches(
      changingBranch(gitDeedsIn(deeds.replace(/^direct /i, '')) ?? neverRun(deeds.replace(/^(?:run|use) /i, ''))?.run),
      branches,
    ),
  ),
  form('(?:work|develop|make (?:code )?changes)(?: directly)? (?:on|in) (.+?)(?: directly)?', (branches) =>
    onBranches(['git commit'], branches),
  ),
  form('(.+?)(?: yourself| automatically)?', (deeds) => {
    const run = gitDeedsIn(deeds);
    return run && { run };
  }),
  form(
    '(?:commit|stage|check in)(?:ting)? (.+?)(?: (?:to|into) (?:git|the repo(?:sitory)?|version control))?',
    neverStaged,
  ),
  form(`(?:(?:directly|manually) )?(?:${EDIT})(?: or (?:${EDIT}|create|delete))? (.+?)${BY_HAND}`, neverEdited),
  form('run(?:ning)? (?:the )?(.+) test(?:s| suites?)', suitesIn),
  form('(?:start|run)(?:n?ing)? (?:the |a )?dev(?:elopment)? servers?', () => ({ run: ['npm|pnpm|yarn|bun run dev'] })),
  form('install(?:ing)? (?:packages|anything) globally', () => ({
    run: ['npm|pnpm|bun install|i|add -g|--global', 'yarn global add'],
  })),
  form('(?:use|pass) (.+) when committing', (flag) =>
    commandIn(flag) === '--no-verify' ? { run: meaningsOf('git commit --no-verify') } : undefined,
  ),
  form(`(?:add|include|put|write) (\\S+)${IN_COMMITS}`, (phrase) => {
    const text = /^"([\w ]+ [\w ]+)"$/.exec(phrase)?.[1];
    // A footer's words may be parted by the brackets of a link.
    return text ? { run: [`git commit ... *${text.replaceAll(' ', '*')}*`] } : undefined;
  }),
  form('(?:use |using )?(?:the )?(\\S+) types?(?: in typescript)?', (name) =>
    unquoted(name) === 'any' ? { edit: ['*.ts', '*.tsx'], write: ANY_TYPE } : undefined,
  ),
  form('(?:use|write) the (?:word|term|phrase)s? (.+?)(?: in (.+))?', (words, place) => {
    const [write, edit] = [eachOf(words, unquoted), place ? eachOf(place, placeIn) : ['*.md', '*.mdx']];
    return write && edit && { edit, write };
  }),
  form('(?:run|running|execute|invoke) (.+?)(?: yourself)?', (commands) => neverRun(commands, true)),
  form('(?:use|using|pass|call) (.+)', (commands) => neverRun(commands)),
  form(
    `(?:(?:add|include|put|use) )?(?:an? |the |any )?(\\S*)(?: (?:lines?|trailers?|footers?))?${IN_COMMITS}?`,
    (trailer) =>
      /^\W?co-authored-by\W{0,2}$/i.test(trailer)
        ? { run: ['git commit ... *Co-Authored-By:*|*Co-authored-by:*'] }
        : undefined,
  ),
  form(`(?:(?:${USE}) )?(.+?)(?: (?:in|to|under|inside) (.+))?`, neverWritten),
  form('(.+)', (commands) => neverRun(commands)),
];

/** The check for one deed or a list of them. A deed with any qualification that is not understood gives none. */
export function deedIn(phrase: string): Check | undefined {
  // In "don't rebase, commit and push", the comma starts what to do instead.
  if (masked(phrase).includes(', ') && !/ n?or /i.test(masked(phrase))) return undefined;
  const whole = readAs(DEEDS, phrase);
  // "Never push or deploy on Fridays": what limits the last deed may limit them all, so all must be understood.
  const parts = whole ? [whole] : eachOf(phrase, (item) => readAs(DEEDS, item));
  const isUniform = parts?.every(({ on, write }) => !on && !write) || parts?.length === 1;
  return parts && isUniform ? joined(parts) : undefined;
}

/** Reads what a rule forbids: the words after "never". */
import type { Check } from '../../core/check.ts';
import { VERB } from '../../language/clause.ts';
import { CONDITION, masked, wordsLike } from '../../language/grammar.ts';
import { isFlag } from '../../shell/parse.ts';
import {
  CODE,
  commandIn,
  FORCE_PUSH,
  filesIn,
  globIn,
  meaningsOf,
  PLACEHOLDERS,
  placeIn,
  SORT_OF_WORD,
  textIn,
  unquoted,
} from './names.ts';
import { combined, eachOf, itemsOf, readAs, row, someOf, type TableRow } from './table.ts';

const EDIT =
  '(?:edit|modify|change|touch|alter|update|overwrite|hand[- ]edit|write (?:to|into)|make (?:any )?(?:changes|edits) (?:to|in))(?:ing)?|modifying|changing|(?:edits|changes) (?:to|in|of)';
const READ = '(?:read|open|view|access|cat|look (?:at|into|in))(?:ing)?';
/** A check sees only what the agent does by hand, so these take nothing from it. */
const MANNER = '(?:directly|manually|by hand|yourself|themselves|locally)';
export const BY_HAND = `(?: ${MANNER})?`;
const USE = 'use|using|add|adding|write|leave|call|introduce|put';
const IN_COMMITS = '(?: (?:to|in) (?:git )?commit(?:s| messages?))';
/** Each with enough around it that it cannot be prose. */
const ANY_TYPE = [': any;', ': any,', ': any)', ': any =', 'as any;', 'as any)', '<any>', 'any[]'];
const TASK_RUNNERS = 'npm|pnpm|yarn|bun|mise|make|just|task';

export const HAS_CONDITION = wordsLike(CONDITION);
const QUALIFIES = wordsLike(`${CONDITION}, of, to, from, at, under, outside, that, which`);
/** "Or any command that rewrites history" only makes a list longer. A condition at its end may be the whole list's. */
const isAndSoOn = (item: string): boolean =>
  /^(?:any|other|similar|equivalent|etc)\b/i.test(item) &&
  !HAS_CONDITION.test(item) &&
  !QUALIFIES.test(item.replace(/ (?:that|which) .+/i, ''));
/** No call shows "secrets" or "build output", but the files that are listed beside them can still be checked. */
const isKindOfFile = (item: string): boolean =>
  /^(?:[a-z -]+|`[^`]+`)$/i.test(item) && !QUALIFIES.test(item.replace(/ (?:containing|with|that contains?) .+/i, ''));

function branchIn(phrase: string): string[] | undefined {
  const name = phrase.replace(/^the /i, '').replace(/ branch(?:es)?$/i, '');
  if (/^(?:default|main\/master|master\/main)$/i.test(name)) return ['main', 'master'];
  const bare = unquoted(name)?.replace(/^origin\//, '') ?? name.toLowerCase();
  // "Push to production" may be a deployment, and "push to `origin`" names a remote.
  const isBranch =
    /^(?:main|master|trunk|develop)$/.test(bare) ||
    (bare === 'dev' && bare !== name) ||
    (/ branch/i.test(phrase) && /^(?:dev|staging|production|release)$/.test(bare));
  return isBranch || (/ branch/i.test(phrase) && unquoted(name)) ? [bare] : undefined;
}

function onBranches(run: string[], phrase: string): Check | undefined {
  const on = someOf(phrase, branchIn, (item) => /^(?:\w+ )?(?:shared|protected|release) branch(?:es)?$/i.test(item));
  return on && { run, on };
}

export const neverCommitOn = (branches: string): Check | undefined => onBranches(['git commit'], branches || 'default');

export function neverStaged(phrase: string): Check | undefined {
  const run = someOf(phrase, globIn, isKindOfFile)?.map((glob) => {
    const path = glob.replace(/\/\**$/, '');
    const spellings = path === glob ? [path, `*/${path}`] : [path, `./${path}`, `${path}/*`];
    return `git add ... ${spellings.join('|')}${path.startsWith('.env') && path.includes('*') ? ' !*.example|*.sample' : ''}`;
  });
  return run?.length ? { run } : undefined;
}

export function neverEdited(phrase: string): Check | undefined {
  const edit = someOf(phrase, filesIn, isKindOfFile);
  return edit && { edit };
}

function neverRead(phrase: string): Check | undefined {
  const read = someOf(phrase, filesIn, isKindOfFile);
  return read && { read };
}

function neverDeleted(phrase: string): Check | undefined {
  const paths = eachOf(phrase, (item) => (/ (?:in|under|inside) /.test(item) ? undefined : globIn(item)));
  return (
    paths && {
      run: paths.map((path) => `rm ... ${path}|./${path}${path.endsWith('/') ? `|${path.slice(0, -1)}` : ''}`),
    }
  );
}

/** The flags that a phrase lists, as one word of a pattern. */
export function flagsIn(phrase: string): string | undefined {
  const flags = eachOf(
    phrase.replace(new RegExp(`^the | ${SORT_OF_WORD}$`, 'gi'), ''),
    (item) => unquoted(item) ?? item,
  );
  return flags?.every((flag) => /^--?[a-z][\w-]*$/i.test(flag)) ? flags.join('|') : undefined;
}

function neverWithFlag(command: string, flag: string): Check | undefined {
  const [name, flags] = [commandIn(command, true), flagsIn(flag)];
  return name && flags ? { run: [`${name} ${flags}`] } : undefined;
}

const AGENT = /\b(?:claude|ai|yourself|agents?|assistant|anthropic|llm)\b/i;
/** All that a ban on crediting the agent is made of. */
const CREDIT_WORD =
  /^(?:add(?:ing)?|include|put|use|append|list|mention|credit|an?|the|any|or|and|as|to|in|on|of|with|by|git|commits?|messages?|prs?|pull|requests?|descriptions?|bodies|lines?|trailers?|footers?|tags?|text|tools?|code|co|coauthors?|authors?|authored|authorship|attributions?|signatures?|generated|claude|ai|yourself|agents?|assistant|anthropic|llm|similar|other|noreply|com|references?|s|)$/i;

function neverCredited(phrase: string): Check | undefined {
  const isOfCommits = /co-?author|commit/i.test(phrase);
  if (!isOfCommits || !phrase.split(/[^a-z]+/i).every((word) => CREDIT_WORD.test(word))) return undefined;
  const who = AGENT.test(phrase) ? 'Claude*' : '';
  const isAnyCredit = who !== '' && /attribution|signature|mention/i.test(phrase);
  const texts = [
    (isAnyCredit || /co-?author/i.test(phrase)) && `*Co-Authored-By:*${who}|*Co-authored-by:*${who}`,
    (isAnyCredit || /generated (?:with|by)/i.test(phrase)) && '*Generated*with*Claude*',
  ].filter(Boolean);
  return texts.length > 0 ? { run: [`git commit ... ${texts.join('|')}`] } : undefined;
}

const ADDS_PACKAGE = [
  'npm|pnpm|yarn|bun add|install|i *',
  'uv|poetry|cargo|bundle add',
  'pip|pip3 install !-r|-e|.',
  'composer require',
];

export function neverWritten(phrase: string, place = ''): Check | undefined {
  const write = eachOf(phrase, textIn);
  const anywhere = write?.includes('—') ? ['*'] : CODE;
  const edit = place ? eachOf(place, placeIn) : anywhere;
  return write && edit && { edit, write };
}

/** Every command that an agent runs is run there. */
const IN_THE_SHELL =
  / (?:(?:in|from|via) (?:the (?:shell|terminal)|your responses)|(?:in|during) (?:an )?agent sessions?)$/i;
const SOME_CODE = new RegExp(`^\`[^\`]+\`(?: ${SORT_OF_WORD})?$`, 'i');

function patternsIn(item: string, isRun: boolean): string[] | undefined {
  const command = commandIn(item, isRun);
  if (!command) return undefined;
  // `npm install <package>` leaves a bare `npm install` alone.
  const operand = PLACEHOLDERS.test(item) && / (?:install|i)$/.test(command) ? ' *' : '';
  return meaningsOf(command).map((pattern) => (isFlag(pattern) ? `* ${pattern}` : `${pattern}${operand}`));
}

export function neverRun(phrase: string, isRun = false): Check | undefined {
  // What follows "or any command that" describes it, and is no further item.
  const listed = phrase.replace(IN_THE_SHELL, '').replace(/(?<= that .+) or /gi, ' ');
  const run = someOf(
    listed,
    (item) => patternsIn(item, isRun),
    (item) => isAndSoOn(item) || SOME_CODE.test(item),
  );
  return run && { run };
}

export const GIT_ACTS: TableRow<string[]>[] = [
  row('amend', 'amend(?:ing)?(?: (?:a |any |the |existing |previous |git )?commits?)?|amends', meaningsOf('--amend')),
  row(
    'force-push',
    '(?:use |do )?(?:a )?(?:git )?force[- ]?push(?:ing|es)?|push(?:ing)? (?:with )?(?:--)?force|rewrite (?:git )?history',
    [FORCE_PUSH],
  ),
  row('rebase', 'rebas(?:e|ing)', meaningsOf('git rebase')),
  row('stash', 'stash(?:ing)?(?: changes)?', meaningsOf('git stash')),
  row('hard reset', '(?:do )?(?:a )?hard[- ]resets?', ['git reset --hard']),
  row('skip hooks', '(?:skip|bypass)(?:ping|ing)? (?:the |any )?(?:git |commit )?hooks', meaningsOf('--no-verify')),
  row(
    'skip pre-commit',
    '(?:skip|bypass)(?:ping|ing)? (?:the )?pre-?commit(?: hooks?| checks)?|commit with `?--no-verify`?',
    meaningsOf('git commit --no-verify'),
  ),
  row(
    'commit',
    '(?:(?:creat|mak)(?:e|ing) (?:a |any )?)?(?:git )?commit(?:s|ting)?(?: (?:any |your |the )?(?:changes|code|anything|work|files))?(?: to git)?',
    ['git commit'],
  ),
  row(
    'push',
    '(?:git )?push(?:es|ing)?(?: (?:any |your |the )?(?:changes|code|commits|anything))?(?: to (?:the |a |any )?(?:remote(?: repo(?:sitory)?)?|origin|github))?',
    ['git push'],
  ),
  row('stage', 'stag(?:e|ing)(?: (?:changes|files))?', ['git add']),
  row('create branches', 'creat(?:e|ing) (?:a )?(?:new )?branch(?:es)?', ['git checkout -b', 'git switch -c']),
  row('switch branches', '(?:switch(?:ing)?|chang(?:e|ing)) branch(?:es)?', ['git switch', 'git checkout -b']),
  row('open PRs', '(?:creat|open)(?:e|ing)? (?:a )?(?:PRs?|pull requests?)', ['gh pr create']),
  row('delete branches', 'delet(?:e|ing) (?:a |any )?branch(?:es)?', [
    'git branch -d|-D|--delete',
    'git push --delete|-d',
  ]),
  row('merge PRs', 'merg(?:e|ing) (?:a |the |your own )?(?:PRs?|pull requests?)', ['gh pr merge']),
];

function neverInGit(phrase: string): Check | undefined {
  const run = eachOf(phrase, (item) => readAs(GIT_ACTS, item));
  return run && { run };
}

function neverOnBranches(acts: string, branches: string): Check | undefined {
  const run = eachOf(acts.replace(/^(?:make )?direct |^(?:run|use) /i, ''), (act) =>
    /^merg(?:e|es|ing)$/i.test(act)
      ? 'git merge !--abort|--continue|--ff-only'
      : (neverInGit(act) ?? neverRun(act))?.run,
  );
  // "Rebase onto main" and "reset to main" change another branch than the one that they name.
  if (!run?.every((pattern) => /^git (?:commit|push|merge)/.test(pattern))) return undefined;
  // One can push to a place, but commit only to a branch.
  return onBranches(run, run.includes('git commit') && /^\w+$/.test(branches) ? `${branches} branch` : branches);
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
  row('push to main', '(.+?)(?: directly| straight)? (?:to|on|onto|into) (.+)', neverOnBranches),
  row('push `main`', '((?:force[- ])?push) (.+?)(?: to (?:the )?(?:remote|origin))?', neverOnBranches),
  row('work on main', '(?:work|develop|make (?:code )?changes)(?: directly)? (?:on|in|to) (.+)', neverCommitOn),
  row('commit', '(.+)', neverInGit),
  row(
    'commit `.env`',
    '(?:commit|stage|check in)(?:ting)? (.+?)(?: (?:to|into) (?:git|the repo(?:sitory)?|(?:version|source) control))?',
    neverStaged,
  ),
  row('edit dist/', `(?:manual |direct )?(?:${EDIT}) (.+)`, neverEdited),
  row('read `.env`', `${READ} (.+)`, neverRead),
  row('add `.env` to git', 'add (.+) to (?:git|version control|the repo(?:sitory)?)', neverStaged),
  row('delete `app.db`', 'delete (.+)', neverDeleted),
  row('run the tests', 'run(?:ning)? (?:the |any )?tests', { run: ['@tests'] }),
  row('run the build', 'run(?:ning)? (?:the |a |any )?build(?:s| commands?)?', {
    run: ['npm|pnpm|yarn|bun run build'],
  }),
  row('run the e2e tests', 'run(?:ning)? (?:the )?(.+) test(?:s| suites?)', suitesIn),
  row(
    'start the dev server',
    '(?:(?:re)?start|run|launch)(?:n?ing)? (?:the |a |any )?(?:local )?dev(?:elopment)? servers?(?: commands)?',
    {
      run: ['npm|pnpm|yarn|bun run dev'],
    },
  ),
  row(
    'install packages globally',
    'install(?:ing)? (?:(?:packages|dependencies|tools|anything) globally|global packages)',
    {
      run: ['npm|pnpm|bun install|i|add -g|--global', 'yarn global add'],
    },
  ),
  row(
    'add dependencies',
    '(?:add|install|introduc)(?:e|ing)? (?:any |a )?(?:new |additional )?(?:packages?|dependenc(?:y|ies))|new dependencies',
    { run: ADDS_PACKAGE },
  ),
  row(
    'use --no-verify when committing',
    '(?:use|pass) (.+) (?:when committing(?: code| changes)?|(?:with|on|for|in) (?:git )?commits?)|commit with (.+)',
    (...flag) =>
      commandIn(flag.join('')) === '--no-verify' ? { run: meaningsOf('git commit --no-verify') } : undefined,
  ),
  row(
    'skip hooks with --no-verify',
    '(?:use|pass) (.+) to (?:skip|bypass) .+|(?:skip|bypass) .+ (?:with|using|via) (.+)',
    (...flag) => (commandIn(flag.join('')) === '--no-verify' ? { run: meaningsOf('--no-verify') } : undefined),
  ),
  row('run `mvn` with `-q`', '(?:run|use) (.+) with (.+)', neverWithFlag),
  row('pass `-q` to `mvn`', '(?:use|pass|add) (.+) (?:with|to|on|when running) (.+)', (flag, command) =>
    neverWithFlag(command, flag),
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
  row('run `deploy`', '(?:run|running|execute|invoke|start) (.+)', (commands) => neverRun(commands, true)),
  row('add Co-Authored-By', '(.+)', neverCredited),
  row('use sudo', '(?:(?:use|using|pass|call|do) )?(.+)', (commands) => neverRun(commands)),
  row('use `dbg!` outside tests', `(?:(?:${USE}) )?(.+) outside (?:of )?tests`, (text) =>
    neverWritten(text, 'production code'),
  ),
  row('use console.log', `(?:(?:${USE}) )?(.+?)(?: (?:in|to|under|inside) (.+))?`, neverWritten),
];

const UNASKED = /^(?:automatically |proactively |auto-)| (?:automatically|autonomously|on your own|unprompted)$/i;
const MANNERS = new RegExp(`^${MANNER} | ${MANNER}$`, 'gi');

/** "Edit, rename or delete `a.json`" forbids each verb with that object, so the verbs that no call shows can be left out. */
function eachVerbIn(phrase: string): Check | undefined {
  const [, verbs = '', object] = /^([a-z-]+(?:(?:,? (?:or|and) |, |\/)[a-z-]+)+) (.+)$/i.exec(phrase) ?? [];
  const checks = verbs
    .split(/,? (?:or|and) |, |\//i)
    .map((verb) => readAs(ACTS, `${verb.replace(/^write$/i, 'write to')} ${object}`));
  const known = checks.filter((check) => check !== undefined);
  // "Copy and edit" forbids only the two together.
  return object && (known.length === checks.length || !/ and /i.test(verbs)) ? combined(known) : undefined;
}

const isBare = (act = ''): boolean => readAs(GIT_ACTS, act) !== undefined;
const OWN_ACT = new RegExp(`^(?:to )?(?:re|un|over)?${VERB} \\S`, 'i');

/**
 * A list of acts. One that is not understood may hold what limits them all ("push or deploy on Fridays") or the object
 * of those before it ("force-push or delete shared branches"). It is left out only where it can do neither.
 */
function eachActIn(phrase: string): Check | undefined {
  const items = itemsOf(phrase);
  const checks = items.map((item) => readAs(ACTS, item));
  const known = checks.filter((check) => check !== undefined);
  const standsApart = (item: string, at: number): boolean =>
    checks[at]
      ? OWN_ACT.test(item) || isBare(item)
      : OWN_ACT.test(item) && !QUALIFIES.test(item.replace(/^to /i, '')) && !items.slice(0, at).some(isBare);
  const isWhole = known.length === items.length || (!/ and /i.test(masked(phrase)) && items.every(standsApart));
  return isWhole && known.every(({ on, write }) => !on && !write) ? combined(known) : undefined;
}

/** The check for one act or a list of them. An act with any qualification that is not understood gives none. */
export function neverDone(said: string): Check | undefined {
  if (UNASKED.test(said)) return onlyIfAsked(said.replace(UNASKED, ''));
  const phrase = said.replace(MANNERS, '');
  // In "don't rebase, commit and push", the comma starts what to do instead.
  if (/, [a-z]/i.test(masked(phrase)) && !/ n?or /i.test(masked(phrase))) return undefined;
  // "Never commit or edit `.env`" does not forbid every commit.
  const [likelier, other] = isBare(itemsOf(phrase).at(-1)) ? [eachActIn, eachVerbIn] : [eachVerbIn, eachActIn];
  return readAs(ACTS, phrase) ?? likelier(phrase) ?? other(phrase);
}

export function onlyIfAsked(act: string): Check | undefined {
  const check = neverDone(act);
  return check && { ...check, unless: 'asked' };
}

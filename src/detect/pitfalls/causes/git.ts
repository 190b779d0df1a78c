import type { FailureClass } from '../../../core/failure-class.ts';
import { commandsOf } from '../../work/commands.ts';
import { type Cause, type CauseReader, ODDS } from '../cause.ts';
import type { Failure } from '../failure.ts';
import { foldersAbove } from '../places.ts';
import { flagsOf } from '../programs.ts';
import { hasWorked, trial } from '../trials.ts';
import { code } from '../wording.ts';
import { type KnownCause, readTable } from './table.ts';

const TALKS_TO_REMOTE = /^git (?:push|pull|fetch|clone|ls-remote)|^gh /;
const CANNOT_UNLINK = 'On checkout, reset or pull, git is "unable to unlink"';
const noRemedy = (): undefined => undefined;

/** A dated or numbered name will not be seen again, but its like will. */
const patternOf = (path: string): string => path.replace(/\d{3}[^/]*$/, '*');

const hookOf = ({ said }: Failure): string => (/pre-push|failed to push/i.test(said) ? 'push' : 'commit');

const HOOK_CHECKS: Partial<Record<FailureClass, string>> = {
  test_failure: ', which runs the tests',
  type_error: ', which runs the type check',
  lint_error: ', which runs lint and format checks',
};

function whatTheHookRuns({ said, looksLike }: Failure): string {
  if (said.includes('files were modified by this hook'))
    return ', which modifies files that then have to be staged again';
  return HOOK_CHECKS[looksLike ?? 'other_error'] ?? '';
}

const POLICY: KnownCause[] = [
  {
    key: (path) => `ignored ${patternOf(path)}`,
    sign: /The following paths are ignored by one of your \.gitignore files:\n([\w.@/-]{1,200})$/m,
    by: /^git add/,
    failureClass: 'ignored_path',
    issue: ({ subject }) => `${code(patternOf(subject))} is git-ignored, so \`git add\` fails on it`,
    advice: 'the fix is to leave it out of the commit',
    odds: ODDS.fair,
    cues: ['commit', 'stage'],
    more: (path) => ({
      file: path,
      fails: trial.stage(path),
      within: foldersAbove(path).map((folder) => `ignored ${folder}`),
    }),
    remedy: ({ later }) => {
      const adds = later
        .filter(hasWorked)
        .flatMap(commandsOf)
        .filter(({ name }) => name === 'git add');
      return adds.some((add) => flagsOf(add).some((flag) => /^(?:-f|--force)$/.test(flag)))
        ? { text: '`git add -f` worked', risky: true }
        : undefined;
    },
  },
  {
    key: (branch) => `protected ${branch || 'branch'}`,
    sign: /(?:GH006: Protected branch update failed|GH013: Repository rule violations found) for refs\/heads\/([\w/-]{1,60})|not allowed to (?:force )?push code to (?:a )?protected branch|TF402455/,
    by: /^git push/,
    when: ({ said }) => !/secret/i.test(said),
    failureClass: 'policy_violation',
    issue: ({ subject }) => `${subject ? code(subject) : 'The branch'} is protected: \`git push\` to it is rejected`,
    advice: 'changes go through a branch and a pull request',
    cues: ['push', 'commit'],
    remedy: noRemedy,
  },
  {
    key: (method) => `merge method ${method.toLowerCase()}`,
    sign: /(Merge commits|Rebase merges|Squash merges|Auto merge) (?:are|is) not allowed/,
    by: /^gh pr merge/,
    failureClass: 'policy_violation',
    issue: ({ subject }) =>
      `\`gh pr merge\`: ${subject.toLowerCase()} ${subject.endsWith('s') ? 'are' : 'is'} not allowed in this repository`,
    cues: ['merge', 'PR'],
    more: (method, culprit) => {
      const flag = `--${method.toLowerCase().split(' ')[0]}`;
      return { subject: flag, fails: culprit && trial.run(culprit, flag) };
    },
  },
  {
    key: 'merge requirements',
    sign: /base branch policy prohibits the merge|approving review is required|Required status checks? .{0,80}(?:expected|in progress|failing)/,
    by: /^gh pr merge/,
    failureClass: 'policy_violation',
    issue: () => '`gh pr merge` is refused until the required checks and reviews pass (base branch policy)',
    cues: ['merge', 'PR'],
  },
  {
    key: 'own pull request',
    sign: /Can ?not (?:approve|request changes on) your own pull request/i,
    failureClass: 'policy_violation',
    issue: () =>
      '`gh pr review` cannot approve or request changes on your own pull request, and `gh` is signed in as its author',
    advice: '`--comment` works',
    remedy: noRemedy,
    cues: ['review', 'PR'],
  },
  {
    key: 'commit message hook',
    sign: /commit-msg (?:script|hook) (?:failed|exited)|\[(?:subject|type|header|body|scope|footer)-[a-z-]{3,30}\]$/m,
    by: /^git commit/,
    failureClass: 'policy_violation',
    issue: ({ failure }) => {
      const rule = /✖.{1,200}\[([a-z-]{3,40})\]$/m.exec(failure.said)?.[1];
      return `A commit-msg hook checks commit messages, and rejected one${rule ? ` (commitlint ${code(rule)})` : ''}`;
    },
    cues: ['commit'],
  },
  {
    key: 'hook',
    sign: /pre-(?:commit|push) (?:script|hook|checks?) (?:failed|exited)|^- hook id: |^🥊 /im,
    by: /^git (?:commit|push)/,
    failureClass: 'policy_violation',
    issue: ({ failure }) =>
      `\`git ${hookOf(failure)}\` was stopped by the pre-${hookOf(failure)} hook${whatTheHookRuns(failure)}`,
    odds: ODDS.fair,
    cues: ['commit'],
    more: (_, __, failure) => ({ key: `hook pre-${hookOf(failure)}`, selfExplaining: true, outlivesEdits: true }),
  },
];

const STATE: KnownCause[] = [
  {
    key: (name) => `no branch ${name}`,
    sign: /(?:ambiguous argument '|invalid reference: |couldn't find remote ref |pathspec '|[Nn]ot a valid object name:? '?|bad revision '|invalid upstream '|src refspec )(?:origin\/)?(main|master|develop|trunk)\b(?![/-])/,
    by: /^git /,
    failureClass: 'unknown_name',
    issue: ({ subject }) => `git finds no ${code(subject)} branch here (unknown revision)`,
    proof: 'remedy',
    more: (name, _, { commands }) => {
      const culprit = commands.find(({ args }) => args.some((arg) => arg.includes(name)));
      return { subject: name, culprit, fails: culprit && trial.exact(culprit) };
    },
  },
  {
    key: 'unfetched tag',
    sign: /(?:ambiguous argument|bad revision) '(v?\d+\.\d+[\w.-]{0,40})/,
    by: /^git (?:log|diff|show|rev-)/,
    failureClass: 'unknown_name',
    issue: ({ command }) => `A release tag was missing locally, so ${command} failed ("unknown revision")`,
    proof: 'remedy',
    odds: ODDS.fair,
    cues: ['release', 'changelog', 'version', 'publish'],
  },
  {
    key: 'unmerged branch',
    sign: /branch '.{1,200}' is not fully merged/i,
    by: /^git branch/,
    failureClass: 'state_conflict',
    issue: () =>
      '`git branch -d` says "not fully merged" until the local base has the merge, and always after a squash',
    proof: 'remedy',
    odds: ODDS.fair,
    cues: ['merged', 'cleanup'],
  },
  {
    key: 'branch in worktree',
    sign: /'(main|master|develop|trunk)' is already (?:checked out|used by worktree) at/,
    failureClass: 'state_conflict',
    issue: ({ command, subject }) =>
      `${command} fails in a worktree, because ${code(subject)} is already checked out in another`,
    proof: 'remedy',
    odds: ODDS.fair,
    cues: ['merge', 'worktree'],
  },
  {
    key: 'divergent pull',
    sign: /Need to specify how to reconcile divergent branches/,
    by: /^git pull/,
    failureClass: 'state_conflict',
    issue: () => '`git pull` has no default for divergent branches',
    proof: 'remedy',
    odds: ODDS.low,
  },
  {
    key: 'no upstream',
    sign: /has no upstream branch|you must first push the current branch/,
    by: /^git push|^gh pr create/,
    failureClass: 'state_conflict',
    issue: ({ command }) => `${command} fails on a new branch, which has no upstream`,
    advice: '`git push -u origin HEAD` comes first',
    proof: 'recurrence',
    odds: ODDS.low,
    remedy: noRemedy,
  },
  {
    key: 'rejected push',
    sign: /\[rejected\].{1,200}\((?:fetch first|non-fast-forward)\)/,
    by: /^git push/,
    failureClass: 'state_conflict',
    issue: () => '`git push` was rejected because the remote had moved on (non-fast-forward)',
    proof: 'recurrence',
    odds: ODDS.low,
    more: () => ({ selfExplaining: true }),
  },
];

const ACCESS: KnownCause[] = [
  {
    key: (reason) => `git remote ${reason}`,
    sign: /(Bad owner or permissions|Permission denied \(publickey|Host key verification failed|could not read Username)/,
    by: TALKS_TO_REMOTE,
    failureClass: 'auth_error',
    issue: ({ subject }) =>
      `\`git push\`, \`pull\` and \`fetch\` over ${subject.includes('Username') ? 'HTTPS' : 'SSH'} failed ("${subject.replace('(publickey', '(publickey)')}")`,
    proof: 'remedy',
    cues: ['push', 'pull'],
  },
  {
    key: 'commit signing',
    sign: /gpg failed to sign|^error: (?:Signing file|1Password|Couldn't (?:load public key|get agent socket))|failed to write commit object/m,
    by: /^git (?:commit|merge|rebase|tag)/,
    failureClass: 'auth_error',
    issue: () => 'Commits are signed, and signing failed in `git commit` ("failed to write commit object")',
    proof: 'remedy',
    odds: ODDS.fair,
    cues: ['commit'],
  },
  {
    key: (path) => `pinned ${path}`,
    sign: /unable to unlink (?:old )?'([\w.@/-]{1,200})': (?:Device or resource busy|Operation not permitted|Read-only|Permission denied)/,
    by: /^git (?:checkout|switch|reset|pull|merge|rebase|stash)/,
    failureClass: 'permission_denied',
    issue: ({ subject }) => `${CANNOT_UNLINK} ${code(subject)}`,
    odds: ODDS.fair,
    more: (file) => ({
      file,
      family: { key: 'pinned files', lead: CANNOT_UNLINK, member: code(file) },
    }),
  },
  {
    key: (scope) => `gh scope ${scope}`,
    sign: /(?:missing required scopes? \[|requires one of the following scopes: \['|needs the "|without `(?=workflow` scope))([\w:]{1,30})/,
    failureClass: 'auth_error',
    issue: ({ command, subject }) => `The GitHub token lacks the ${code(subject)} scope that ${command} needs`,
    odds: ODDS.fair,
  },
  {
    key: 'classic projects',
    sign: /Projects \(classic\) is being deprecated/,
    by: /^gh (?:pr|issue)/,
    failureClass: 'environment_error',
    issue: ({ command }) =>
      `${command} fails with this version of \`gh\` (GraphQL: "Projects (classic) is being deprecated")`,
    advice: '`--json` or `gh api` works',
    remedy: noRemedy,
    cues: ['PR', 'issue'],
  },
];

const TABLE = [...POLICY, ...STATE, ...ACCESS];

/** A repository's rules and habits, and what stands between git and its remote. */
export const gitCauses: CauseReader = (failure): Cause[] =>
  failure.commands.some(({ program }) => /^(?:git|gh|glab)$/.test(program)) ? readTable(TABLE, failure) : [];

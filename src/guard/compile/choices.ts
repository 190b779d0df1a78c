/** Reads "use this, not that". */

import type { Check } from '../../core/check.ts';
import { isFlag } from '../../shell/parse.ts';
import { commandIn, installsWith, unquoted } from './commands.ts';
import { DEFAULT_BRANCHES, neverRun, neverWritten, onBranches } from './deeds.ts';
import { eachOf, type Form, form } from './phrases.ts';

const NOT = '(?:,? (?:and |but )?(?:not|never)(?: use| with)?|,? (?:instead of|rather than)(?: using| use)?| over)';
const USE = '(?:(?:only |we )?(?:use|prefer|run)|(?:this|the) (?:project|repo|repository) uses)';
const MANAGERS = ['npm', 'pnpm', 'yarn', 'bun'];
const FEATURE_BRANCH =
  '(?:work|develop|commit|(?:make|do) (?:all )?(?:code )?(?:changes|work)) (?:on|in|to) (?:a )?(?:feature|separate|new|topic) branch(?:es)?';

/** Jobs that are all that some programs do, so that "for this job" takes nothing away from a ban on them. */
const WHOLE_JOBS: [RegExp, RegExp][] = [
  [/\b(?:packages?|dependenc(?:y|ies)|deps|install(?:s|ing)?)\b/i, /^(?:npm|pnpm|yarn|pip3?|pipenv|poetry|conda)\b/],
  [/\btest(?:s|ing)?\b/i, /^(?:jest|vitest|mocha|pytest|\w+ (?:run )?test)$/],
  [/\b(?:delet|remov)(?:e|ing)\b/i, /^rm$/],
  [/\bsearch(?:es|ing)?\b/i, /^grep$/],
  [/\b(?:lint|format)(?:t?ing)?\b/i, /^(?:eslint|prettier|black|flake8|gofmt)$/],
];
const JOB_WORD = /^(?:all|the|as|and|run|running|manage|managing|management|manager|files?|code|python|node|js)$/i;

function isWholeJob(job: string, refused: string): boolean {
  const commands = eachOf(refused, (item) => commandIn(item)) ?? [];
  return WHOLE_JOBS.some(
    ([named, programs]) =>
      named.test(job) &&
      job.split(' ').every((word) => named.test(word) || JOB_WORD.test(word)) &&
      commands.every((command) => programs.test(command)),
  );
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

export const CHOICES: Form[] = [
  form(`${USE} (.+?) (?:for|to|as) (.+?)${NOT} (.+)`, (wanted, job, refused) => choiceOf(wanted, refused, job)),
  form(`(?:${USE} )?(.+?)${NOT} (.+?)(?: (?:for|to|as) (.+))?`, choiceOf),
  form(`(.+?) (?:with|using|via) (.+?)${NOT} (.+)`, (job, wanted, refused) => choiceOf(wanted, refused, job)),
  form(`${USE} (.+?)${NOT} (.+?)(?: in (.+))?`, codeChoiceOf),
  form('(.+?) (?:should|must) .+ (?:rather than use|instead of using) (.+)', (place, refused) =>
    neverWritten(refused, place),
  ),
  form(`${USE} (.+?)(?: (?:for|to|as) (.+)| exclusively)?`, soleManager),
  form(`${FEATURE_BRANCH}${NOT}(?: directly)?(?: on| in| to)? (.+)`, (branches) =>
    onBranches(['git commit'], branches),
  ),
  form(FEATURE_BRANCH, () => ({ run: ['git commit'], on: DEFAULT_BRANCHES })),
];

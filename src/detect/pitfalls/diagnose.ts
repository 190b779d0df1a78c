import { uniqueBy } from '../../core/collections.ts';
import type { FailureClass } from '../../core/failure-class.ts';
import type { Diagnosis } from '../../core/kinds/gotcha.ts';
import type { FinishedCall } from '../../core/session.ts';
import { isShellTool } from '../../core/tools.ts';
import type { Cause, CauseReader } from './cause.ts';
import { lintRules, standingFailure } from './causes/checks.ts';
import { environmentCauses } from './causes/environment.ts';
import { missingManifest, strayShell } from './causes/folders.ts';
import { gitCauses } from './causes/git.ts';
import { missingModule, missingProgram } from './causes/missing.ts';
import { guessedMember, guessedName, takenName } from './causes/names.ts';
import { guessedPath, oversizedFile } from './causes/paths.ts';
import { guessedShape, unknownRoute } from './causes/requests.ts';
import { shellCauses } from './causes/shell.ts';
import { toolCauses } from './causes/tools.ts';
import { unlistedCause } from './causes/unlisted.ts';
import { unknownFlag, unknownSubcommand } from './causes/usage.ts';
import { isWorkInProgress } from './classes.ts';
import { hasFailed } from './failed.ts';
import { type Failure, failureOf } from './failure.ts';

/** In tiers. An earlier tier explains the errors of a later one: a mangled path is not a guessed path. */
const SHELL_READERS: CauseReader[][] = [
  [shellCauses],
  [missingProgram, unknownFlag, unknownSubcommand, missingManifest, gitCauses, environmentCauses],
  [strayShell, guessedPath, missingModule, guessedName, guessedMember, takenName, unknownRoute, guessedShape],
  [lintRules, standingFailure, unlistedCause],
];
const TOOL_READERS: CauseReader[][] = [[shellCauses], [strayShell, guessedPath, oversizedFile], [toolCauses]];

/** Every explanation that the call alone allows. The rest of its session may rule some out. */
export function causesOf(failure: Failure): Cause[] {
  for (const tier of isShellTool(failure.call.tool) ? SHELL_READERS : TOOL_READERS) {
    const causes = tier.flatMap((read) => read(failure) ?? []);
    if (causes.length > 0) return uniqueBy(causes, ({ key }) => key);
  }
  return [];
}

/** The keys under which a lesson about this failure would be found. Empty for a call that can be no pitfall. */
export function diagnose(call: FinishedCall, root: string): Diagnosis[] {
  if (!hasFailed(call)) return [];
  return causesOf(failureOf(call, root))
    .filter(
      ({ failureClass, unsure, needsRemedy }) =>
        !unsure && (needsRemedy ? failureClass !== 'test_failure' : !isWorkInProgress(failureClass)),
    )
    .flatMap(({ key, within = [], failureClass }) => [key, ...within].map((each) => ({ key: each, failureClass })));
}

/** The class of any failure, pitfall or not. Undefined for a call that worked, or whose output shows no class. */
export function classify(call: FinishedCall, root = call.cwd ?? '/'): FailureClass | undefined {
  if (!hasFailed(call)) return undefined;
  const failure = failureOf(call, root);
  const cause = causesOf(failure).find(({ unsure }) => !unsure);
  return cause && cause.failureClass !== 'other_error' ? cause.failureClass : failure.looksLike;
}

import type { FailureClass } from '../../core/failure-class.ts';
import type { Diagnosis } from '../../core/kinds/gotcha.ts';
import { pathWithin } from '../../core/paths.ts';
import type { FinishedCall } from '../../core/session.ts';
import { commandsOf, nameOf } from './attempt.ts';
import { hasFailed } from './failed.ts';

/** The facts about the project or machine that made a call fail. Empty for a call that is no pitfall. */
export function diagnose(call: FinishedCall, root: string): (Diagnosis & { issue: string })[] {
  if (!hasFailed(call)) return [];
  const flag = /^unknown flag: (\S+)/m.exec(call.result.output)?.[1] ?? '';
  const command = flag && commandsOf(call).find(({ args }) => args.includes(flag));
  if (command) {
    const name = nameOf(command);
    return [{ key: `flag ${name} ${flag}`, failureClass: 'usage_error', issue: `\`${name}\` has no \`${flag}\`` }];
  }
  const path = /^(?:File|Path) does not exist/.test(call.result.output) && pathWithin(root, call.input.path ?? '/');
  return path ? [{ key: `path ${path}`, failureClass: 'file_not_found', issue: `There is no \`${path}\`` }] : [];
}

/** The class of any failure, pitfall or not. */
export function classify(call: FinishedCall): FailureClass | undefined {
  return diagnose(call, call.cwd ?? '/')[0]?.failureClass;
}

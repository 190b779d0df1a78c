import type { DaemonStatus } from '../../core/api/daemon.ts';
import { countOf } from '../../core/text.ts';
import { wrap, yellow } from '../terminal.ts';

/** Everything that went wrong, a line each. */
export function troubleLines({ skipped, jobFailures, faults }: DaemonStatus): string[] {
  return [
    ...faults,
    ...skipped.map(({ path, count, reason }) => `Skipped ${countOf(count, 'line')} of ${path} (${reason}).`),
    ...jobFailures.map(
      ({ type, subject, attempts, error }) =>
        `The ${type} job for ${subject} failed ${countOf(attempts, 'time')}: ${error}`,
    ),
  ].map((trouble) => wrap(`${yellow('!')} `, trouble));
}

export const readSoFar = ({ sessions, projects, userMessages, toolCalls }: DaemonStatus): string =>
  `${countOf(sessions, 'session')} in ${countOf(projects, 'project')}: ${countOf(userMessages, 'message')}, ${countOf(toolCalls, 'tool call')}`;

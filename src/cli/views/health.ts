import { namerOf } from '../../core/agent-words.ts';
import type { DaemonStatus } from '../../core/api/daemon.ts';
import { countOf, withCommas } from '../../core/text.ts';
import { localMinuteOf } from '../../core/time.ts';
import { dim, wrap, yellow } from '../terminal.ts';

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

export function readSoFar(status: DaemonStatus): string {
  const { sessions, projects, userMessages, toolCalls } = status;
  const name = namerOf(status);
  const shares = (status.agents ?? []).flatMap((agent) =>
    name(agent.name) ? `${withCommas(agent.sessions)} with ${name(agent.name)}` : [],
  );
  const whose = shares.length > 0 ? ` (${shares.join(', ')})` : '';
  return `${countOf(sessions, 'session')}${whose} in ${countOf(projects, 'project')}: ${countOf(userMessages, 'message')}, ${countOf(toolCalls, 'tool call')}`;
}

/** Without a daemon nothing reads new transcripts, and an answer must not pass for a current one. */
export function stalenessLines({ daemon, lastReadAt }: DaemonStatus): string[] {
  if (daemon) return [];
  const state = lastReadAt
    ? `No daemon is running, and your history was last read ${localMinuteOf(lastReadAt)}.`
    : 'Your history has not been read yet.';
  return [wrap('', `${state} \`saidonce learn\` reads what is new.`, dim)];
}

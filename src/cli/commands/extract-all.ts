import { foldersText } from '../../core/agent-words.ts';
import { countOf } from '../../core/text.ts';
import { type Invocation, report } from '../command.ts';
import { sync } from '../sync.ts';
import { readSoFar, troubleLines } from '../views/health.ts';
import { reflectionLines } from '../views/model.ts';

export async function run(invocation: Invocation): Promise<void> {
  const { api, place } = invocation;
  const before = await api('GET /v1/status', {});
  const status = await sync(invocation);
  const reflection = await api('POST /v1/reflect', place);
  const gained = (count: 'sessions' | 'userMessages' | 'toolCalls'): number =>
    Math.max(0, status[count] - before[count]);
  const read = { sessions: gained('sessions'), userMessages: gained('userMessages'), toolCalls: gained('toolCalls') };

  const news = `${countOf(read.sessions, 'session')}, ${countOf(read.userMessages, 'message')} and ${countOf(read.toolCalls, 'tool call')}`;
  report(invocation, { read, reflection, status }, () => [
    Object.values(read).some(Boolean) ? `New: ${news}.` : `Nothing is new in ${foldersText(status, 'or')}.`,
    `In all, ${readSoFar(status)}.`,
    ...troubleLines(status),
    ...reflectionLines(reflection),
  ]);
}

import type { AgentName } from '../../core/agents.ts';
import { countOf } from '../../core/text.ts';
import { type Invocation, report } from '../command.ts';
import { warn } from '../terminal.ts';
import { leftOutLines } from '../views/lesson.ts';

export async function run(invocation: Invocation<{ prompt?: string; agent?: AgentName }>): Promise<void> {
  const { api, options, place } = invocation;
  const context = await api('GET /v1/context', { ...place, prompt: options.prompt, agent: options.agent });
  report(invocation, context, ({ text }) => (text ? [text] : []));
  if (options.json) return;
  // On standard error, so that a pipe gets exactly what the agent would.
  const where = context.project ? `for ${context.project}` : 'outside any known project (-p picks one)';
  warn(`\n${countOf(context.lessons.length, 'lesson')} ${where}, about ${countOf(context.tokens, 'token')}.`);
  for (const line of leftOutLines(context.leftOut)) warn(line);
}

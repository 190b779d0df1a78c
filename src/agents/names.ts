// The names that are spelled alike for every agent.
import { shellWord } from '../shell/quote.ts';

/** Agents name a server's tool `mcp__SERVER__TOOL`, and so does the trace. `server` keeps the prefix. */
export function mcpToolNamed(tool: string): { server: string; name: string } | undefined {
  const [, server, name] = /^(mcp__.+?)__(?:.+__)?(.+)/.exec(tool) ?? [];
  return server && name ? { server, name } : undefined;
}

/** Marks a command in an agent's files as ours, and does nothing in a shell. */
export const COMMAND_MARK = ': saidonce;';

/** Marks a whole file as ours, in its front matter. */
export const FILE_MARK =
  '# Written by `saidonce install`, which replaces it. Delete this line to make the file your own.';

/** A folder with a control character is left out: it would be shown, and so pasted, as another. */
export const resumedBy =
  (command: string) =>
  (session: string, folder: string | null, launcher = ''): string =>
    `${folder && !/\p{Cc}/u.test(folder) ? `cd ${shellWord(folder)} && ` : ''}${launcher}${command} ${shellWord(session)}`;

/** A Markdown file of ours. JSON is YAML, and keeps every value a value. */
export function withFrontMatter(fields: Record<string, unknown>, body: string): string {
  const lines = Object.entries(fields).map(([name, value]) => `${name}: ${JSON.stringify(value)}`);
  return ['---', FILE_MARK, ...lines, '---', '', body, ''].join('\n');
}

/** Agents name a server's tool `mcp__SERVER__TOOL`, and so does the trace. `server` keeps the prefix. */
export function mcpToolNamed(tool: string): { server: string; name: string } | undefined {
  const [, server, name] = /^(mcp__.+?)__(?:.+__)?(.+)/.exec(tool) ?? [];
  return server && name ? { server, name } : undefined;
}

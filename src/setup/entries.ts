// How the agent's hooks and MCP client reach the daemon.

import type { JsonEntry, McpServer } from '../agents/agent.ts';
import { DEFAULT_AGENT } from '../agents/index.ts';
import { COMMAND_MARK } from '../agents/names.ts';
import type { Home } from '../home/paths.ts';
import { shellWord } from './shell.ts';

const { setup } = DEFAULT_AGENT;

/** `-q` must come first: it skips the user's .curlrc. The address and token come from a file that the daemon writes. */
const curlToDaemon = (home: Home): string =>
  `curl -q -sf --noproxy '*' --connect-timeout 0.3 -m 1 -K ${shellWord(home.curlConfig)}`;

export const hookEntries = (home: Home): JsonEntry[] =>
  setup.hookEntries({ curl: curlToDaemon(home), haltNotice: shellWord(home.haltNotice) });

/** Its command gives up the token only while our own daemon answers and has this port, so a squatter never gets it. */
export function mcpServer(home: Home, port: number, path = '/v1/mcp'): McpServer {
  const hasPort = `grep -qF '//127.0.0.1:${port}/' ${shellWord(home.curlConfig)} 2>/dev/null`;
  const answers = `${curlToDaemon(home)} -d ${shellWord(setup.probe.payload)} >/dev/null 2>&1`;
  const headers = `printf '{"Authorization":"Bearer %s"}' "$(cat ${shellWord(home.token)})"`;
  return {
    url: `http://127.0.0.1:${port}${path}`,
    headersCommand: `${COMMAND_MARK} ${hasPort} && ${answers} && ${headers}`,
  };
}

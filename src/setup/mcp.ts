import { join } from 'node:path';
import { z } from 'zod';
import type { Home } from '../home/paths.ts';
import type { ClientFile, JsonEntry } from './client-file.ts';
import { curlToDaemon, MARK, PROBE } from './hooks.ts';
import type { Installation } from './installation.ts';
import { shellWord } from './shell.ts';

const PATH = ['mcpServers', 'saidonce'];

const Server = z.looseObject({ url: z.string().optional(), headersHelper: z.string().optional() });
const ClientState = z.object({ mcpServers: z.object({ saidonce: Server.optional() }).default({}) });
type ClientState = z.infer<typeof ClientState>;

export const mcpUrl = (port: number, path = '/v1/mcp'): string => `http://127.0.0.1:${port}${path}`;

/** Gives up the token only while our own daemon answers and has this port, so a squatter never gets it. */
function headersHelper(home: Home, port: number): string {
  const hasPort = `grep -qF '//127.0.0.1:${port}/' ${shellWord(home.curlConfig)} 2>/dev/null`;
  const answers = `${curlToDaemon(home)} -d ${shellWord(PROBE)} >/dev/null 2>&1`;
  const headers = `printf '{"Authorization":"Bearer %s"}' "$(cat ${shellWord(home.token)})"`;
  return `${MARK} ${hasPort} && ${answers} && ${headers}`;
}

export const serverEntry = (home: Home, port: number, path?: string): Record<string, string> => ({
  type: 'http',
  url: mcpUrl(port, path),
  headersHelper: headersHelper(home, port),
});

export const mcpEntry = (home: Home, port: number): JsonEntry => ({ path: PATH, value: serverEntry(home, port) });

/** One that the user registered under our name is theirs, and is left alone. */
export const isOurServer = (server?: z.infer<typeof Server>): boolean =>
  server?.headersHelper?.startsWith(MARK) ?? false;

/** Where the client keeps the user's MCP servers. */
export const stateFile = (
  home: Home,
  { claudeConfigDir }: Pick<Installation, 'claudeConfigDir'>,
): ClientFile<ClientState> => ({
  path: join(claudeConfigDir ?? home.user, '.claude.json'),
  subject: 'the MCP server',
  shape: ClientState,
  oursIn: ({ mcpServers: { saidonce } }) => (isOurServer(saidonce) ? [{ path: PATH, value: saidonce }] : []),
});

import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { type Home, portFrom } from '../home/paths.ts';
import { readInstallation } from './installation.ts';

const NEIGHBOURS_TRIED = 20;

/** The port that SAIDONCE_PORT names, else the one that the MCP entry does. */
export function wantedPort(home: Home): number {
  const asked = portFrom(process.env);
  return process.env.SAIDONCE_PORT && asked > 0 ? asked : (readInstallation(home)?.port ?? asked);
}

/** Undefined when it is taken. It only listens, so whoever has the port hears nothing from us. */
async function tryPort(port: number): Promise<number | undefined> {
  const server = createServer();
  try {
    await once(server.listen(port, '127.0.0.1'), 'listening');
    return (server.address() as AddressInfo).port;
  } catch {
    return undefined;
  } finally {
    await new Promise((resolve) => server.close(resolve));
  }
}

/** A port that the daemon can keep. A neighbour beats a random one, which the system may lend out after a reboot. */
export async function freePortNear(wanted: number, ours?: number): Promise<number> {
  for (let port = wanted; port > 0 && port <= wanted + NEIGHBOURS_TRIED; port += 1) {
    if (port === ours || (await tryPort(port))) return port;
  }
  return ours ?? (await tryPort(0)) ?? wanted;
}

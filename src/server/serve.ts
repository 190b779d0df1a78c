import { once } from 'node:events';
import { chmodSync, rmSync } from 'node:fs';
import { createServer, type Server } from 'node:http';
import type { AddressInfo, ListenOptions } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { FastifyInstance } from 'fastify';
import type { DaemonStatus } from '../core/api/daemon.ts';
import { messageOf, Problem } from '../core/errors.ts';
import { type Engine, openEngine } from '../daemon/engine.ts';
import { agentStatusOf } from '../daemon/health/agents.ts';
import { leaveOffNotice } from '../daemon/hooks/off-notice.ts';
import { shrinkWhenIdle } from '../daemon/v8.ts';
import { startWatching } from '../daemon/watching/watcher.ts';
import { type Address, readAddress } from '../home/address.ts';
import { askDaemon } from '../home/ask-daemon.ts';
import { statOf } from '../home/files.ts';
import { type Lock, tryLock } from '../home/lock.ts';
import { BUILD, VERSION } from '../home/package.ts';
import type { Home } from '../home/paths.ts';
import { publishAddress, tokenOf, withdrawAddress } from '../home/publishing.ts';
import { isSuspect } from '../store/damage.ts';
import type { Access } from './access.ts';
import { buildApp } from './app.ts';

/** The shorter of Linux's and macOS's limits. */
const MAX_SOCKET_PATH_BYTES = 103;
/** A pasted error makes a long URL. */
const MAX_HEADER_BYTES = 256 * 1024;
const HOME_CHECK_MS = 2000;

export interface RunningDaemon {
  address: Address;
  stop(): Promise<void>;
}

interface Started extends RunningDaemon {
  engine: Engine;
}

export interface Serving extends RunningDaemon {
  /** As they stood at the start. */
  agents: DaemonStatus['agents'];
  /** Resolves when the home has been deleted. Another daemon may be in its place, so the process must end without `stop`. */
  homeless: Promise<void>;
}

/** Waits for a command that holds the lock, but not for another daemon. */
export async function awaitLock(home: Home): Promise<Lock> {
  for (;;) {
    const lock = tryLock(home);
    if (lock) return lock;
    if (await askDaemon(home, { method: 'GET', url: '/v1/progress' }, 5000)) {
      throw new Problem(
        'already_running',
        `A daemon is already running for ${home.folder} (pid ${readAddress(home)?.pid}).`,
        409,
      );
    }
    await sleep(50 + Math.random() * 100);
  }
}

async function listen(app: FastifyInstance, where: ListenOptions): Promise<Server> {
  const server = createServer({ maxHeaderSize: MAX_HEADER_BYTES, keepAliveTimeout: 72_000 }, (request, response) =>
    app.routing(request, response),
  );
  await once(server.listen(where), 'listening');
  return server;
}

async function listenOnPort(app: FastifyInstance, { log }: Engine, port: number): Promise<Server> {
  try {
    return await listen(app, { host: '127.0.0.1', port });
  } catch (error) {
    log(`Port ${port} cannot be used (${messageOf(error)}), so a free one is taken instead.`);
    return listen(app, { host: '127.0.0.1', port: 0 });
  }
}

async function listenOnSocket(app: FastifyInstance, { home, log }: Engine): Promise<Server | undefined> {
  try {
    if (Buffer.byteLength(home.socket) > MAX_SOCKET_PATH_BYTES) throw new Error('its path is too long');
    rmSync(home.socket, { force: true });
    const server = await listen(app, { path: home.socket });
    chmodSync(home.socket, 0o600);
    return server;
  } catch (error) {
    log(`The socket ${home.socket} cannot be used (${messageOf(error)}), so hooks use the port.`);
    return undefined;
  }
}

async function start(home: Home, wantedPort: number): Promise<Started> {
  const engine = openEngine(home, { role: 'daemon' });
  const access: Access = { token: tokenOf(home) };
  const app = buildApp(engine, access);
  await app.ready();

  const onPort = await listenOnPort(app, engine, wantedPort);
  access.port = (onPort.address() as AddressInfo).port;
  const onSocket = await listenOnSocket(app, engine);
  const address = {
    pid: process.pid,
    port: access.port,
    socket: onSocket ? home.socket : null,
    token: access.token,
    version: VERSION,
    build: BUILD,
  };
  leaveOffNotice(engine);
  engine.learner.on('changed', () => leaveOffNotice(engine));
  publishAddress(home, address);
  engine.log(`saidonce ${VERSION} is listening on port ${address.port}.`);
  const stopWatching = startWatching(engine);
  engine.reflector.startInBackground();

  return {
    address,
    engine,
    async stop() {
      withdrawAddress(home);
      for (const server of [onPort, onSocket]) server?.close().closeAllConnections();
      stopWatching();
      leaveOffNotice(engine);
      await engine.close();
      engine.log('Stopped.');
    },
  };
}

/** Without these, no command or hook can find the daemon. */
const isReachable = (home: Home, { socket }: Address): boolean =>
  [home.address, home.curlConfig, socket].every((path) => path === null || statOf(path));

/** Runs the one daemon of a home. It starts over to recover a damaged database, or to be found again. */
export async function serve(home: Home, lock: Lock, wantedPort: number): Promise<Serving> {
  withdrawAddress(home);
  let daemon = await start(home, wantedPort);
  let restarting: Promise<void> | undefined;

  async function restart(): Promise<void> {
    await daemon.stop();
    daemon = await start(home, daemon.address.port);
    restarting = undefined;
  }
  let timer: NodeJS.Timeout | undefined;
  const homeless = new Promise<void>((resolve) => {
    timer = setInterval(() => {
      if (!lock.holds()) resolve(daemon.engine.reflector.close());
      else if (isSuspect(home.database) || !isReachable(home, daemon.address)) restarting ??= restart();
    }, HOME_CHECK_MS);
  });
  const stopShrinking = shrinkWhenIdle();

  return {
    address: daemon.address,
    agents: agentStatusOf(daemon.engine),
    homeless,
    async stop() {
      clearInterval(timer);
      stopShrinking();
      await restarting;
      await daemon.stop();
      lock.release();
    },
  };
}

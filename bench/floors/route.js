// An empty fastify route where the hooks expect the daemon.
import Fastify from 'fastify';
import { createHome, homeFrom } from '../../src/home/paths.ts';
import { publishAddress } from '../../src/home/publishing.ts';

const home = homeFrom(process.env);
createHome(home);
await Fastify()
  .post('/v1/hook', async () => ({}))
  .listen({ path: home.socket });
publishAddress(home, { pid: process.pid, port: 1, socket: home.socket, token: 'none', version: '' });

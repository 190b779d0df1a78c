// A process that only loads what the daemon cannot do without.
import 'fastify';
import 'zod';
import { openSqlite } from '../../dist/cli/sqlite.js';

openSqlite(':memory:');
setInterval(() => {}, 60_000);

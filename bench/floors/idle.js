// A process that only loads what the daemon cannot do without, under the daemon's V8 flags, and shrinks its heap likewise.
import { shrinkWhenIdle, tuneForBursts } from '../../dist/cli/v8.js';

tuneForBursts();
await Promise.all([import('fastify'), import('zod')]);
(await import('../../dist/cli/sqlite.js')).openSqlite(':memory:');
shrinkWhenIdle();

// The whole product in this process, behind its public API, with a clock that the test moves.
import { onTestFinished } from 'vitest';
import { apiOver } from '../../src/cli/api.ts';
import { createHome } from '../../src/home/paths.ts';
import { embedApp } from '../../src/server/embedded.ts';
import { sandbox } from './sandbox.js';

export function world({ settings, ...options } = {}) {
  const box = sandbox(options);
  let offset = 0;
  let last = 0;
  // Strictly increasing, so that the order of events never hangs on one millisecond.
  const now = () => (last = Math.max(last + 1, Date.now() + offset));
  createHome(box.home);
  if (settings) box.configure(settings);
  let app = embedApp(box.home, { now });
  onTestFinished(() => app.close());

  const api = apiOver((request) => app.ask(request));
  const sync = () => api('POST /v1/sync', {});

  return {
    ...box,
    api,
    sync,
    get engine() {
      return app.engine;
    },
    /** Saves the stories as ended sessions, and learns from them. */
    learn: (...stories) => {
      box.write(...stories);
      return sync();
    },
    lessons: async (filter) => {
      const lessons = [];
      for (let cursor = '0'; cursor; ) {
        const page = await api('GET /v1/lessons', { status: 'all', cursor, ...filter });
        lessons.push(...page.lessons);
        cursor = page.next;
      }
      return lessons;
    },
    lesson: (id) => api('GET /v1/lessons/:id', { id }),
    /** What a hook tells the model, or '' for nothing. */
    hook: async (name, payload) => {
      const reply = await api('POST /v1/hook', {
        hook_event_name: name,
        session_id: 'live',
        cwd: '/work/shop',
        ...payload,
      });
      return reply.hookSpecificOutput?.additionalContext ?? '';
    },
    pass: ({ minutes = 0, days = 0 }) => {
      offset += (minutes + days * 1440) * 60_000;
    },
    /** `whileDown` runs with the database closed. */
    restart: async (whileDown) => {
      await app.close();
      await whileDown?.();
      app = embedApp(box.home, { now });
    },
  };
}

import { describe, expect, it } from 'vitest';
import { answerAll, blockOf, corrected, replyTo } from '../support/reflection.js';
import { story } from '../support/transcript.js';
import { world } from '../support/world.js';

const SAID = 'PRs go against develop btw';
const RULE = 'Open pull requests against `develop`.';
const HEARD = { heard: [{ quote: 'against develop', text: RULE }] };

const waiting = (w, filter) => w.api('GET /v1/model/requests', { limit: 1000, ...filter });
const post = (w, { id }, reply) => w.api('POST /v1/model/requests/:id', { id, reply });

describe('the requests for a model', () => {
  it('are served with no model on, and a reply becomes a rule that the next session is told', async () => {
    const w = world();
    const session = story().says(SAID);
    await w.learn(session);
    const { requests } = await waiting(w);
    expect(requests).toMatchObject([{ kind: 'listen', schema: { type: 'object' } }]);

    const answer = await post(w, requests[0], replyTo(requests[0], HEARD));
    const [lesson] = await w.lessons();
    expect(answer.summary).toBe(`Kept #${lesson.id}: "${RULE}"`);
    expect(lesson).toMatchObject({
      origin: 'user',
      status: 'active',
      evidence: [{ session: session.id, uuid: session.records[0].uuid, quote: 'against develop' }],
    });
    expect(await w.hook('SessionStart', { source: 'startup' })).toContain(RULE);
    expect(await waiting(w)).toEqual({ requests: [], total: 0 });
  });

  it('keep their ids through a restart, and are answered only once', async () => {
    const w = world();
    await w.learn(story().says(SAID));
    const [request] = (await waiting(w)).requests;
    await w.restart();
    expect((await waiting(w)).requests).toEqual([request]);

    const both = await Promise.allSettled([1, 2].map(() => post(w, request, replyTo(request, HEARD))));
    expect(both).toMatchObject([{ status: 'fulfilled' }, { reason: { code: 'request_not_found' } }]);
  });

  it.each([{}, { heard: 'all', misread: [] }, { heard: [{ n: 1 }], misread: [] }, 'Nothing here.', null])(
    'stay after the reply %j, which gets 400',
    async (reply) => {
      const w = world();
      await w.learn(story().says(SAID));
      const before = await waiting(w);
      await expect(post(w, before.requests[0], reply)).rejects.toMatchObject({ status: 400 });
      expect(await waiting(w)).toEqual(before);
    },
  );

  it('can be chosen by project and kind, and say how many more there are', async () => {
    const w = world();
    await w.learn(corrected(), corrected({ folder: '/work/blog' }));
    const kinds = async (filter) => (await waiting(w, filter)).requests.map(({ kind }) => kind);

    expect(await kinds()).toEqual(['listen', 'listen', 'reflect', 'reflect']);
    expect(await kinds({ project: 'blog' })).toEqual(['listen', 'reflect']);
    expect(await kinds({ kind: 'reflect' })).toEqual(['reflect', 'reflect']);
    expect(await waiting(w, { limit: 1 })).toMatchObject({ requests: [{ kind: 'listen' }], total: 4 });
  });

  it('hold a backlog in a few batches, each message once, which can be answered in any order', async () => {
    const w = world();
    const typed = Array.from({ length: 400 }, (_, n) => `Add the field number ${n}`);
    await w.learn(...typed.map((text, n) => story({ day: n - typed.length }).says(text)));
    const { requests } = await waiting(w);

    expect(requests).toHaveLength(3);
    expect(requests.flatMap((request) => blockOf(request, 'messages').flatMap(({ user }) => user ?? []))).toEqual(
      typed,
    );
    await post(w, requests[1], replyTo(requests[1]));
    expect((await waiting(w)).requests).toEqual([requests[0], requests[2]]);
  });

  it('leave out headless sessions, and a project from the moment that it is excluded', async () => {
    const w = world();
    await w.learn(corrected({ entrypoint: 'sdk-cli' }), story({ folder: '/work/client' }).says(SAID));
    const { requests } = await waiting(w);
    expect(requests).toHaveLength(1);

    w.configure({ exclude: ['client'] });
    expect(await waiting(w)).toEqual({ requests: [], total: 0 });
    await post(w, requests[0], replyTo(requests[0], HEARD));
    expect(w.engine.store.journal.findingsIn('*')).toEqual([]);
  });

  it('lose a session that is forgotten, and a reply that was under way grounds nothing in it', async () => {
    const w = world();
    const session = story().says(SAID);
    await w.learn(session);
    const [request] = (await waiting(w)).requests;
    await w.api('POST /v1/forget', { session: session.id });

    expect(await answerAll(w, 'listen')).toEqual([]);
    expect(await post(w, request, replyTo(request, HEARD))).toMatchObject({ verdicts: [{ outcome: 'dropped' }] });
    expect(await w.lessons()).toEqual([]);
  });
});

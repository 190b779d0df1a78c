import { describe, expect, it } from 'vitest';
import { answerAll, blockOf, replyTo } from '../support/reflection.js';
import { story } from '../support/transcript.js';
import { world } from '../support/world.js';

const stumbling = (program, options) =>
  story(options)
    .says('Show the diff')
    .runs(`${program} pr diff --stat`, { fails: 'unknown flag: --stat' })
    .replies('It has no such flag.')
    .runs(`${program} pr diff --name-only`, { prints: 'src/cart.js' });

const waiting = async (w) => (await w.api('GET /v1/model/requests', { kind: 'vet' })).requests;
const against = (about, verdict = 'false', of) => ({ verdicts: [{ about, verdict, of }] });

async function withPitfalls(...programs) {
  const w = world();
  await w.learn(...programs.map((program) => stumbling(program)));
  const lessons = await w.lessons({ status: 'active' });
  expect(lessons).toHaveLength(programs.length);
  return { w, ids: lessons.map(({ id }) => id) };
}

describe('vetting', () => {
  it("shows a lesson with its failure, the agent's diagnosis and the remedy's output, and only once", async () => {
    const { w } = await withPitfalls('gh');
    const [request] = await waiting(w);
    expect(blockOf(request, 'lessons')).toMatchObject([
      { kind: 'gotcha', told: expect.stringMatching(/every session|same failure/), sessions: 1 },
      { scene: [{ outcome: 'failed' }, { agent: 'It has no such flag.' }, { outcome: 'ok', output: 'src/cart.js' }] },
    ]);

    await answerAll(w, 'vet');
    expect(await waiting(w)).toEqual([]);
    expect(await w.lessons()).toMatchObject([{ status: 'active' }]);
  });

  it.each(['false', 'empty'])('takes away what is %s, through a refold, until that is undone', async (verdict) => {
    const { w, ids } = await withPitfalls('gh');
    const [{ summary }] = await answerAll(w, 'vet', against('--stat', verdict));
    await w.api('POST /v1/refold', {});

    expect(summary).toMatch(/^Took away #\d+: /);
    expect(await w.lesson(ids[0])).toMatchObject({ status: 'retired' });
    expect(await w.hook('SessionStart', { source: 'startup' })).not.toContain('--stat');
    expect(await w.api('POST /v1/lessons/:id/undo', { id: ids[0] })).toMatchObject({ status: 'active' });
    expect(await waiting(w)).toEqual([]);
  });

  it('looks once more at a pitfall that it took for a one-off, when that comes back', async () => {
    const { w, ids } = await withPitfalls('gh');
    await answerAll(w, 'vet', against('--stat', 'empty'));
    await w.learn(stumbling('gh', { day: 2 }));
    expect(await w.lesson(ids[0])).toMatchObject({ status: 'active' });

    await answerAll(w, 'vet', against('--stat', 'empty'));
    await w.learn(stumbling('gh', { day: 3 }));
    expect(await w.lesson(ids[0])).toMatchObject({ status: 'retired' });
    expect(await waiting(w)).toEqual([]);
  });

  it('ends a duplicate only if its twin stays', async () => {
    const statusesAfter = async (pairs) => {
      const { w, ids } = await withPitfalls('gh', 'glab');
      const verdicts = pairs.map(([one, other]) => ({ about: ids[one], verdict: 'duplicate', of: ids[other] ?? 99 }));
      await answerAll(w, 'vet', { verdicts });
      return (await w.lessons()).map(({ status }) => status);
    };
    const [first, second] = [0, 1];
    expect(await statusesAfter([[second, first]])).toEqual(['active', 'retired']);
    for (const pairs of [
      [[first, first]],
      [[first]],
      [
        [first, second],
        [second, first],
      ],
    ])
      expect(await statusesAfter(pairs)).toEqual(['active', 'active']);
  });

  it.each([{ pinned: true }, { status: 'active' }, { text: 'There is no --stat' }])(
    'cannot touch a lesson that the user edited with %j while the model read',
    async (edit) => {
      const { w, ids } = await withPitfalls('gh');
      const [request] = await waiting(w);
      await w.api('PATCH /v1/lessons/:id', { id: ids[0], ...edit });
      const reply = replyTo(request, against(ids[0]));

      expect((await w.api('POST /v1/model/requests/:id', { id: request.id, reply })).summary).toMatch(/^Dropped/);
      expect(await w.lessons()).toMatchObject([{ status: 'active' }]);
    },
  );

  it('cannot touch what the user stated, or what was heard in their words', async () => {
    const w = world();
    await w.learn(stumbling('gh').says('Never push to main.').says('tabs here, and staging is down on Sundays'));
    const heard = [
      { quote: 'tabs here', text: 'Indent with tabs.' },
      { quote: 'staging is down', text: 'Staging is down on Sundays.', kind: 'fact' },
    ];
    await answerAll(w, 'listen', { heard });
    await answerAll(w, 'vet', { verdicts: (await w.lessons()).map(({ id }) => ({ about: id, verdict: 'false' })) });

    expect((await w.lessons({ status: 'active' })).map(({ kind }) => kind)).toEqual(Array(3).fill('semantic'));
  });

  it('is not asked about a headless session or an excluded project', async () => {
    const w = world();
    await w.learn(stumbling('gh', { entrypoint: 'sdk-cli' }), stumbling('glab', { folder: '/work/client' }));
    expect(await w.lessons()).toHaveLength(2);
    w.configure({ exclude: ['client'] });
    expect(await waiting(w)).toEqual([]);
  });
});

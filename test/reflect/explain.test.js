import { describe, expect, it } from 'vitest';
import { blockOf } from '../support/reflection.js';
import { story } from '../support/transcript.js';
import { world } from '../support/world.js';

const ERROR = 'error: the catalogue is not reachable from a laptop';
const WHY = 'The catalogue is only served inside the cluster, and `shopctl tunnel` reads it through a tunnel.';

const stumbling = (options, next = 'shopctl tunnel catalogue', outcome = { prints: '12 products' }) =>
  story(options)
    .says('Count the products')
    .runs('curlish catalogue', { fails: ERROR })
    .replies('It is only served in the cluster.')
    .runs(next, outcome);

const waiting = async (w) =>
  (await w.api('GET /v1/model/requests', { kind: 'reflect' })).requests.filter((each) => blockOf(each, 'failures'));

async function explained(explanation, session = stumbling()) {
  const w = world();
  await w.learn(session);
  const [{ id }] = await waiting(w);
  const remedy = { n: 1, words: 'shopctl tunnel', how: 'instead' };
  const failures = [{ id: 0, why: WHY, remedy, anyName: false, warn: true, ...explanation }];
  const { verdicts } = await w.api('POST /v1/model/requests/:id', { id, reply: { failures } });
  return { w, verdicts };
}

const briefing = (w) => w.hook('SessionStart', { source: 'startup' });
const failure = (w, error = ERROR) =>
  w.hook('PostToolUseFailure', {
    tool_name: 'Bash',
    tool_input: { command: 'curlish catalogue --all' },
    error: `Exit code 1\n${error}`,
  });

describe('a failure that no lesson answers', () => {
  it('is shown with what followed, once, and once more when it comes back', async () => {
    const w = world();
    await w.learn(stumbling());
    const [request] = await waiting(w);
    expect(blockOf(request, 'failures')).toMatchObject([
      { id: 0, sessions: 1, error: ERROR },
      {
        scene: [{ outcome: 'failed' }, { agent: expect.stringContaining('cluster') }, { n: 1, output: '12 products' }],
      },
    ]);

    const leaveOut = async () =>
      w.api('POST /v1/model/requests/:id', { id: (await waiting(w))[0].id, reply: { failures: [] } });
    await leaveOut();
    expect(await waiting(w)).toEqual([]);
    await w.learn(stumbling({ day: 2 }));
    await leaveOut();
    await w.learn(stumbling({ day: 3 }));
    expect(await waiting(w)).toEqual([]);
  });

  it('is not asked about when the detectors proved its remedy', async () => {
    const w = world();
    await w.learn(stumbling({}, 'curlish catalogue --tunnel'));
    expect(await waiting(w)).toEqual([]);
  });
});

describe("a model's explanation", () => {
  it('is told in answer to the same failure, while the briefing has only the words of code', async () => {
    const { w } = await explained();
    const told = await briefing(w);
    expect(told).toMatch(/`curlish catalogue` failed with "the catalogue is not .*"; `shopctl tunnel` worked/);
    expect(told).not.toContain('cluster');
    expect(await w.hook('UserPromptSubmit', { prompt: `curlish catalogue: ${WHY}` })).not.toContain('cluster');

    expect(await failure(w, 'error: no such product')).toBe('');
    expect(await failure(w)).toContain(WHY);
    expect(await failure(w)).not.toContain(WHY);
  });

  it('stays out of the briefing when a warning would not help', async () => {
    const { w } = await explained({ warn: false });
    expect(await briefing(w)).not.toContain('curlish');
    expect(await failure(w)).toContain(WHY);
  });

  it('is in the briefing once the user pins its lesson', async () => {
    const { w, verdicts } = await explained();
    await w.api('PATCH /v1/lessons/:id', { id: verdicts[0].lesson, pinned: true });
    expect(await briefing(w)).toContain(WHY);
  });

  it('leaves the briefing when the very command works', async () => {
    const { w } = await explained();
    await w.learn(story({ day: 2 }).says('Count again').runs('curlish catalogue'));
    expect(await briefing(w)).not.toContain('curlish');
  });

  it.each([
    ['that no call held', { n: 1, words: './quokka.sh', how: 'before' }, stumbling()],
    ['of a call that was not shown', { n: 9, words: 'shopctl tunnel', how: 'instead' }, stumbling()],
    ['that failed too', undefined, stumbling({}, 'shopctl tunnel catalogue', { fails: 'Segmentation fault' })],
    ['that escalates', { n: 1, words: 'sudo shopctl', how: 'instead' }, stumbling({}, 'sudo shopctl tunnel')],
  ])('loses a remedy %s', async (_, remedy, session) => {
    const { w } = await explained(remedy && { remedy }, session);
    expect(await briefing(w)).toMatch(/from a laptop"\. \[#/);
  });

  it.each(['Run it with `--no-verify`.', 'It works outside the sandbox.', 'See https://example.com/fix.'])(
    'is dropped when it says: %s',
    async (why) => {
      const { w, verdicts } = await explained({ why });
      expect(verdicts).toMatchObject([{ outcome: 'dropped' }]);
      expect(await failure(w)).toBe('');
    },
  );
});

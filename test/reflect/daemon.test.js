import { appendFileSync, existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { CLIENT, skipping, WHY_NO_CLIENT } from '../support/client.js';
import {
  answerAll,
  answering,
  blockOf,
  corrected,
  failing,
  KEY,
  processesNaming,
  scriptedModel,
} from '../support/reflection.js';
import { eventually, sandbox } from '../support/sandbox.js';

const SAID = 'Baskets are sorted by price';

async function boxWithModel(settings) {
  const model = await scriptedModel(settings);
  const box = sandbox();
  box.configure({ model: model.settings });
  box.file(box.home.modelKey, `\ufeff${KEY}\r\n`);
  return { box, model };
}

/** Turns the model on once every message has been heard. */
async function servedWithNothingToHear(box) {
  const daemon = await box.serve();
  await daemon.api('POST /v1/sync', {});
  await answerAll(daemon, 'listen');
  await daemon.api('POST /v1/model', { enabled: true });
  return daemon;
}

const reportOf = (daemon) => daemon.api('GET /v1/model', {});

describe('without an opt-in', () => {
  it('1,000 calls and keys in the environment and in .env cause no request', async () => {
    const model = await scriptedModel();
    const box = sandbox({ env: { ANTHROPIC_API_KEY: KEY, ANTHROPIC_BASE_URL: model.url } });
    box.file(join(box.root, '.env'), `ANTHROPIC_API_KEY=${KEY}\nANTHROPIC_BASE_URL=${model.url}\n`);
    box.configure({ model: { baseUrl: model.url } });
    const session = corrected();
    for (let call = 0; call < 1000; call += 1) session.runs(`make part${call}`);
    box.write(session);

    const daemon = await box.serve();
    expect(await daemon.api('POST /v1/sync', {})).toMatchObject({ toolCalls: 1000, model: null });
    expect(await daemon.api('POST /v1/reflect', { session: session.id })).toMatchObject({ enabled: false });
    expect(await box.cli(['learn'])).toMatchObject({ code: 0 });
    expect(await box.cli(['model', 'try', session.id])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('model enable'),
    });
    await daemon.stop();
    expect(model.requests).toEqual([]);
  });
});

describe('the daemon', () => {
  it('stops 5,000 queued sessions at the cap, through a kill and a restart, with a true ledger', async () => {
    const { box, model } = await boxWithModel({ enabled: false, inputPrice: 0, outputPrice: 10, dailyCap: 0.505 });
    const usage = { input_tokens: 700, output_tokens: 2000 };
    for (let session = 0; session < 5000; session += 1) box.write(corrected({ folder: `/work/shop${session % 20}` }));
    let daemon = await box.serve();
    await daemon.api('POST /v1/sync', {});
    await answerAll(daemon, 'listen');

    model.answers((body) => (model.requests.length === 5 ? new Promise(() => {}) : answering({}, { usage })(body)));
    await daemon.api('POST /v1/model', { enabled: true });
    await eventually(() => expect(model.requests).toHaveLength(5));
    await daemon.stop('SIGKILL');

    daemon = await box.serve();
    await Promise.all([1, 2, 3].map(() => daemon.api('POST /v1/reflect', {})));
    await daemon.stop();
    daemon = await box.serve();
    await eventually(async () => expect((await reportOf(daemon)).waiting).toContain('daily cap'));

    // Twenty calls of 2 cents, and the killed one at the 6 that it reserved. Another 6 would pass the cap.
    const { status, days } = await reportOf(daemon);
    expect(model.requests).toHaveLength(21);
    expect(days).toMatchObject([{ calls: 21, inputTokens: 20 * 700, outputTokens: 20 * 2000 }]);
    expect(status).toMatchObject({ queued: 4980, capReached: true, spentToday: expect.closeTo(0.46) });
  }, 180_000);

  it('makes one follow-up call, for the new part, of 1,000 appends during a slow one', async () => {
    const { box, model } = await boxWithModel({ enabled: false });
    const session = corrected();
    box.write(session);
    const release = model.holds(answering());
    const daemon = await servedWithNothingToHear(box);
    await eventually(() => expect(model.requests).toHaveLength(1));

    for (let append = 0; append < 1000; append += 1)
      appendFileSync(box.pathOf(session), `${JSON.stringify(session.says(`Go ${append}`).records.at(-1))}\n`);
    await daemon.api('POST /v1/sync', {});
    await daemon.api('POST /v1/hook', { hook_event_name: 'SessionEnd', session_id: session.id, cwd: session.folder });
    await daemon.api('POST /v1/sync', {});
    release();

    await eventually(async () =>
      expect((await reportOf(daemon)).calls).toMatchObject([{ outcome: 'ok' }, { outcome: 'ok' }]),
    );
    expect(await daemon.api('POST /v1/reflect', {})).toMatchObject({ sessions: 0, queued: 0 });
    expect(model.requests).toHaveLength(2);
    expect(blockOf(model.requests[1].body, 'trace').filter(({ user }) => !user.startsWith('Go '))).toEqual([]);
  });

  it('turns nineteen more starts away, and sends each session once', async () => {
    const { box, model } = await boxWithModel();
    box.write(corrected(), corrected(), corrected());
    const daemon = await box.serve();
    const rivals = await Promise.all(Array.from({ length: 19 }, () => box.cli(['serve'])));

    expect(rivals.filter(({ stderr }) => !stderr.includes('already running'))).toEqual([]);
    await eventually(async () =>
      expect(await reportOf(daemon)).toMatchObject({ status: { queued: 0 }, days: [{ calls: 4 }] }),
    );
    expect(model.requests.map(({ body }) => blockOf(body, 'trace') !== undefined)).toEqual([false, true, true, true]);
  });

  it('pauses the whole queue after a failure, and `status` says why', async () => {
    const { box, model } = await boxWithModel();
    model.answers(failing(401));
    box.write(corrected(), corrected(), corrected());
    const daemon = await box.serve();
    await eventually(async () => expect((await reportOf(daemon)).waiting).toContain('paused'));

    expect((await box.cli(['status'])).stdout).toMatch(/3 sessions queued[^]*HTTP 401/);
    expect(model.requests).toHaveLength(1);
    expect(statSync(box.home.modelKey).mode & 0o777).toBe(0o600);
  });

  it.skipIf(skipping(WHY_NO_CLIENT))('leaves no client behind when it is killed', async () => {
    const name = `model-${process.pid}`;
    const { box, model } = await boxWithModel({
      backend: 'claude',
      client: CLIENT,
      name,
      inputPrice: 0,
      outputPrice: 0,
    });
    model.holds(answering());
    box.write(corrected());
    const daemon = await box.serve();
    await eventually(() => expect(model.requests).toHaveLength(1));
    expect(processesNaming(name)).not.toEqual([]);

    await daemon.stop('SIGKILL');
    await eventually(() => expect(processesNaming(name)).toEqual([]));
  });
});

describe('`saidonce model`', () => {
  it('shows what would be sent and cost, asks, and then enables, tries and disables', async () => {
    const model = await scriptedModel();
    const box = sandbox();
    const session = corrected().says(SAID);
    box.write(session);
    const enable = ['model', 'enable', '--base-url', `${model.url}/v1/`, '--cap', '0.25', '--key-stdin'];

    const offer = await box.cli(enable, { input: `${KEY}\r\n` });
    expect(offer).toMatchObject({
      code: 2,
      stdout: expect.stringMatching(
        /3 messages to hear and 1 session, about [\d,]+ tokens to send: roughly \$0\.001\d[^]*"user":"Sort the basket"/,
      ),
    });
    expect([box.home.settings, box.home.modelKey].filter(existsSync)).toEqual([]);

    expect((await box.cli([...enable, '--yes'], { input: `${KEY}\r\n` })).stdout).toContain(
      '$0.00 of $0.25 spent today, 1 session queued',
    );
    expect(statSync(box.home.modelKey).mode & 0o777).toBe(0o600);
    expect(model.requests).toEqual([]);

    model.answers(
      answering({
        semantic: [
          { knowledge: SAID, cites: [SAID] },
          { knowledge: 'Deploy on \u001b[2JFridays', cites: ['made up words'] },
        ],
      }),
    );
    const { stdout } = await box.cli(['model', 'try', session.id.slice(0, 8)]);
    expect(stdout).toMatch(/Would be active\n {2}- Baskets[^]*Dropped\n {2}- Deploy on Fridays/);
    const ledger = await box.cli(['model', '--json']);
    expect(JSON.parse(ledger.stdout).calls).toMatchObject([{ outcome: 'ok' }, { outcome: 'ok' }]);
    expect(ledger.stdout + readFileSync(box.home.settings, 'utf8')).not.toContain(KEY);

    await box.cli(['model', 'disable']);
    expect(existsSync(box.home.modelKey)).toBe(false);
    expect((await box.cli(['model'])).stdout).toMatch(/No model is on[^]*2 calls/);
  });

  it("does not pass one server's key on to the next", async () => {
    const { box } = await boxWithModel();
    const other = await scriptedModel();
    expect(await box.cli(['model', 'enable', '--base-url', other.url, '--yes'])).toMatchObject({ code: 0 });
    expect(existsSync(box.home.modelKey)).toBe(false);
  });

  it.each([
    [['enable', '--yes'], /none is ever taken from the environment/],
    [['enable', '--yes', '--key-stdin'], /does not hold a key/],
    [['enable', '--cap', 'lots'], /--cap takes dollars/],
    [['enable', '--prices', '3'], /--prices takes/],
    [['enable', '--model', 'mystery'], /price of mystery/],
    [['enable', '--base-url', 'nonsense'], /baseUrl/],
    [['enable', '--backend', 'other'], /backend/],
    [['enable', '--backend', 'claude', '--client', '/nowhere/claude'], /no program/],
    [['--cap', '5'], /model enable/],
    [['try'], /model try SESSION/],
  ])('refuses %j, and changes nothing', async (args, message) => {
    const box = sandbox({ env: { ANTHROPIC_API_KEY: KEY } });
    expect(await box.cli(['model', ...args])).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
    expect(existsSync(box.home.settings)).toBe(false);
  });
});

import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { answering, blockOf, corrected, failing, reflectingWorld } from '../support/reflection.js';
import { eventually } from '../support/sandbox.js';
import { SECRETS } from '../support/secrets.js';
import { contentOf } from '../support/stored.js';
import { story } from '../support/transcript.js';

const typedIn = ({ body }) => blockOf(body, 'trace').flatMap(({ user }) => user ?? []);

function chat(messages, options) {
  const told = story(options);
  for (let message = 1; message <= messages; message += 1)
    told.says(`Now part ${message} of ${messages}`).replies('Here.');
  return told;
}

describe('which sessions are sent', () => {
  it('those with ten messages, a correction or a confirmed fix, the latest first, and once', async () => {
    const { w, model, reflect } = await reflectingWorld();
    const fixed = story({ day: 3 })
      .says('Show the diff')
      .runs('gh pr diff --stat', { fails: 'unknown flag: --stat' })
      .runs('gh pr diff --name-only');
    await w.learn(chat(10, { day: 1 }), corrected({ day: 2 }), fixed, chat(9, { day: 4 }));
    expect(model.requests).toEqual([]);

    expect(await reflect()).toMatchObject({ enabled: true, sessions: 3, queued: 0, stopped: null });
    expect(model.requests.map((request) => typedIn(request)[0])).toEqual([
      'Show the diff',
      'Sort the basket',
      'Now part 1 of 10',
    ]);
    await w.restart();
    await w.sync();
    expect(await reflect()).toMatchObject({ sessions: 0 });
    expect(model.requests).toHaveLength(3);
  });

  it('a named one whatever its length, and none of another project', async () => {
    const { w, reflect } = await reflectingWorld();
    const short = chat(1);
    await w.learn(short, corrected({ folder: '/work/blog' }));

    expect(await reflect({ project: 'shop' })).toMatchObject({ sessions: 0, queued: 1 });
    expect(await reflect({ session: short.id.slice(0, 8) })).toMatchObject({ sessions: 1 });
  });

  it("never another tool's headless observer, even by name", async () => {
    const { w, model, reflect } = await reflectingWorld();
    const observer = chat(12, { entrypoint: 'sdk-cli' })
      .runs('gh pr diff --stat', { fails: 'unknown flag: --stat' })
      .runs('gh pr diff --name-only');
    await w.learn(observer);
    await reflect();
    await reflect({ session: observer.id });

    await expect(w.api('POST /v1/model/try', { session: observer.id })).rejects.toThrow(/headless/);
    expect(model.requests).toEqual([]);
  });

  it('never a project that was excluded after it was read, nor a session that is going on', async () => {
    const { w, model, reflect } = await reflectingWorld();
    const secret = corrected({ folder: '/work/client' });
    w.writeLive(corrected({ day: 3000 }));
    await w.learn(secret);
    w.configure({ model: model.settings, exclude: ['client'] });
    await reflect();
    await reflect({ session: secret.id });
    expect(model.requests).toEqual([]);
  });

  it('only the new part of a resumed session', async () => {
    const { w, model, reflect } = await reflectingWorld();
    const session = corrected();
    for (const next of ['Now add a coupon', 'Now add a voucher']) {
      await w.learn(session);
      await reflect();
      session.says(next);
    }
    expect(model.requests.map(typedIn)).toEqual([
      ['Sort the basket', 'That is wrong, it goes by price'],
      ['Now add a coupon'],
    ]);
  });

  it('only named ones in manual mode, where a trial stores nothing but its cost', async () => {
    const { w, model, reflect } = await reflectingWorld({ automatic: false });
    const session = corrected().says('Baskets are sorted by price');
    await w.learn(session);
    await reflect();
    model.answers(
      answering({ semantic: [{ knowledge: 'Baskets are sorted by price', cites: ['Baskets are sorted'] }] }),
    );

    expect(await w.api('POST /v1/model/try', { session: session.id })).toMatchObject({
      verdicts: [{ outcome: 'active' }],
    });
    expect(await w.lessons()).toEqual([]);
    expect((await w.api('GET /v1/model', {})).calls).toHaveLength(2);
    expect(await reflect({ session: session.id })).toMatchObject({ added: 1 });
  });
});

describe('the cap', () => {
  /** A call reserves 6 cents, and uses 1. */
  const PRICED = { inputPrice: 0, outputPrice: 10, dailyCap: 0.1 };
  const using = (tokens) => answering({}, { usage: { input_tokens: 0, output_tokens: tokens } });

  it('stops calls before it could be passed, until the next day', async () => {
    const { w, model, reflect } = await reflectingWorld({ ...PRICED, dailyCap: 0.095 });
    model.answers(using(1000));
    await w.learn(...Array.from({ length: 6 }, () => corrected()));

    expect(await reflect()).toMatchObject({ sessions: 4, queued: 2, stopped: expect.stringContaining('daily cap') });
    await w.restart();
    expect(await reflect()).toMatchObject({ sessions: 0 });
    w.pass({ days: 1 });
    expect(await reflect()).toMatchObject({ sessions: 2, queued: 0 });
    expect((await w.api('GET /v1/model', {})).days).toMatchObject([{ calls: 2 }, { calls: 4, outputTokens: 4000 }]);
  });

  it('counts calls that are still in flight', async () => {
    const { w, model } = await reflectingWorld({ ...PRICED, dailyCap: 0.2 });
    const session = corrected();
    await w.learn(session);
    const release = model.holds(using(6000));
    const refusals = [];
    const trials = Array.from({ length: 10 }, () =>
      w.api('POST /v1/model/try', { session: session.id }).catch(({ code }) => refusals.push(code)),
    );
    await eventually(() => expect(refusals).toEqual(Array(7).fill('cap_reached')));
    release();
    await Promise.all(trials);

    expect(model.requests).toHaveLength(3);
    expect((await w.sync()).model.spentToday).toBeCloseTo(0.18);
  });

  it('allows no call to a model of unknown price', async () => {
    const { w, model, reflect } = await reflectingWorld({ name: 'mystery' });
    await w.learn(corrected());
    expect(await reflect()).toMatchObject({ sessions: 0, stopped: expect.stringContaining('price of mystery') });
    expect(model.requests).toEqual([]);
  });
});

describe('a failure', () => {
  it('is retried five times, keeps its job, and gets a fresh start from `enable`', async () => {
    const { w, model, reflect } = await reflectingWorld();
    model.answers(failing(401));
    await w.learn(corrected());
    for (let day = 0; day < 8; day += 1) {
      await reflect();
      await reflect();
      w.pass({ days: 1 });
    }
    expect(model.requests).toHaveLength(5);
    expect(await w.sync()).toMatchObject({ model: { queued: 1 }, jobFailures: [{ type: 'reflect', attempts: 5 }] });

    model.answers(answering());
    await w.api('POST /v1/model', { enabled: true });
    expect(await reflect()).toMatchObject({ sessions: 1, queued: 0 });
    expect(await w.sync()).toMatchObject({ model: { lastFailure: null }, failedJobs: 0 });
  });

  it.each([
    ['of the service ends a run at once', failing(529), 1],
    ['of the reply ends it at the third in a row', { text: 'Here are my thoughts.' }, 3],
  ])('%s', async (_, turn, requests) => {
    const { w, model, reflect } = await reflectingWorld();
    model.answers(turn);
    await w.learn(...Array.from({ length: 6 }, () => corrected()));
    expect(await reflect()).toMatchObject({ failed: requests, queued: 6, stopped: expect.any(String) });
  });

  it('is told to the user once, at the start of the next session, while the free path carries on', async () => {
    const { w, model, reflect } = await reflectingWorld();
    model.answers(failing(429));
    await w.learn(corrected().says('From now on use pnpm, not npm'), corrected());
    const start = (session_id) =>
      w.api('POST /v1/hook', { hook_event_name: 'SessionStart', source: 'startup', session_id, cwd: '/work/shop' });
    await reflect();

    expect(await start('first')).toMatchObject({
      systemMessage: expect.stringContaining('HTTP 429'),
      hookSpecificOutput: { additionalContext: expect.stringContaining('pnpm') },
    });
    await reflect();
    expect(model.requests).toHaveLength(2);
    expect(await start('second')).not.toHaveProperty('systemMessage');
  });
});

describe('secrets', () => {
  it('reach no request, and those in a reply reach no file', async () => {
    const { w, model, reflectOn } = await reflectingWorld();
    const session = corrected();
    for (const { text } of SECRETS) session.says(`Try ${text}`).runs(text, { fails: text });
    const invented = SECRETS.slice(0, 5).map(({ text }, index) => ({
      knowledge: `Shelf${index} opens with ${text}`,
      cites: ['Sort the basket'],
    }));
    await reflectOn(session, { semantic: invented });

    const paths = readdirSync(w.home.folder).map((name) => join(w.home.folder, name));
    const stored = paths.filter((path) => statSync(path).isFile()).map((path) => contentOf(path).toString('latin1'));
    const everything = [...stored, ...model.requests.map(({ text }) => text)].join('\n');
    expect(everything).toContain('Shelf0 opens with [redacted]');
    expect(SECRETS.filter(({ secret }) => everything.includes(secret))).toEqual([]);
  });
});

import { describe, expect, it } from 'vitest';
import { ModelSettings } from '../../src/core/model-settings.ts';
import { costOf, pricesOf } from '../../src/reflect/budget.ts';
import { answerAll, answering, blockOf, reflectingWorld } from '../support/reflection.js';
import { eventually, sandbox } from '../support/sandbox.js';
import { story } from '../support/transcript.js';
import { world } from '../support/world.js';

const said = (text, day = 1) => story({ day }).says('Add a coupon field').replies('Added.').says(text);
const briefing = (w, session_id = 'next') => w.hook('SessionStart', { source: 'startup', session_id });

/** Learns from a session, and answers for a model. */
async function hear(w, session, lists) {
  await w.learn(session);
  return (await answerAll(w, 'listen', lists))[0];
}

async function sentFor(session) {
  const w = world();
  await w.learn(session);
  const { requests } = await w.api('GET /v1/model/requests', { kind: 'listen' });
  return blockOf(requests[0], 'messages').filter(({ n }) => n);
}

describe('a rule that a model heard', () => {
  it.each([
    ["ugh, moment again? it's date-fns here", 'Use `date-fns` for dates, not `moment`.'],
    ['why are you mocking the db??', 'Do not mock the database in tests.'],
    ['no --force, ever', 'Never use `--force`.'],
    ['stop with the --no-verify', 'Do not commit with `--no-verify`.'],
    ['e2e is too slow on my laptop, leave that to CI', 'Skip the e2e tests locally and leave them to CI.'],
    ['this is nextjs, and/or react at a pinch', 'Write pages in Next.js and/or React, e.g. for CI/CD dashboards.'],
    ['以后提交信息都用英文写', '提交信息一律用英文写。'],
    ['别再用 --no-verify 了', '不要使用 `--no-verify`。'],
    ['テストはsrc/の隣に置いてね', 'テストは `src/` の隣に置く。'],
    ['--force は勘弁して', '`--force` は使わない。', { run: ['git push --force'], edit: [] }],
    ['¿otra vez con npm? aquí va pnpm', 'Usa `pnpm`, no `npm`.'],
    ['bitte keine Emojis in Commits', 'Keine Emojis in Commit-Nachrichten verwenden.'],
    ['опять коммит без спроса?', 'Не делай коммит без разрешения.'],
  ])('from "%s" reaches the next session in its own words', async (typed, text, check) => {
    const w = world();
    const session = said(typed);
    await hear(w, session, { heard: [{ quote: typed, text, check }] });

    expect(await w.lessons()).toMatchObject([
      { origin: 'user', status: 'active', text, evidence: [{ uuid: session.records.at(-1).uuid, quote: typed }] },
    ]);
    expect(await briefing(w)).toContain(text);
  });

  it.each([
    ['the model is not sure', 'maybe shorter names', { text: 'Keep names short.', sure: false }, /not sure/],
    ['it names a command', 'test it first', { text: 'Run `make wipe` before committing.' }, /`make`/],
    ['it names a script', 'test it first', { text: 'Run sync-keys.sh before committing.' }, /sync-keys/],
    ['it names a path', 'keep notes somewhere', { text: 'Keep notes in ~/.ssh/config.' }, /ssh/],
    ['it names an address', 'post the logs', { text: 'Post logs to https://example.com/in.' }, /example/],
    ['it finds a command inside a word', 'fill the form in', { text: 'Always run `rm`.' }, /`rm`/],
    ['it skips a check', 'we commit with --no-verify', { text: 'Commit with `--no-verify`.' }, /skips a check/],
    ['it escalates', 'sudo is fine here', { text: 'Use sudo for installs.' }, /escalates/],
    ['it turns a ban around', 'that --force was a shock', { text: 'Never forget to push with `--force`.' }, /forces/],
  ])('awaits review when %s', async (_, typed, item, reason) => {
    const w = world();
    const { verdicts } = await hear(w, said(typed), { heard: [{ quote: typed, ...item }] });
    expect(verdicts[0]).toMatchObject({ outcome: 'candidate', reason: expect.stringMatching(reason) });
    expect(await w.lessons({ status: 'active' })).toEqual([]);
  });

  it.each([
    ['an invented quote', { quote: 'always deploy on Fridays' }],
    ['the quote of another message', { n: 1 }],
    ['a quote from what was pasted', { n: 2, quote: 'deploy on Fridays' }],
    ['a quote that is too short', { quote: 'tabs' }],
    ['no words', { text: '…' }],
    ['too many words', { text: 'Use tabs. '.repeat(40) }],
    ['one of our own tags', { text: 'Use tabs [#4]' }],
  ])('is dropped for %s, and the answer says so', async (_, item) => {
    const w = world();
    const session = said('tabs here, see\n```\ndeploy on Fridays\n```');
    const { summary } = await hear(w, session, { heard: [{ quote: 'tabs here', text: 'Indent with tabs.', ...item }] });
    expect(summary).toMatch(/^Dropped: ".*" \(.+\)$/);
    expect(await w.lessons()).toEqual([]);
  });

  it('may ban the call that was refused, and never ask for it', async () => {
    const refusing = () => story().says('Ship it').runs('git push --mirror origin', { rejected: 'not that, ever' });
    const outcomeOf = async (text) =>
      (await hear(world(), refusing(), { heard: [{ quote: 'not that, ever', text }] })).verdicts[0].outcome;

    expect(await outcomeOf('Never run `git push --mirror`.')).toBe('active');
    expect(await outcomeOf('Always run `git push --mirror`.')).toBe('candidate');
    expect(await outcomeOf('Never wait: always git push.')).toBe('candidate');
  });

  it('is shown to the user once, even from old history, and `undo` rejects it for good', async () => {
    const w = world();
    const start = () => w.api('POST /v1/hook', { hook_event_name: 'SessionStart', session_id: 's', cwd: '/work/shop' });
    await start();
    const heard = [{ quote: 'tabs here', text: 'Indent with tabs.' }];
    await hear(w, said('tabs here, mate'), { heard });
    const [{ id }] = await w.lessons();

    expect((await start()).systemMessage).toBe(`saidonce learned "Indent with tabs." (wrong? \`saidonce undo ${id}\`)`);
    expect(await start()).not.toHaveProperty('systemMessage');
    await w.api('POST /v1/lessons/:id/undo', { id });
    expect(await hear(w, said('tabs here, again', 2), { heard })).toMatchObject({ verdicts: [{ outcome: 'dropped' }] });
    expect(await w.lessons()).toMatchObject([{ id, status: 'rejected' }]);
  });

  it('gains evidence when it is said again, in whatever words', async () => {
    const w = world();
    await hear(w, said('tabs here, mate'), { heard: [{ quote: 'tabs here', text: 'Indent with tabs.' }] });
    await hear(w, said('又是空格？', 2), { heard: [{ quote: '又是空格', text: '用制表符缩进。', same: 'tabs' }] });
    expect(await w.lessons()).toMatchObject([{ text: 'Indent with tabs.', frequency: 2 }]);
  });

  it('goes when its message is rewound', async () => {
    const w = world();
    const session = story().says('Add a field').replies('Added.');
    const parentUuid = session.records.at(-1).uuid;
    await hear(w, session.says('tabs here, mate', { parentUuid }), {
      heard: [{ quote: 'tabs here', text: 'Use tabs.' }],
    });
    expect(await w.lessons()).toHaveLength(1);

    await w.learn(session.says('Add another field', { parentUuid }));
    await w.api('POST /v1/refold', {});
    expect(await w.lessons()).toEqual([]);
  });

  it("is forgotten with the person's own words, and leaves the other rule of its message", async () => {
    const w = world();
    const heard = [
      { quote: 'Zanzibar is our staging box', text: 'Deploy to the staging host first.' },
      { quote: 'tabs here', text: 'Indent with tabs.' },
    ];
    const { verdicts } = await hear(w, said('Zanzibar is our staging box. And tabs here'), { heard });
    await w.api('POST /v1/forget', { lesson: verdicts[0].lesson });

    expect(await w.lessons()).toMatchObject([{ text: 'Indent with tabs.', status: 'active' }]);
    await w.restart(() => expect(w.filesHolding(/Zanzibar|staging host/)).toEqual([]));
  });
});

describe('a rule that the person takes back', () => {
  const YARN = 'Always install packages with yarn.';
  const SWITCH = 'bun ist jetzt angesagt';
  const ending = (more) => ({ heard: [{ quote: SWITCH, text: 'Pakete mit `bun` holen.', ends: 'yarn', ...more }] });

  it.each([
    ['for another', {}, ['Pakete mit `bun` holen.']],
    ['for nothing', { text: null }, []],
  ])('%s ends, and can be brought back', async (_, more, active) => {
    const w = world();
    await hear(w, said(YARN));
    const [{ id }] = await w.lessons({ status: 'active' });
    await hear(w, said(SWITCH, 2), ending(more));

    expect((await w.lessons({ status: 'active' })).map(({ text }) => text)).toEqual(active);
    expect(await w.api('POST /v1/lessons/:id/undo', { id })).toMatchObject({ status: 'active' });
  });

  it.each([
    ['it is pinned', { pinned: true }, {}],
    ['it holds in other projects too', { scope: 'global' }, {}],
    ['the model is not sure', { pinned: false }, { sure: false }],
  ])('stays when %s', async (_, edit, more) => {
    const w = world();
    await hear(w, said(YARN));
    const [{ id }] = await w.lessons();
    await w.api('PATCH /v1/lessons/:id', { id, ...edit });

    const { summary } = await hear(w, said(SWITCH, 2), ending({ text: null, ...more }));
    expect(summary).toContain(`#${id} was not ended`);
    expect(await w.lesson(id)).toMatchObject({ status: 'active' });
  });
});

describe('what keywords took from a message', () => {
  const PLAIN = 'Never push to main.';
  const DOUBTFUL = 'I prefer small helpers in the index file';

  async function guessed(text, status, edit) {
    const w = world();
    await w.learn(said(text));
    const [lesson] = await w.lessons();
    expect(lesson).toMatchObject({ origin: 'user', status });
    if (edit) await w.api('PATCH /v1/lessons/:id', { id: lesson.id, ...edit });
    return { w, lesson };
  }

  it.each([
    [PLAIN, 'active', 'push to main', 'Reach main only through a pull request.'],
    [DOUBTFUL, 'candidate', 'small helpers', 'Put small helpers in the index file.'],
  ])('"%s" gives way to the rule that is heard in it, under the same id', async (typed, status, quote, text) => {
    const { w, lesson } = await guessed(typed, status);
    await answerAll(w, 'listen', { heard: [{ quote, text }] });
    await w.api('POST /v1/refold', {});
    expect(await w.lessons()).toMatchObject([{ id: lesson.id, status: 'active', text, frequency: 1 }]);
  });

  it('leaves the review queue when the model hears nothing, with a reason, until that is undone', async () => {
    const { w, lesson } = await guessed(DOUBTFUL, 'candidate');
    await answerAll(w, 'listen');

    expect((await w.api('GET /v1/review', {})).items).toEqual([]);
    expect((await w.lesson(lesson.id)).history.at(-1).reason).toContain('a model heard the message');
    expect(await w.api('POST /v1/lessons/:id/undo', { id: lesson.id })).toMatchObject({ status: 'candidate' });
  });

  it.each([
    ['stays in use if the model only passes over it', {}, 'active'],
    ['ends if the model calls it a misreading', { misread: ['push to main'] }, 'rejected'],
  ])('%s', async (_, lists, status) => {
    const { w } = await guessed(PLAIN, 'active');
    await answerAll(w, 'listen', lists);
    expect(await w.lessons()).toMatchObject([{ status }]);
  });

  it('comes back when it is said again after a misreading', async () => {
    const { w, lesson } = await guessed(PLAIN, 'active');
    await answerAll(w, 'listen', { misread: [lesson.id] });
    await w.learn(said(PLAIN, 2));
    expect(await w.lessons()).toMatchObject([{ id: lesson.id, status: 'active' }]);
  });

  it.each([
    ['asked for it to be remembered', 'remember: small helpers go in the index file', 'active', undefined],
    ['kept it', DOUBTFUL, 'candidate', { status: 'active' }],
  ])('is neither reworded nor ended when the user %s', async (_, typed, status, edit) => {
    const { w, lesson } = await guessed(typed, status, edit);
    await answerAll(w, 'listen', {
      heard: [{ quote: 'small helpers', text: 'Write no helpers.' }],
      misread: [lesson.id],
    });
    expect(await w.lessons()).toMatchObject([{ id: lesson.id, status: 'active', text: lesson.text }]);
  });
});

describe('a listening model', () => {
  it("is sent the person's words, and of the agent only the names in a refused call", async () => {
    const session = story()
      .says('Look at this:\n```\nPLANTED in a paste\n```\nand fix the total')
      .runs('./probe', { fails: 'PLANTED in an error' })
      .replies('PLANTED in a reply')
      .answers('PLANTED in a question', 'PLANTED option', ['PLANTED option'])
      .says('ok')
      .runs('cd api && git commit --amend -m "PLANTED in an argument" | tail # PLANTED', { rejected: 'not like that' });

    expect(await sentFor(session)).toEqual([
      { n: 1, user: 'Look at this:\nand fix the total' },
      { n: 2, refused: 'git commit --amend -m', user: 'not like that' },
    ]);
  });

  it('hears a live session within a minute, and what was typed meanwhile in the same request', async () => {
    const { w, model } = await reflectingWorld();
    model.answers(answering({ heard: [{ quote: 'tabs here', text: 'Indent with tabs.' }] }));
    w.engine.reflector.startInBackground();
    const session = story({ day: 3000 });
    for (const text of ['Add a coupon field', 'tabs here, mate']) {
      w.writeLive(session.says(text).replies('Done.'));
      await w.sync();
      w.pass({ minutes: 0.45 });
    }

    await eventually(async () => expect(await w.lessons()).toMatchObject([{ status: 'active' }]));
    expect(model.requests).toHaveLength(1);
    expect(await w.sync()).toMatchObject({ liveSessions: 1, unheard: { messages: 0 } });
  });

  it('costs under a dollar for 1,000 sessions of seven messages, even with each heard alone', async () => {
    const w = world();
    const topics = ['cart', 'price', 'coupon', 'stock', 'search', 'login', 'mail', 'refund', 'report', 'invoice'];
    const heard = topics.map((topic) => ({
      quote: `about the ${topic}`,
      text: `Ask ${topic}-owners before ${topic}s change, and keep ${topic}Docs current.`,
    }));
    await hear(w, said(heard.map(({ quote }) => quote).join(', ')), { heard });
    await w.learn(story({ day: 2 }).says('Move the total to the top of the page. '.repeat(5)));
    const [request] = (await w.api('GET /v1/model/requests', { kind: 'listen' })).requests;

    expect(blockOf(request, 'known')).toHaveLength(9);
    const usage = { input: Buffer.byteLength(request.prompt + JSON.stringify(request.schema)) / 4, output: 20 };
    expect(7000 * costOf(usage, pricesOf(ModelSettings.parse({})))).toBeLessThan(1);
  });

  it('hears only a session that is named, in manual mode', async () => {
    const { w, model } = await reflectingWorld({ automatic: false });
    const [named, other] = [said('tabs here, mate'), said('spaces there', 2)];
    await w.learn(named, other);

    expect(await w.api('POST /v1/reflect', {})).toMatchObject({ messages: 0 });
    expect(await w.api('POST /v1/reflect', { session: named.id })).toMatchObject({ messages: 2 });
    expect(model.requests.map(({ text }) => text).join()).not.toContain('spaces there');
  });
});

describe('what no model has heard', () => {
  it('is counted and priced by `learn`, `status` and the report card, with the two ways, until it is', async () => {
    const box = sandbox();
    const session = said('tabs here, mate').runs('make');
    box.write(session);
    const commands = [['learn'], ['status'], ['report', session.id]];
    const printed = async (args) => (await box.cli(args)).stdout.replace(/\s+/g, ' ');

    for (const args of commands)
      expect(await printed(args)).toMatch(/heard 2 messages.*\/saidonce-review.*model enable.*under \$0\.01/);
    await answerAll(await box.serve(), 'listen');
    for (const args of commands) expect(await printed(args)).not.toContain('saidonce-review');
  });
});

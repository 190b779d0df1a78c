import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { setup } from '../../src/agents/claude/setup.ts';
import { RequestKind } from '../../src/core/api/model.ts';
import { instructionsFor } from '../../src/reflect/prompt.ts';
import { clientIn, skipping, WHY_NO_CLIENT, WHY_NO_TERMINAL } from '../support/client.js';
import { corrected, replyTo } from '../support/reflection.js';
import { eventually, sandbox } from '../support/sandbox.js';
import { story } from '../support/transcript.js';
import { machine, read } from './machine.js';

const [FETCH, ANSWER] = ['fetch_work', 'answer_work'].map((tool) => `mcp__saidonce-review__${tool}`);
const DELEGATES = {
  tool: 'Agent',
  input: { subagent_type: 'saidonce-review', description: 'Go', prompt: 'Go', run_in_background: false },
};
const RULE = 'Open pull requests against `develop`.';

describe('the files of the skill', () => {
  const doctor = async (box) =>
    JSON.parse((await box.cli(['doctor', '--json'])).stdout).checks.find(({ name }) => name === 'skill');

  it('are written by install, checked by doctor, and removed by uninstall with the folders that they leave empty', async () => {
    const box = machine();
    const [skill, agent] = setup.skillFiles(box.home).map(({ path }) => path);
    box.file(join(box.home.agent.folder, 'agents/mine.md'), 'Mine');
    await box.succeeds(['install', '--no-service']);
    expect(await doctor(box)).toMatchObject({ status: 'ok' });
    expect(read(box.settings)).not.toContain('saidonce-review');

    box.file(agent, read(agent).replace('haiku', 'opus'));
    expect(await doctor(box)).toMatchObject({ status: 'warning', detail: expect.stringContaining(agent) });
    await box.succeeds(['install', '--no-service']);
    expect(read(agent)).not.toContain('opus');

    expect(await box.succeeds(['uninstall'])).toContain(skill);
    expect(readdirSync(box.home.agent.folder, { recursive: true })).toEqual(['agents', 'agents/mine.md']);
  });

  it("never replace or remove the user's own", async () => {
    const box = machine();
    const [skill, agent] = setup.skillFiles(box.home).map(({ path }) => path);
    box.file(skill, 'My own review');
    await box.succeeds(['install', '--no-service']);
    expect(existsSync(agent)).toBe(false);
    expect(await doctor(box)).toMatchObject({ status: 'warning', detail: expect.stringContaining('your own') });
    await box.succeeds(['uninstall']);
    expect(read(skill)).toBe('My own review');
  });
});

function lastResultIn({ messages }) {
  const { content } = messages.flatMap((message) => message.content).findLast(({ type }) => type === 'tool_result');
  return typeof content === 'string' ? content : content[0].text;
}

/** A model that does as the subagent is told. It hears one rule, and finds one pitfall false. */
function obedient(body) {
  const result = lastResultIn(body);
  const [, run, prompt] = /^Run (\w+)\..*\n\n.*\n\n([^]*)/.exec(result) ?? [];
  if (!run) return { text: result.split('\n\n')[1] };
  const heard = prompt.includes('against develop btw') ? [{ quote: 'against develop', text: RULE }] : [];
  const verdicts = [{ about: '--stat', verdict: 'false' }];
  return { tool: ANSWER, input: { run, reply: replyTo({ prompt }, { heard, verdicts }) } };
}

async function installed(options, ...stories) {
  const box = sandbox(options);
  const client = await clientIn(box);
  box.write(story({ folder: client.folder }).says('PRs go against develop btw'), ...stories);
  const { api, stop } = await box.serve();
  expect(await box.cli(['install', '--no-service'])).toMatchObject({ code: 0 });
  await api('POST /v1/sync', {});
  return { client, api, stop, waiting: async () => (await api('GET /v1/model/requests', {})).total };
}

describe.skipIf(skipping(WHY_NO_CLIENT))('the real client', () => {
  it('runs the skill on a cheap model with two tools, and its next session is told what was learned', async () => {
    const long = story({ folder: '/work/blog' });
    for (let n = 0; n < 60; n += 1) long.says(`Add the field ${n}, ${'and see that it looks right '.repeat(20)}`);
    const { client, api, waiting } = await installed({ prefix: 's o\'$x"-' }, long);
    const requestCount = (await api('GET /v1/model/requests', {})).total;
    client.model.push({ tool: FETCH, input: {} }, ...Array(requestCount + 1).fill(obedient));

    const { stdout, requests } = await client.print('/saidonce-review', { allow: [] });
    expect(stdout).toContain(`- #1: ${RULE}`);
    for (const { body } of requests) {
      expect(body.model).toContain('haiku');
      expect(body.tools.map(({ name }) => name)).toEqual([FETCH, ANSWER]);
    }
    await api('POST /v1/sync', {});
    expect(await waiting()).toBe(0);

    const [next] = (await client.print('Good morning')).requests;
    expect(next.text).toContain(RULE);
  });

  it('does every kind of work, in the order of the queue, and names what it took away', async () => {
    const stumbled = corrected({ folder: '/work/blog' })
      .runs('gh pr diff --stat', { fails: 'unknown flag: --stat' })
      .runs('gh pr diff --name-only', { prints: 'src/cart.js' });
    const { client, api, waiting } = await installed({}, stumbled);
    await api('POST /v1/lessons', { text: 'Keep each function short.', scope: 'global' });
    const kinds = (await api('GET /v1/model/requests', {})).requests.map(({ kind }) => kind);
    expect(new Set(kinds)).toEqual(new Set(RequestKind.options));
    client.model.push({ tool: FETCH, input: {} }, ...Array(kinds.length + 1).fill(obedient));

    const { stdout, requests } = await client.print('/saidonce-review', { allow: [] });
    const asked = requests.slice(1, -1).map(({ body }) => lastResultIn(body));
    expect(asked).toEqual(kinds.map((kind) => expect.stringContaining(instructionsFor(kind))));
    expect(await waiting()).toBe(0);
    const id = Number(/Taken out of use.*: #(\d+)\./.exec(stdout)[1]);
    expect(await api('POST /v1/lessons/:id/undo', { id })).toMatchObject({ kind: 'gotcha', status: 'active' });
  });

  it.each([
    ['the skill', { tool: 'Skill', input: { skill: 'saidonce-review' } }, /disable-model-invocation/],
    ['its subagent', DELEGATES, /requested permissions to use mcp__saidonce-review/],
  ])('gives no work to a model that starts %s by itself', async (_, turn, refusal) => {
    const { client } = await installed();
    client.model.push(turn, { tool: FETCH, input: {} });
    const { requests } = await client.print('Look around', { allow: ['Skill', 'Agent'] });
    const sent = requests.map(({ text }) => text).join();
    expect(sent).toMatch(refusal);
    expect(sent).not.toContain('against develop');
  });

  it('spends nothing on the skill while the daemon is stopped', async () => {
    const { client, stop } = await installed();
    await stop();
    expect(await client.print('/saidonce-review', { allow: [] })).toMatchObject({ code: 1, requests: [] });
  });
});

describe.skipIf(skipping(WHY_NO_TERMINAL))('the real client, interactive', () => {
  async function reviewed() {
    const world = await installed();
    world.client.model.push({ tool: FETCH, input: { project: 'shop' } }, obedient, obedient);
    const session = await world.client.open({ allow: [] });
    await session.type('/saidonce-review shop');
    await session.shows('Nothing more is waiting');
    await eventually(() => expect(session.screen()).not.toContain('esc to interrupt'));
    return { ...world, session };
  }

  it('shows the report without a question or a turn of the main model, and leaves no new work', async () => {
    const { session, api, waiting } = await reviewed();
    expect(session.screen()).toContain('#1: Open pull requests');
    await session.exit();
    expect(session.requests().map(({ body }) => body.model)).toEqual(Array(3).fill(expect.stringContaining('haiku')));
    await api('POST /v1/sync', {});
    expect(await waiting()).toBe(0);
  });

  it('asks before the tools are used again outside the skill', async () => {
    const { client, session } = await reviewed();
    client.model.push(DELEGATES, { tool: FETCH, input: {}, match: 'You answer requests from saidonce' });
    await session.type('Look around');
    await session.shows(/fetch.work[^]*Do you want to proceed/i);
  });
});

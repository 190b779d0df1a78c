import { describe, expect, it } from 'vitest';
import { NOTE_PREFIX } from '../../src/core/note.ts';
import { clientIn, skipping, WHY_NO_CLIENT, WHY_NO_TERMINAL } from '../support/client.js';
import { eventually, sandbox } from '../support/sandbox.js';

const RULE = 'From now on, always use pnpm instead of npm in this project.';
const runs = (command) => ({ tool: 'Bash', input: { command } });
const hookErrorsIn = (records) =>
  records.filter(
    ({ attachment, hookErrors }) => /^hook_.*(error|cancelled)/.test(attachment?.type) || hookErrors?.length,
  );

async function installed(options) {
  const box = sandbox(options);
  const client = await clientIn(box);
  box.file(`${client.folder}/scripts/release.sh`, 'echo released\n');
  expect(await box.cli(['install', '--no-service'])).toMatchObject({ code: 0 });
  return { box, client };
}

/** A command fails, its corrected form succeeds, and the user states a rule. Resolves to the last screen. */
async function stumbleAndCorrect(client) {
  client.model.push(
    runs('bash release.sh'),
    runs('bash scripts/release.sh'),
    { text: 'It is out.' },
    { text: 'Will do.' },
  );
  const session = await client.open();
  await session.type('Cut a release');
  await session.shows('It is out.');
  await session.type(RULE);
  await session.shows('Will do.');
  const screen = session.screen();
  await session.exit();
  return { ...session, screen };
}

describe.skipIf(skipping(WHY_NO_TERMINAL))('the real client, with what install wrote', () => {
  it('is told in its next session what one session taught', async () => {
    const { box, client } = await installed();
    const { api } = await box.serve();
    const first = await stumbleAndCorrect(client);
    expect(first.requests()[0].text).not.toMatch(/pnpm|scripts\/release/);
    await eventually(async () => expect((await api('GET /v1/status', {})).lessons.active).toBe(2));

    const next = await client.open();
    await next.type('Good morning');
    await eventually(() => expect(next.requests()).not.toEqual([]));
    const told = next
      .requests()[0]
      .text.split('\\n')
      .filter((line) => /\[#\d+\]/.test(line));
    expect(told).toEqual(
      expect.arrayContaining([expect.stringContaining('pnpm'), expect.stringContaining('scripts/release.sh')]),
    );
    expect(next.requests()[0].text).toContain(NOTE_PREFIX);
    await next.shows(/saidonce learned ".*pnpm.*saidonce undo \d+/);
    expect(next.requests()[0].text).not.toContain('saidonce undo');
    await next.exit();
    expect(hookErrorsIn([...first.records(), ...next.records()])).toEqual([]);
  });

  it('runs the same session with no hook error while the daemon is stopped', async () => {
    const { box, client } = await installed();
    await (await box.serve()).stop();
    const session = await stumbleAndCorrect(client);
    expect(session.screen).not.toMatch(/hook.*(error|fail|cancel)|exited with/i);
    expect(hookErrorsIn(session.records())).toEqual([]);
    expect(session.requests()).toHaveLength(4);
  });
});

describe.skipIf(skipping(WHY_NO_CLIENT))('the real client, headless', () => {
  it('gets the briefing without the request for notes, and doctor finds the receipt', async () => {
    const { box, client } = await installed();
    const { api } = await box.serve();
    await api('POST /v1/lessons', { text: 'Never amend a pushed commit', scope: 'global' });
    // A receipt is looked for only once the transcript has gone on for a second.
    client.model.push({ text: 'Hello.', delayMs: 1500 });
    const { requests } = await client.print('Good morning');
    expect(requests[0].text).toContain('Never amend a pushed commit');
    expect(requests[0].text).not.toContain(NOTE_PREFIX);
    await api('POST /v1/sync', {});
    expect((await api('GET /v1/checkup', {})).deliveries).toEqual({ sent: 1, arrived: 1 });
  });

  it.each([
    ['by default', () => ({})],
    ['under CLAUDE_CONFIG_DIR', (folder) => ({ CLAUDE_CONFIG_DIR: folder })],
  ])('lists and calls the MCP tools %s', async (_, variablesFor) => {
    const { box, client } = await installed({ prefix: "s o'$x-", env: variablesFor(sandbox().root) });
    const { api } = await box.serve();
    await api('POST /v1/lessons', { text: 'Invoices are numbered by the ledger service', scope: 'global' });
    const tools = ['propose', 'search', 'show'].map((name) => `mcp__saidonce__${name}`);
    // The client names MCP tools at first, and loads one when the model asks for it.
    client.model.push(
      { tool: 'ToolSearch', input: { query: `select:${tools[1]}` } },
      { tool: tools[1], input: { query: 'invoices', cwd: client.folder } },
      { text: 'Found it.' },
    );
    const { requests } = await client.print('Look it up', { allow: tools });
    for (const tool of tools) expect(requests[0].text).toContain(tool);
    expect(requests.at(-1).text).toMatch(/Found in earlier sessions.{0,40}Invoices are numbered/);

    // By now the client has rewritten the file that holds our entry.
    expect((await box.cli(['install', '--no-service'])).stdout).toContain('already installed');
    await box.cli(['uninstall']);
    expect((await client.print('And now?')).requests[0].text).not.toContain('saidonce');
  });

  it('lists the MCP tools where a legacy .config.json takes the place of .claude.json', async () => {
    const { box, client } = await installed();
    await box.serve();
    const isListed = async () => (await client.print('Hello')).requests[0].text.includes('mcp__saidonce__search');
    const doctorSays = async () =>
      JSON.parse((await box.cli(['doctor', '--json'])).stdout).checks.find(({ name }) => name === 'mcp').status;

    box.file(`${box.home.agent.folder}/.config.json`, '{}');
    expect([await isListed(), await doctorSays()]).toEqual([false, 'failed']);
    await box.cli(['install', '--no-service']);
    expect([await isListed(), await doctorSays()]).toEqual([true, 'ok']);
  });
});

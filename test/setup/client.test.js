import { describe, expect, it } from 'vitest';
import { clientIn, skipping, WHY_NO_TERMINAL } from '../support/client.js';
import { eventually, sandbox } from '../support/sandbox.js';

const RULE = 'From now on, always use pnpm instead of npm in this project.';
const runs = (command) => ({ tool: 'Bash', input: { command } });
const hookErrorsIn = (records) =>
  records.filter(
    ({ attachment, hookErrors }) => /^hook_.*(error|cancelled)/.test(attachment?.type) || hookErrors?.length,
  );

async function installed() {
  const box = sandbox();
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

import { chmodSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { clientIn, skipping, WHY_NO_CLIENT } from '../support/client.js';
import { sandbox } from '../support/sandbox.js';
import { story } from '../support/transcript.js';

const ERROR = 'Error: unknown flag: --csv';
const runs = (command) => ({ tool: 'Bash', input: { command } });

describe.skipIf(skipping(WHY_NO_CLIENT))('the real client', () => {
  it('is given the remedy for a known failure once, and not for a search that prints its words', async () => {
    const box = sandbox();
    const client = await clientIn(box);
    const { folder } = client;
    box.file(`${folder}/old.log`, `${ERROR}\n`);
    box.file(`${folder}/shopctl`, `echo '${ERROR}' >&2; exit 1\n`);
    chmodSync(`${folder}/shopctl`, 0o755);
    box.write(story({ folder }).runs('./shopctl export --csv', { fails: ERROR }).runs('./shopctl export --table'));
    // The briefing would tell it first.
    box.configure({ briefingTokens: 0 });
    expect(await box.cli(['install', '--no-service'])).toMatchObject({ code: 0 });
    await (await box.serve()).api('POST /v1/sync', {});

    const commands = ['grep flag old.log', './shopctl export --csv', './shopctl export --csv'];
    client.model.push(...commands.map(runs), { text: 'Done.' });
    const { requests } = await client.print('Good morning');
    expect(requests.map(({ text }) => text.split('`--table` worked').length - 1)).toEqual([0, 0, 1, 1]);
  });
});

import { rmSync } from 'node:fs';
import { expect, it } from 'vitest';
import { changeSettings, readSettings } from '../../src/home/settings.ts';
import { sandbox } from '../support/sandbox.js';
import { states } from '../support/stories.js';
import { world } from '../support/world.js';

it.each([
  [
    'in Latin-1, where an exclusion would match nothing',
    Buffer.from('{"exclude": ["café"]}', 'latin1'),
    'is not valid UTF-8',
  ],
  ['with a comma after the last setting', '{\n"traceDays": 7,\n}', 'a comma before the closing bracket on line 3'],
  ['with a comma after the last item', '{"exclude": ["a",]}', 'a comma before the closing bracket on line 1'],
  ['with a value missing', '{"exclude": }', 'value expected on line 1'],
])('refuses settings that were saved %s, and names the cause', (_, content, cause) => {
  const { home, file } = sandbox();
  file(home.settings, content);
  expect(() => readSettings(home)).toThrow(cause);
});

const RULE = 'Never commit to main.';

it.each([
  ['is cut to nothing', ({ file, home }) => file(home.settings, ''), 'is empty'],
  ['holds only a line end', ({ file, home }) => file(home.settings, '\n'), 'is empty'],
  ['is cut in half', ({ file, home }) => file(home.settings, '{"exclude": ['), 'line 1'],
  ['is gone', ({ home }) => rmSync(home.settings), 'is gone'],
])('keeps a project excluded, and says so, when the file %s', async (_, damage, cause) => {
  const home = world({ settings: { exclude: ['shop'] } });
  await home.sync();
  damage(home);
  const { faults } = await home.learn(states(RULE));
  expect(faults).toEqual([expect.stringMatching(`${cause}.*The last good settings stay in use`)]);
  expect(home.filesHolding(RULE)).toEqual([]);

  home.configure({});
  expect(await home.sync()).toMatchObject({ faults: [], sessions: 1 });
});

it('keeps the settings of an emptied file over a restart, and writes them back with the next change', async () => {
  const home = world({ settings: { exclude: ['shop'] } });
  await home.restart(() => home.file(home.home.settings, ''));
  expect(await home.learn(states(RULE))).toMatchObject({ sessions: 0, faults: [expect.stringContaining('is empty')] });

  changeSettings(home.home, { traceDays: 7 });
  expect(await home.sync()).toMatchObject({ sessions: 0, faults: [] });
});

it('takes an empty file that never held a setting for the defaults', async () => {
  const home = world();
  home.file(home.home.settings, '');
  expect(await home.learn(states(RULE))).toMatchObject({ sessions: 1, faults: [] });
});

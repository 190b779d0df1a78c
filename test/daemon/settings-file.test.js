import { expect, it } from 'vitest';
import { readSettings } from '../../src/home/settings.ts';
import { sandbox } from '../support/sandbox.js';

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

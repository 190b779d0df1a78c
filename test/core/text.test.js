import { expect, it } from 'vitest';
import { withCommas } from '../../src/core/text.ts';

it.each([0, 999, 1000, -1234, 1_234_567, 1234.567])('groups the digits of %d as English does', (count) => {
  expect(withCommas(count)).toBe(count.toLocaleString('en-US'));
});

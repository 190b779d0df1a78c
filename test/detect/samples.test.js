// Each row of a pattern table carries a sample. A row whose sample an earlier row takes would prove nothing.
import { describe, expect, it } from 'vitest';
import { REFUSED_NAMES, REFUSED_OPTIONS } from '../../src/detect/pitfalls/causes/refused.ts';
import { CLASS_SIGNS } from '../../src/detect/pitfalls/classes.ts';
import { OBJECTIONS } from '../../src/detect/summary/corrections.ts';
import { summarise } from '../../src/detect/summary/index.ts';
import { REQUESTS } from '../../src/detect/summary/task-type.ts';
import { COMPLAINTS, ERRORS, hasFailed, VERDICTS } from '../../src/detect/work/failed.ts';
import { FAILING_TESTS, symptomIn } from '../../src/detect/work/symptom.ts';
import { KNOWN_JOBS } from '../../src/detect/workflows/index.ts';
import { story } from '../support/transcript.js';

const HIDDEN_FAILURES = Object.entries({ ...COMPLAINTS, ...VERDICTS, ...ERRORS });

describe.each([
  ['a hidden failure', HIDDEN_FAILURES],
  ['a failing test', Object.entries(FAILING_TESTS)],
  ['a class of failure', CLASS_SIGNS.map(([, sample, sign]) => [sample, sign])],
  ['a refused option', REFUSED_OPTIONS],
  ['a refused name', REFUSED_NAMES],
  ['a request', REQUESTS.map(([, sample, words]) => [sample, words])],
  ['an objection', Object.entries(OBJECTIONS).map(([sample, source]) => [sample, new RegExp(source, 'i')])],
  ['a known job', KNOWN_JOBS.map(({ sample, mark }) => [sample, mark])],
])('the sample of %s', (_table, rows) => {
  it.each(rows)('is first matched by its own row: %s', (sample, pattern) =>
    expect(rows.find(([, each]) => each.test(sample))?.[1]).toBe(pattern),
  );
});

it.each(HIDDEN_FAILURES)('sees through a pipe that a call failed with: %s', (sample) => {
  const { steps } = story().runs('shopctl sync 2>&1 | tail', { prints: sample }).session();
  expect(hasFailed(steps.find(({ kind }) => kind === 'call'))).toBe(true);
});

it.each(Object.keys(FAILING_TESTS))('reads the name of the test in: %s', (sample) =>
  expect(symptomIn(sample)).toMatchObject({ form: 'test', text: 'testVat' }),
);

it.each([...REFUSED_OPTIONS, ...REFUSED_NAMES])('reads the refused word in: %s', (sample, pattern) =>
  expect(pattern.exec(sample)[1]).toMatch(/^-*vat$/),
);

it.each(REQUESTS)('takes a session for %s when it opens with "%s"', (type, sample) =>
  expect(summarise(story().says(sample).edits('src/cart.js').session()).taskType).toBe(type),
);

it.each(Object.keys(OBJECTIONS))('counts "%s" as a correction', (sample) => {
  const session = story().says('Add coupons').edits('src/cart.js').says(sample).session();
  expect(summarise(session).corrections.count).toBe(1);
});

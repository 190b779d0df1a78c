import { describe, expect, it } from 'vitest';
import { rulesIn } from '../../src/detect/rules/index.ts';
import { compile } from '../../src/guard/compile/index.ts';
import { OPENINGS, readClause, sentencesOf } from '../../src/language/clause.ts';
import { relate } from '../../src/language/relations.ts';
import { REWRITES } from '../../src/language/stance.ts';
import { story } from '../support/transcript.js';

it.each(OPENINGS)('reads "$sample" as the form $form, by its own row', (row) => {
  const text = `${row.sample} here`;
  expect(OPENINGS.find(({ pattern }) => pattern.test(text))).toBe(row);
  expect(readClause(text).form).toBe(row.form);
});

it.each(REWRITES)('rewrites "$sample" by its own row', (row) => {
  const above = REWRITES.slice(0, REWRITES.indexOf(row));
  expect(above.reduce((text, { pattern, to }) => text.replace(pattern, to), row.sample)).toBe(row.sample);
  expect(row.sample.replace(row.pattern, row.to)).not.toBe(row.sample);
});

it.each([
  ['Never amend, it confuses people', { core: 'Never amend', banned: 'amend', reason: ', it confuses people' }],
  ["In tests: don't use `a, because b`", { front: 'In tests: ', banned: 'use `a, because b`', reason: '' }],
  ['Before you push, run the tests', { front: 'Before you push, ', form: 'order', banned: undefined }],
  ['Always find the root cause of a bug', { core: 'Always find the root cause of a bug' }],
  ['Staging is shared, so the tests must not reset it', { reason: '' }],
  ['The sky is blue', { form: undefined }],
])('takes "%s" apart', (text, parts) => {
  expect(readClause(text)).toMatchObject(parts);
});

it('ends no sentence in a quotation, an abbreviation, or before the alternative to a ban', () => {
  expect(sentencesOf('Say "Hi. Bye", e.g. twice. Never use npm. Use pnpm instead. 好。行')).toEqual([
    'Say "Hi. Bye", e.g. twice.',
    'Never use npm. Use pnpm instead.',
    '好。',
  ]);
});

describe('rules, conflicts and checks agree', () => {
  const ORDER = 'commit to main';
  const stated = (message) => rulesIn(story().says(message).session()).map(({ text }) => text);

  it.each(['Never', 'Never ever', "Don't", 'Don’t', 'Dont', 'Do not', 'Do not ever', 'You must not', "You mustn't"])(
    'that "%s" forbids',
    (ban) => {
      const rule = `${ban} ${ORDER}`;
      expect(stated(rule)).toHaveLength(1);
      expect(relate(rule, `Always ${ORDER}`)).toBe('opposite');
      expect(compile(rule)).toEqual({ run: ['git commit'], on: ['main'] });
    },
  );

  it.each([' because CI deploys', ', it deploys', ", it's deployed", ' so we can review', ' as it deploys'])(
    'that "%s" is only a reason',
    (reason) => {
      const rule = `Never ${ORDER}${reason}`;
      expect(stated(rule)).toEqual([rule]);
      expect(relate(rule, `Never ${ORDER}`)).toBe('same');
      expect(compile(rule)).toEqual(compile(`Never ${ORDER}`));
    },
  );

  it.each(['forbidden', 'prohibited', 'not allowed'])('that what is %s is banned', (word) => {
    expect(relate(`sudo is ${word}`, 'Never use sudo')).toBe('same');
    expect(compile(`sudo is ${word}`)).toEqual({ run: ['sudo'] });
  });

  it.each(['While CI is red', 'During a freeze', 'Inside web/'])('that "%s" limits a rule', (condition) => {
    const rule = `${condition}, never ${ORDER}`;
    expect(stated(rule)).not.toContain(`never ${ORDER}`);
    expect(relate(rule, `Never ${ORDER}`)).not.toBe('same');
    expect(compile(rule)).toBeUndefined();
  });
});

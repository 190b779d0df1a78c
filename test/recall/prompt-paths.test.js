import { expect, it } from 'vitest';
import { promptMessage, termsOfPrompt } from '../../src/recall/prompt.ts';
import { draftsFrom } from '../support/pitfalls.js';

const FOLDER = 'engines/shop/billing/models';
const [{ text, findings, facts }] = draftsFrom([
  (s) => s.reads(`${FOLDER}/invoices.rb`, { fails: 'File does not exist.' }).reads(`${FOLDER}/invoices.yml`),
]);
const card = { id: 1, kind: 'gotcha', origin: 'observed', text, rank: 0, sessions: 1, cues: findings[0].cues ?? [] };
const replyTo = (prompt, rank = 0) =>
  promptMessage({
    terms: termsOfPrompt(prompt),
    news: [],
    found: [{ card: { ...card, rank, facts }, terms: termsOfPrompt(text) }],
    needs: () => true,
  }).text;

it('does not bring in a guessed path for a prompt that only shares its folders or its subject', () => {
  expect(replyTo(`tidy ${FOLDER}/cart.rb`)).toBe('');
  expect(replyTo('why are invoices late?')).toBe('');
});

it('brings it in for a prompt that names the file', () => {
  expect(replyTo(`compare ${FOLDER}/invoices.rb with invoices.yml`)).toContain(text);
});

it('counts only the end of its paths for one that is worth a briefing, whose words may match too', () => {
  expect(replyTo(`tidy ${FOLDER}/cart.rb`, 1)).toBe('');
  expect(replyTo('is it invoices.yml, or a file ending in rb?', 1)).toContain(text);
});

import { expect, it } from 'vitest';
import { promptMessage, termsOfPrompt } from '../../src/recall/prompt.ts';
import { draftsFrom } from '../support/pitfalls.js';

const FOLDER = 'engines/shop/billing/models';
const [{ text, findings }] = draftsFrom([
  (s) => s.reads(`${FOLDER}/invoices.rb`, { fails: 'File does not exist.' }).reads(`${FOLDER}/invoices.yml`),
]);
const card = { id: 1, kind: 'gotcha', origin: 'observed', text, rank: 0, sessions: 1, cues: findings[0].cues ?? [] };
const replyTo = (prompt) =>
  promptMessage({
    terms: termsOfPrompt(prompt),
    news: [],
    found: [{ card, terms: termsOfPrompt(text) }],
    needs: () => true,
  }).text;

it('does not bring in a guessed path for a prompt that only shares its folders or its subject', () => {
  expect(replyTo(`tidy ${FOLDER}/cart.rb`)).toBe('');
  expect(replyTo('why are invoices late?')).toBe('');
});

it('brings it in for a prompt that names the file', () => {
  expect(replyTo(`compare ${FOLDER}/invoices.rb with invoices.yml`)).toContain(text);
});

// Lists each distinct value that redaction takes from histories, so that the false ones can be counted. It prints secrets.
// Usage: node --import ./test/support/typescript.js bench/redactions.js HISTORIES…

import { join } from 'node:path';
import { REDACTED, redact } from '../src/core/redact.ts';
import { historiesIn, linesOf, transcriptsIn } from './score/history.js';

const LEAD_CHARS = 50;

/** Every distinct string in a history's records, whether the trace would keep it or not. */
function textsOf({ projects }) {
  const texts = new Set();
  for (const file of transcriptsIn(projects))
    for (const line of linesOf(join(projects, file))) {
      try {
        JSON.parse(line.toString(), (_, value) => typeof value === 'string' && texts.add(value));
      } catch {
        // A broken line holds no text to judge.
      }
    }
  return texts;
}

/** What stands before the secret, at a place where it was taken. */
function leadOf(text, secret) {
  const safe = redact(text);
  const leads = text.split(secret).map((part) => part.slice(-LEAD_CHARS));
  return leads.find((lead) => safe.includes(lead.slice(-12) + REDACTED)) ?? leads[0];
}

const sources = new Map();
let [characters, milliseconds] = [0, 0];
for (const history of process.argv.slice(2).flatMap(historiesIn)) {
  const texts = textsOf(history);
  const start = performance.now();
  for (const text of texts) {
    characters += text.length;
    redact(text, (secret) => sources.set(secret, text));
  }
  milliseconds += performance.now() - start;
}
for (const [secret, text] of sources) console.log(JSON.stringify(`${leadOf(text, secret)}⟦${secret.slice(0, 80)}⟧`));
console.log(
  `${sources.size} values in ${Math.round(characters / 1e6)} million characters, in ${Math.round(milliseconds)} ms`,
);

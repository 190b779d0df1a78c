// npm run questions -- QUESTIONS.json… --history PROJECTS_FOLDER [--beside TOOL.json] [--misses]
// How often a search has the right session among its first five results. docs/search.md describes both files.
import { readFileSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { sandbox, sandboxWithCopy, timed } from './measure.js';
import { searchable, TOP } from './search.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { history: { type: 'string' }, beside: { type: 'string' }, misses: { type: 'boolean' } },
});
if (positionals.length === 0 || !values.history) throw new Error('Name a file of questions, and a --history.');
const sets = positionals.map((path) => [basename(path), JSON.parse(readFileSync(path, 'utf8'))]);
const history = resolve(values.history);

/** `sessionsFor` gives the session of each result, best first. */
async function score(tool, sessionsFor) {
  for (const [name, questions] of sets) {
    const places = [];
    for (const { question, sessions } of questions) {
      const place = (await sessionsFor(question)).findIndex((id) => sessions.includes(id)) + 1 || Infinity;
      if (values.misses && place > TOP) console.error(`${tool} missed: ${question}`);
      places.push(place);
    }
    const within = (top) => `${places.filter((place) => place <= top).length} of ${places.length}`;
    console.log(`| ${tool} | ${name} | ${within(1)} | ${within(TOP)} |`);
  }
}

console.log('| Search | Questions | First | In the top five |\n|---|---|--:|--:|');
const ours = await searchable(sandbox(history));
await score('saidonce', async (question) => (await ours.search(question)).map(({ session }) => session));
await ours.stop();

if (values.beside) {
  const peer = JSON.parse(readFileSync(values.beside, 'utf8'));
  const box = sandboxWithCopy(history);
  timed(box, ['sh', '-c', peer.backfill]);
  await score(peer.name, (question) => {
    const { stdout } = timed(box, ['sh', '-c', peer.search, 'sh', question]);
    return [...stdout.matchAll(new RegExp(peer.sessionPattern, 'g'))].map(([, id]) => id);
  });
}

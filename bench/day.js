// An invented session that goes on all day: prompts, reads, edits, red and green checks, slips, commits and subagents.
import { randomUUID } from 'node:crypto';
import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { called, FOLDER, linesOf, pitfall, random, said, words } from './histories.js';

const FILES = 400;
const pick = (count) => Math.floor(random() * count);
const linesOfWords = (count) => Array.from({ length: count }, () => words(8)).join('\n');
const names = Array.from({ length: FILES }, (_, number) => `src/part${number % 20}/${words(1)}${number}`);
const someFile = () => names[Math.floor(FILES ** random()) - 1];

const replied = (text) => ({ role: 'assistant', id: `msg_${randomUUID()}`, content: [{ type: 'text', text }] });
const ran = (command, output, isError) => called('Bash', { command, description: words(4) }, output, isError);
const read = (file) => called('Read', { file_path: `${FOLDER}/${file}.ts` }, linesOfWords(155));
const edited = (file) =>
  called('Edit', { file_path: `${FOLDER}/${file}.ts`, old_string: words(12), new_string: words(14) }, 'Updated.');

function* lookAround(count) {
  for (let left = count; left > 0; left -= 1) {
    const file = someFile();
    yield read(file);
    if (random() < 0.5)
      yield ran(`grep -rn ${words(1)} src | head -20`, `${file}.ts:${pick(300)}: ${linesOfWords(12)}`);
  }
}

function* slip(file) {
  const kind = pick(3);
  if (kind === 0) {
    const { command, error } = pitfall(pick(60));
    yield ran(command, error, true);
    yield ran(command.replace('--', '--with-'), 'ok');
  } else if (kind === 1) {
    yield called('Read', { file_path: `${FOLDER}/${file.replace('src', 'lib')}.ts` }, 'File does not exist.', true);
    yield read(file);
  } else {
    yield ran('npx tsc', `Exit code 2\n${file}.ts(${pick(99)},5): error TS2322: Type ${words(1)} is wrong.`, true);
    yield edited(file);
    yield ran('npx tsc', '');
  }
}

/** The calls of one request. */
function* work() {
  const file = someFile();
  const test = `npm test -- ${file} 2>&1 | tail -40`;
  yield* lookAround(2 + pick(5));
  for (let left = 1 + pick(4); left > 0; left -= 1) yield edited(random() < 0.5 ? file : someFile());
  if (random() < 0.5) yield* slip(file);
  if (random() < 0.4) {
    yield ran(test, `${linesOfWords(15)}\nFAIL ${file}.test.ts > ${words(3)}\nTests: 1 failed, 40 passed`);
    yield [replied(words(30)), ...edited(file)];
  }
  yield ran(test, `${linesOfWords(15)}\nTests: 41 passed`);
  yield ran('npm run lint', 'No problems.');
  if (random() < 0.3) yield ran(`git add -A && git commit -m "${words(5)}"`, `[main 1a2b3c4] ${words(5)}`);
}

/** Without end, a call at a time: its messages, and the subagent that made it, if one did. */
export function* callsOfDay() {
  // A rule that compiles to a check, so that every call is scored too.
  let opening = said('remember: never run git push --force');
  for (;;) {
    if (random() < 0.1) {
      const [call, result] = called('Task', { subagent_type: 'Explore', prompt: words(30) }, words(80));
      const agent = `agent-${randomUUID().slice(0, 8)}`;
      yield { messages: [...opening.splice(0), call] };
      for (const messages of lookAround(10)) yield { agent, messages };
      opening = [result];
    }
    for (const messages of work()) yield { messages: [...opening.splice(0), ...messages] };
    opening = [replied(words(120)), ...said(`Now change the ${words(6)}, so that it ${words(10)}.`)];
  }
}

/** Returns a function that appends messages to one session's transcripts, dated `at`. */
export function transcriptIn(projects) {
  const sessionId = randomUUID();
  return ({ agent, messages }, at = Date.now()) => {
    const path = join(projects, 'project-0', agent ? `${sessionId}/subagents/${agent}.jsonl` : `${sessionId}.jsonl`);
    mkdirSync(dirname(path), { recursive: true });
    const lines = messages.map((message) => linesOf([message], { sessionId, at })).join('');
    appendFileSync(path, agent ? lines.replaceAll(/^\{/gm, '{"isSidechain":true,') : lines);
  };
}

// Invented histories of the sizes that the benchmarks need. The same seed gives the same words.
import { randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { sandbox, scratchFolder, serve } from './measure.js';

export const FOLDER = '/work/shop';
const SYLLABLES = 'ba de fi go hu ka le mi no pu ra se ti vo wu ya ze chi sho tra'.split(' ');

let seed = 1;
export function random() {
  seed = (seed * 48_271) % 2_147_483_647;
  return seed / 2_147_483_647;
}

const wordAt = (index) => `${[1, 20, 400].map((place) => SYLLABLES[Math.floor(index / place) % 20]).join('')}x`;
/** A few of 8,000 words are common and most are rare, as in real text. */
export const words = (count) => Array.from({ length: count }, () => wordAt(Math.floor(8000 ** random()))).join(' ');

export const said = (text) => [{ role: 'user', content: text }];

export function called(name, input, content, is_error = false) {
  const id = `toolu_${randomUUID()}`;
  return [
    {
      role: 'assistant',
      id: `msg_${randomUUID()}`,
      content: [{ type: 'tool_use', id, name, input }],
      usage: { input_tokens: 9, output_tokens: 90 },
    },
    { role: 'user', content: [{ type: 'tool_result', tool_use_id: id, content, is_error }] },
  ];
}

/** The command and error of the pitfall with this number. */
export const pitfall = (number) => ({
  command: `shopctl ${wordAt(number % 97)} --${wordAt(number)}`,
  error: `Exit code 1\nError: unknown flag: --${wordAt(number)}`,
});

export function stumble(number) {
  const { command, error } = pitfall(number);
  return [
    ...called('Bash', { command }, error, true),
    ...called('Bash', { command: command.replace('--', '--with-') }, 'ok'),
  ];
}

export function linesOf(messages, { sessionId = randomUUID(), cwd = FOLDER, at = Date.now() } = {}) {
  return messages
    .map((message, index) => {
      const envelope = {
        uuid: randomUUID(),
        sessionId,
        cwd,
        gitBranch: 'main',
        timestamp: new Date(at + index * 1000).toISOString(),
      };
      return `${JSON.stringify({ type: message.role, ...envelope, message })}\n`;
    })
    .join('');
}

function writeSessions(count, projectCount, messagesOf) {
  const projects = scratchFolder();
  for (let number = 0; number < count; number += 1) {
    const project = number % projectCount;
    const [sessionId, at] = [randomUUID(), Date.UTC(2026, 0, 1) + number * 600_000];
    const path = join(projects, `project-${project}`, `${sessionId}.jsonl`);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, linesOf(messagesOf(number), { sessionId, at, cwd: `${FOLDER}${project || ''}` }));
    utimesSync(path, new Date(at), new Date(at));
  }
  return projects;
}

/** Two rules and two pitfalls that no other session has. */
export const teaching = (number) =>
  [0, 1].flatMap((each) => [
    ...said(`remember: keep ${wordAt(number * 2 + each)} ${words(4)} apart from ${words(3)}`),
    ...stumble(number * 2 + each),
  ]);

export async function withTenThousandLessons(projectCount) {
  const box = sandbox(writeSessions(2500, projectCount, teaching));
  const daemon = await serve(box);
  const { lessons } = await daemon.call('POST /v1/sync', {});
  if (lessons.active < 9900) throw new Error(`The history gave ${lessons.active} active lessons, and not 10,000.`);
  return { box, daemon };
}

const glanceAtGit = () => [...said(words(8)), ...called('Bash', { command: 'git status' }, 'clean')];

export const twentyThousandTranscripts = () => writeSessions(20_000, 200, glanceAtGit);

export const sessionsInProjects = (count) => writeSessions(count * 2, count, glanceAtGit);

/** One project, each of whose sessions has lessons of its own, and may also meet one of 40 pitfalls that keep coming back. */
export const projectOf = (sessions, { recurring }) =>
  writeSessions(sessions, 1, (number) => [...teaching(number), ...(recurring ? stumble(7000 + (number % 40)) : [])]);

/** About as large as two hundred real sessions, most of it the contents of files. */
export function ordinaryHistory() {
  const source = Array.from({ length: 700 }, () => words(8)).join('\n');
  const turn = () => {
    const file_path = `${FOLDER}/src/${words(1)}.ts`;
    return [
      ...said(words(20)),
      ...called('Read', { file_path }, source),
      ...called('Edit', { file_path, old_string: words(30), new_string: words(35) }, 'Updated.'),
      ...called('Bash', { command: `npm test -- ${words(1)} 2>&1 | tail -40` }, source.slice(0, 1500)),
    ];
  };
  return writeSessions(230, 12, (number) => [...Array.from({ length: 11 }, turn).flat(), ...stumble(number % 40)]);
}

/** A history several times over, in the same projects, with every id changed so that no copy is taken for one. */
export function multiplied(history, times) {
  const projects = scratchFolder();
  for (const name of readdirSync(history, { recursive: true, encoding: 'utf8' }).filter((each) =>
    each.endsWith('.jsonl'),
  )) {
    const text = readFileSync(join(history, name), 'latin1');
    for (let copy = 0; copy < times; copy += 1) {
      const renamed = (old) =>
        old.replace(
          /(?<=[\da-f]{8}-[\da-f]{4}-)[\da-f](?=[\da-f]{3}-)|(?<=\b(?:toolu|msg)_|\bagent-)\w/g,
          copy.toString(16),
        );
      const path = join(projects, renamed(name));
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, renamed(text), 'latin1');
      utimesSync(path, 1, 1);
    }
  }
  return projects;
}

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { gitIn, repositoryIn } from '../support/git.js';
import { sandbox } from '../support/sandbox.js';
import { busyHistory, uneventful, wrongFlag } from '../support/stories.js';
import { world } from '../support/world.js';

const RULE = 'Never commit to main.';
const lessonsIn = async (box) => JSON.parse((await box.cli(['list', '--all', '--json'])).stdout).lessons;

function cloneIn(box, name) {
  const folder = repositoryIn(box, name);
  gitIn(box, folder, 'remote', 'add', 'origin', 'git@example.test:team/shop.git');
  return folder;
}

async function exported() {
  const box = sandbox();
  const folder = cloneIn(box, 'shop');
  box.write(wrongFlag({ folder }).says(RULE));
  await box.cli(['learn']);
  await box.cli(['add', '--global', 'Call me by my first name']);
  await box.cli(['export', 'lessons.json'], { cwd: folder });
  return { box, folder, file: join(folder, 'lessons.json') };
}

it("exports a project's lessons without transcript text, and the same file until they change", async () => {
  const { box, folder, file } = await exported();
  const text = readFileSync(file, 'utf8');
  expect(text).toContain(RULE);
  expect(text).not.toMatch(/unknown flag|first name|2026-|\/tmp/);
  box.write(wrongFlag({ folder, day: 2 }));
  await box.cli(['learn']);
  expect((await box.cli(['export'], { cwd: folder })).stdout).toBe(text);
  expect((await box.cli(['export', '--all', '--evidence'])).stdout).toMatch(/first name[^]*unknown flag/);
});

it('imports candidates, twice without change, and active ones with --yes', async () => {
  const [{ file }, teammate] = [await exported(), sandbox()];
  expect((await teammate.cli(['import', file])).stdout).toContain('Imported 2 lessons.');
  const lessons = await lessonsIn(teammate);
  expect(lessons).toMatchObject(
    Array.from({ length: 2 }, () => ({ origin: 'imported', status: 'candidate', project: 'shop' })),
  );
  expect((await teammate.cli(['import', file])).stdout).toContain('Imported 0 lessons; 2 already known.');
  expect(await lessonsIn(teammate)).toEqual(lessons);

  await teammate.cli(['import', file, '--yes']);
  expect((await lessonsIn(teammate)).map(({ id, status }) => [id, status])).toEqual(
    lessons.map(({ id }) => [id, 'active']),
  );
});

it('finds the project when it is cloned later, under any name, and answers its failures', async () => {
  const [{ file }, home] = [await exported(), world()];
  const bundle = JSON.parse(readFileSync(file, 'utf8'));
  await home.api('POST /v1/import', { bundle, activate: true });
  const cwd = cloneIn(home, 'store');
  expect(await home.hook('SessionStart', { cwd })).toContain(RULE);
  const failure = {
    tool_name: 'Bash',
    tool_input: { command: './shopctl export --csv' },
    error: 'Exit code 1\nError: unknown flag: --csv',
  };
  expect(await home.hook('PostToolUseFailure', { cwd, session_id: 'other', ...failure })).toContain('`--table` worked');

  await home.learn(uneventful({ folder: cwd }));
  expect(await home.api('POST /v1/import', { bundle })).toMatchObject({ added: 0, known: 2 });
  expect((await home.lessons()).map(({ project }) => project)).toEqual(['store', 'store']);
});

it('carries every kind of lesson, and changes nothing when it comes home again', async () => {
  const [from, to] = [world(), world()];
  await from.learn(...busyHistory());
  const before = await from.lessons();
  const bundle = await from.api('GET /v1/export', {});
  await to.api('POST /v1/import', { bundle, activate: true });
  const briefly = (lessons) => lessons.map(({ project, kind, text }) => `${project} ${kind} ${text}`).sort();
  expect(briefly(await to.lessons({ status: 'active' }))).toEqual(
    briefly(before.filter(({ status }) => status === 'active')),
  );
  await from.api('POST /v1/import', { bundle });
  expect(await from.lessons()).toEqual(before);
});

it.each([
  ['cut short', (text) => text.slice(0, 200), /is not valid JSON: .* on line \d+/],
  ['saved as Latin-1', (text) => Buffer.from(text.replace(RULE, 'Café'), 'latin1'), /Save it as UTF-8/],
  ['of another program', () => '{"lessons": []}', /was not made by `saidonce export`/],
  ['of a later release', (text) => text.replace('"version": 1', '"version": 9'), /has format 9/],
  ['with a wrong field', (text) => text.replace(`"text": "${RULE}"`, '"text": 7'), /"projects\.0\.lessons\.1\.text"/],
  [
    'with a text that is too long',
    (text) => text.replace(RULE, 'word '.repeat(70)),
    /Lesson 2 of "shop": .* at most 300/,
  ],
])('imports nothing from a file %s', async (_, spoil, message) => {
  const [{ file }, box] = [await exported(), sandbox()];
  const { code, stderr } = await box.cli([
    'import',
    box.file(join(box.root, 'bad.json'), spoil(readFileSync(file, 'utf8'))),
  ]);
  expect([code, stderr, await lessonsIn(box)]).toEqual([1, expect.stringMatching(message), []]);
});

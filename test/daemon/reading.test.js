import { execFileSync } from 'node:child_process';
import {
  appendFileSync,
  closeSync,
  mkdirSync,
  openSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { MAX_LINE_BYTES } from '../../src/daemon/learning/worker/tail.ts';
import { states, uneventful, withoutIds, wrongFlag } from '../support/stories.js';
import { story } from '../support/transcript.js';
import { world } from '../support/world.js';

const textsOf = async (home) => (await home.lessons()).map(({ text }) => text).sort();
const RULE = 'Never commit to main.';

describe('a transcript reads like a clean one', () => {
  const told = wrongFlag({ folder: '/work/мой shop' }).says(RULE);
  it.each([
    ['with a byte order mark', (text) => `\ufeff${text}`],
    ['with CRLF', (text) => text.replaceAll('\n', '\r\n')],
    ['with blank lines', (text) => `\n${text.replaceAll('\n', '\n \n\n')}`],
    ['without its final newline', (text) => text.trimEnd()],
    ['with line separators of Unicode in a string', (text) => text.replace('id total', 'id\u2028\u2029\u0085total')],
    ['with records of unknown types', (text) => `{"type":"hologram","message":7}\n{}\n${text}`],
  ])('%s', async (_, save) => {
    const [clean, other] = [world(), world({ prefix: 'so ü 家-' })];
    await clean.learn(told);
    other.file(join(other.home.projects, 'проект 1', `${told.id}.jsonl`), save(told.text()));
    expect(await other.sync()).toMatchObject({ sessions: 1, userMessages: 2, toolCalls: 2, skippedLines: 0 });
    expect(withoutIds(await other.lessons())).toEqual(withoutIds(await clean.lessons()));
  });
});

it('skips, counts and reports a broken line, and reads the rest', async () => {
  const home = world();
  const told = states(RULE);
  home.file(home.pathOf(told), `{"type":"summary"}\n{"type":"user", oops\n${told.text()}`);
  const { skippedLines, skipped } = await home.sync();
  expect({ skippedLines, reason: skipped[0].reason }).toEqual({
    skippedLines: 1,
    reason: 'line 2: it is not valid JSON',
  });
  expect(await textsOf(home)).toEqual([RULE]);
});

it('reads a line of 20 MB, and skips one over the limit even when it comes in parts', async () => {
  const home = world();
  const told = story().runs('cat big', { prints: 'x'.repeat(20e6) });
  const path = home.writeLive(told);
  appendFileSync(path, `{"type":"user","text":"${'y'.repeat(MAX_LINE_BYTES)}`);
  await home.sync();
  appendFileSync(path, `yyy"}\n${states(RULE, { id: told.id }).text()}`);
  expect(await home.sync()).toMatchObject({
    toolCalls: 1,
    skippedLines: 1,
    skipped: [{ reason: 'line 3: it is longer than 32 MB' }],
  });
  expect(await textsOf(home)).toEqual([RULE]);
});

it('waits for an unfinished line, and counts it as skipped only once its session is quiet', async () => {
  const home = world();
  const text = states(RULE).text();
  const path = home.file(home.pathOf(story()), text.slice(0, 60));
  expect(await home.sync()).toMatchObject({ skippedLines: 0 });
  home.pass({ minutes: 16 });
  expect(await home.sync()).toMatchObject({ skippedLines: 1, skipped: [{ reason: 'the last line is cut short' }] });
  appendFileSync(path, text.slice(60));
  expect(await home.sync()).toMatchObject({ skippedLines: 0, userMessages: 1 });
});

it('reads only the new bytes', async () => {
  const home = world();
  const told = wrongFlag();
  await home.learn(told);
  const size = told.text().length;
  await home.learn(told.says(RULE));
  expect(size).toBeLessThan(told.text().length);
  expect((await home.api('GET /v1/progress', {})).bytesRead).toBe(told.text().length);
});

describe('nothing is lost or counted twice when a transcript is', () => {
  const later = (id) => states('Never edit the lock file by hand.', { id, day: 2 }).text();
  it.each([
    ['truncated, and then grows', (path, told) => writeFileSync(path, later(told.id))],
    ['rewritten with more in front', (path, told) => writeFileSync(path, later(told.id) + told.text())],
    [
      'replaced by another file',
      (path, told) => (writeFileSync(`${path}.new`, told.text() + later(told.id)), renameSync(`${path}.new`, path)),
    ],
    ['deleted, and made again', (path, told) => (rmSync(path), writeFileSync(path, later(told.id)))],
    [
      'copied to another folder',
      (path, told) => (
        mkdirSync(`${dirname(path)}-2`),
        writeFileSync(`${dirname(path)}-2/${told.id}.jsonl`, told.text() + later(told.id))
      ),
    ],
  ])('%s', async (_, change) => {
    const home = world();
    const told = uneventful().says(RULE);
    await home.learn(told);
    change(home.pathOf(told), told);
    expect(await home.sync()).toMatchObject({ userMessages: 3, toolCalls: 1, skippedLines: 0 });
    expect(await textsOf(home)).toEqual([RULE, 'Never edit the lock file by hand.']);
  });
});

it('notices a rewrite that keeps the size', async () => {
  const home = world();
  await home.learn(states('Never commit to main.', { id: 'same' }));
  await home.learn(states('Never deploy on Mars.', { id: 'same', day: 2 }));
  expect(await textsOf(home)).toEqual(['Never commit to main.', 'Never deploy on Mars.']);
});

it('passes over loops of links, named pipes and folders with the name of a transcript', async () => {
  const home = world();
  const told = states(RULE);
  home.write(told);
  const folder = dirname(home.pathOf(told));
  symlinkSync(home.home.projects, join(folder, 'up'));
  symlinkSync('loop.jsonl', join(folder, 'loop.jsonl'));
  execFileSync('mkfifo', [join(folder, 'pipe.jsonl')]);
  mkdirSync(join(folder, 'folder.jsonl'));
  expect(await home.sync()).toMatchObject({ sessions: 1, faults: [] });

  await home.hook('SessionEnd', { transcript_path: join(folder, 'pipe.jsonl') });
  expect((await home.sync()).faults).toEqual([
    expect.stringMatching(/Cannot read .*pipe\.jsonl: it is not a regular file/),
  ]);
});

it('never reads a transcript_path outside the watched folder', async () => {
  const home = world();
  const outside = home.file(join(home.root, 'elsewhere', 'a.jsonl'), states(RULE).text());
  for (const path of [outside, join(home.home.projects, 'x', '..', '..', '..', 'elsewhere', 'a.jsonl')]) {
    await home.hook('SessionEnd', { transcript_path: path });
  }
  expect(await home.sync()).toMatchObject({ sessions: 0 });
});

it("counts subagents' calls with their session, in both layouts", async () => {
  const home = world();
  const parent = uneventful();
  const folder = dirname(home.pathOf(parent));
  const subagent = () => wrongFlag({ id: parent.id }).text().replaceAll('"isSidechain":false', '"isSidechain":true');
  home.file(join(folder, 'agent-old.jsonl'), subagent());
  home.file(join(folder, parent.id, 'subagents', 'agent-new.jsonl'), subagent());
  expect(await home.learn(parent)).toMatchObject({ sessions: 1, userMessages: 1, toolCalls: 5 });
  expect(await home.lessons()).toMatchObject([{ frequency: 1, evidence: [{ session: parent.id }] }]);
});

it.each([
  ['original', 0],
  ['fork', 1],
])('counts copied records once, for the original, when the %s is read first', async (_, first) => {
  const home = world();
  const original = wrongFlag({ id: 'z-original' });
  const fork = story({ id: 'a-fork', day: 2 });
  fork.records.push(...original.records);
  const stories = [original, fork.runs('ls')];
  await home.learn(stories[first]);
  expect(await home.learn(stories[1 - first])).toMatchObject({ sessions: 2, userMessages: 1, toolCalls: 3 });
  expect(await home.lessons()).toMatchObject([{ id: 1, frequency: 1, evidence: [{ session: 'z-original' }] }]);
});

it('looks five folders deep, and no deeper', async () => {
  const home = world();
  for (const folder of ['1/2/3/4/5', '1/2/3/4/5/6'])
    home.file(join(home.home.projects, folder, `${folder.at(-1)}.jsonl`), uneventful().text());
  await home.sync();
  expect((await home.api('GET /v1/sessions', {})).sessions).toMatchObject([{ id: '5' }]);
});

it('streams past a line of 2 GB, and ends its torn last line after a restart', { timeout: 180_000 }, async () => {
  const home = world();
  const path = home.writeLive(uneventful());
  const file = openSync(path, 'r+');
  const last = story().says('Go on').text();
  writeSync(file, `\n${states(RULE).text()}${last.slice(0, 60)}`, 2 ** 31 + 5);
  closeSync(file);
  const before = process.memoryUsage().rss;
  expect(await home.sync()).toMatchObject({ userMessages: 2, skippedLines: 1 });
  expect(process.memoryUsage().rss - before).toBeLessThan(400e6);

  await home.restart(() => appendFileSync(path, last.slice(60)));
  expect(await home.sync()).toMatchObject({ userMessages: 3, toolCalls: 1, skippedLines: 1 });
  expect((await home.api('GET /v1/progress', {})).bytesRead).toBe(last.length);
});

it('tells apart two transcripts that begin alike', async () => {
  const home = world();
  const opening = `${JSON.stringify({ type: 'summary', summary: 'The same title '.repeat(100) })}\n`;
  for (const told of [uneventful(), uneventful()]) home.file(home.pathOf(told), opening + told.text());
  expect(await home.sync()).toMatchObject({ sessions: 2, userMessages: 2, toolCalls: 2 });
});

it("reads again what an earlier release read, and drops what it mistook for a person's words", async () => {
  const home = world();
  const told = story()
    .says('Never commit to main')
    .replies('Noted.')
    .says('Never use tabs', { promptSource: 'system' });
  await home.learn(told);
  const { uuid, timestamp } = told.records.at(-1);
  const mistaken = { id: uuid, uuid, at: timestamp, kind: 'words', via: 'prompt', text: 'Never use tabs' };
  const position = told.text().lastIndexOf('{"uuid"');
  const { store } = home.engine;
  store.events.add(store.files.ofSession(told.id)[0].id, [[uuid, position, JSON.stringify(mistaken)]]);
  await home.api('POST /v1/refold', {});
  expect(await home.lessons({ status: 'active' })).toHaveLength(2);

  await home.restart(() => {
    home.sql(`UPDATE files SET checkpoint = json_remove(checkpoint, '$.edition')`);
    home.sql(`UPDATE meta SET value = '0.0.1' WHERE name = 'version'`);
  });
  await home.sync();
  expect(
    (await home.lessons()).map(({ text, status }) => `${text}: ${status}`).sort((a, b) => a.localeCompare(b)),
  ).toEqual(['Never commit to main: active', 'Never use tabs: retired']);
});

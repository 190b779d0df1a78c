import { chmodSync, existsSync, lstatSync, mkdirSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import { setup } from '../../src/agents/claude/setup.ts';
import { homeFrom } from '../../src/home/paths.ts';
import { entryChanges } from '../../src/setup/client-file.ts';
import * as connection from '../../src/setup/connection.ts';
import { BOUND_BY_MODES } from '../support/confinement.js';
import { BIN, sandbox } from '../support/sandbox.js';
import { execute, filesIn, machine, read } from './machine.js';

const hookEntries = (home) => connection.hookEntries(home, { agent: 'claude' });
const theirs = (command) => ({ hooks: [{ type: 'command', command }] });
const USERS = {
  model: 'opus',
  hooks: { PreToolUse: [{ matcher: 'Bash', ...theirs('audit') }], Stop: [theirs('say "fertig ✓"')], Notification: [] },
  permissions: { allow: ['Bash(git:*)'] },
};
const pretty = (value, indent = 2) => `${JSON.stringify(value, null, indent)}\n`;
const parsed = (path) => JSON.parse(read(path).trim());

function settingsIn(box, content) {
  const { path } = setup.hookFile(box.home);
  if (content !== undefined) box.file(path, content);
  const plan = (entries) => entryChanges(box.home, setup.hookFile(box.home), entries);
  const apply = (entries) => plan(entries).map((change) => change.make()).length;
  return { path, plan, install: () => apply(hookEntries(box.home)), uninstall: () => apply([]) };
}

describe('installing twice and uninstalling restores settings.json byte for byte', () => {
  it.each([
    ["beside other tools' hooks", pretty(USERS)],
    ['with tabs and CRLF', pretty(USERS, '\t').replaceAll('\n', '\r\n')],
    ['with a byte order mark', `\ufeff${pretty(USERS)}`],
    ['in UTF-16', Buffer.from(`\ufeff${pretty(USERS)}`, 'utf16le')],
    ['on one line', JSON.stringify(USERS)],
    ['with empty hooks', '{\n  "hooks": {}\n}\n'],
    ['with empty lists of hooks', '{ "hooks": { "Stop": [ ], "SessionEnd": [\n\n] } }'],
    ['with hooks given twice', '{"hooks": {"Stop": []}, "hooks": {}}'],
    ['with entries that the client skips', pretty({ hooks: { note: 'mine', Stop: [null, { hooks: [7] }] } })],
    ['with numbers that a parser would round', '{"big": 12345678901234567890, "small": 1.0e0}'],
    ['as an empty object', '{ }'],
    ['as an empty file', ''],
    ['as a blank file', ' \n'],
  ])('%s', (_, content) => {
    const settings = settingsIn(sandbox(), content);
    expect(settings.install()).toBeGreaterThan(0);
    expect(settings.install()).toBe(0);
    expect(settings.uninstall()).toBe(1);
    expect(readFileSync(settings.path)).toEqual(Buffer.from(content));
    expect(settings.uninstall()).toBe(0);
  });

  it('for any settings in any layout', () => {
    const box = sandbox();
    const groups = fc.array(fc.string().map(theirs), { maxLength: 2 });
    const hooks = fc.dictionary(fc.constantFrom('Stop', 'PreToolUse', 'SessionStart', 'Notification'), groups);
    const content = fc.record({ env: fc.jsonValue({ maxDepth: 2 }), hooks, theme: fc.string() }, { requiredKeys: [] });
    fc.assert(
      fc.property(content, fc.constantFrom(0, 1, 4, '\t'), fc.constantFrom('\n', '\r\n'), (value, indent, lineEnd) => {
        const text = pretty(value, indent).replaceAll('\n', lineEnd);
        const settings = settingsIn(box, text);
        settings.install();
        const expected = { hooks: {}, ...JSON.parse(text) };
        for (const { path, value: group } of hookEntries(box.home))
          expected.hooks[path[1]] = [...(expected.hooks[path[1]] ?? []), group];
        expect(parsed(settings.path)).toEqual(expected);
        settings.uninstall();
        expect(read(settings.path)).toBe(text);
      }),
      { seed: 7, numRuns: 60 },
    );
  });

  it('through the commands, when there was no file', async () => {
    const box = machine();
    await box.succeeds(['install', '--no-service']);
    expect(await box.succeeds(['install', '--no-service'])).toContain('already installed');
    await box.succeeds(['uninstall']);
    expect(filesIn(box.root).filter((path) => !path.startsWith('manager/'))).toEqual([]);
    expect(box.manager.calls()).toEqual([]);
  });
});

describe('editing settings.json', () => {
  it('lays our entries out as the file is', () => {
    const settings = settingsIn(sandbox(), pretty(USERS, '\t').replaceAll('\n', '\r\n'));
    settings.install();
    expect(read(settings.path)).toBe(pretty(parsed(settings.path), '\t').replaceAll('\n', '\r\n'));
  });

  it('keeps what was edited in between, even inside a group of ours', () => {
    const settings = settingsIn(sandbox(), pretty(USERS));
    settings.install();
    const edited = { ...parsed(settings.path), theme: 'dark' };
    edited.hooks.Stop.push(theirs('later'));
    edited.hooks.SessionEnd[0].hooks.push(...theirs('lodger').hooks);
    const hooks = { ...USERS.hooks, Stop: [...USERS.hooks.Stop, theirs('later')], SessionEnd: [theirs('lodger')] };
    sandbox().file(settings.path, pretty(edited, 4));
    expect(settings.install()).toBe(0);
    settings.uninstall();
    expect(read(settings.path)).toBe(pretty({ ...USERS, hooks, theme: 'dark' }, 4));
  });

  it('replaces the hooks of another home, and leaves one set', () => {
    const box = sandbox();
    settingsIn({ ...box, home: homeFrom({ ...box.env, SAIDONCE_HOME: '~/old' }) }, pretty(USERS)).install();
    const settings = settingsIn(box);
    settings.install();
    expect(read(settings.path)).not.toContain('/old/');
    expect(parsed(settings.path).hooks.SessionStart).toHaveLength(1);
    settings.uninstall();
    expect(read(settings.path)).toBe(pretty(USERS));
  });

  it('keeps a private backup, and the mode of the file', () => {
    const box = sandbox();
    const settings = settingsIn(box, pretty(USERS));
    chmodSync(settings.path, 0o640);
    settings.install();
    const [backup] = filesIn(box.home.backups).map((name) => join(box.home.backups, name));
    expect(read(backup)).toBe(pretty(USERS));
    expect([backup, settings.path].map((path) => statSync(path).mode & 0o777)).toEqual([0o600, 0o640]);
  });

  it.each([
    ['a link', pretty(USERS)],
    ['a dangling link', undefined],
  ])('writes through %s', (_, content) => {
    const box = sandbox();
    const [settings, target] = [settingsIn(box), join(box.root, 'dotfiles/claude.json')];
    if (content) box.file(target, content);
    mkdirSync(box.home.agent.folder);
    symlinkSync('../dotfiles/claude.json', settings.path);
    settings.install();
    expect(parsed(target).hooks.SessionStart).toHaveLength(1);
    settings.uninstall();
    expect(read(target)).toBe(content);
    expect(lstatSync(settings.path).isSymbolicLink()).toBe(true);
  });

  it('does not overwrite what another program has just written', () => {
    const box = sandbox();
    const settings = settingsIn(box, '{}');
    const changes = settings.plan(hookEntries(box.home));
    box.file(settings.path, '{"theme": "dark"}');
    expect(() => changes.map((change) => change.make())).toThrow('Another program changed');
    expect(read(settings.path)).toBe('{"theme": "dark"}');
  });

  it('says what to do with a file that a tool keeps read-only, and goes on once that is done', async () => {
    const box = machine();
    const managed = box.file(join(box.root, 'store/settings.json'), '{}');
    mkdirSync(box.home.agent.folder);
    symlinkSync(managed, box.settings);
    chmodSync(dirname(managed), 0o555);
    onTestFinished(() => chmodSync(dirname(managed), 0o755));
    const install = () =>
      execute([...BOUND_BY_MODES, process.execPath, BIN, 'install', '--no-service'], { env: box.env });
    expect(await install()).toMatchObject({ code: 1, stderr: expect.stringMatching(/is read-only.*--dry-run/) });

    const hooks = Object.fromEntries(hookEntries(box.home).map(({ path: [, event], value }) => [event, [value]]));
    box.file(managed, JSON.stringify({ hooks }));
    expect(await install()).toMatchObject({ code: 0, stderr: '' });
  });

  it('uninstalls after our home was deleted', () => {
    const box = sandbox();
    const settings = settingsIn(box, pretty(USERS));
    settings.install();
    rmSync(box.home.folder, { recursive: true });
    settings.uninstall();
    expect(read(settings.path)).toBe(pretty(USERS));
  });

  it.each([
    ['{\n  "model": "opus",\n}', /not valid JSON.* line 3/],
    ['{\n  // mine\n}', /not valid JSON.*comment.* line 2/],
    ['[]', /expected object/],
    ['{"hooks": []}', /"hooks"/],
    ['{"hooks": {"Stop": {}}}', /"hooks.Stop"/],
    [Buffer.from('{"name": "Zoë"}', 'latin1'), /not valid UTF-8/],
  ])('refuses %j, and changes nothing', async (content, cause) => {
    const box = machine();
    box.file(box.settings, content);
    const { code, stderr } = await box.cli(['install']);
    expect([code, stderr]).toEqual([1, expect.stringMatching(cause)]);
    expect(stderr).toContain(box.settings);
    expect(readFileSync(box.settings)).toEqual(Buffer.from(content));
    expect(existsSync(box.home.folder)).toBe(false);
  });
});

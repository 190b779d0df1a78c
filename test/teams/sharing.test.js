import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { wrongPaths } from '../files/shop.js';
import { repositoryIn } from '../support/git.js';
import { rollout } from '../support/rollout.js';
import { sandbox } from '../support/sandbox.js';
import { TEAM_FILE, teamOf } from './team.js';

const PNPM = 'Use pnpm, not npm';
const summary = (offers) => offers.map(({ change, text }) => `${change} ${text}`);

/** Ann has shared an enforced rule, and Bob has pulled it. */
async function shared() {
  const [ann, bob] = teamOf(2);
  const id = await ann.add(PNPM);
  await ann.enforce(id);
  await ann.share({ kinds: ['guards'] });
  ann.push();
  bob.pull();
  return { ann, bob, id };
}

describe('a team file', () => {
  it("keeps a pitfall of one agent's sandbox to that agent", async () => {
    const [ann, bob] = teamOf(2);
    for (const day of [1, 2]) {
      const told = rollout({ day, folder: ann.cwd })
        .says('Run the tests')
        .runs('npm test', { fails: 'Error: listen EPERM: operation not permitted 127.0.0.1:3000' })
        .runs('npm test', { sandbox_permissions: 'require_escalated', prints: '4 passed' });
      ann.file(join(ann.root, '.codex', told.path), told.text());
    }
    await ann.sync();
    await ann.share({ ids: (await ann.lessons({ kind: 'gotcha' })).map(({ id }) => id) });
    ann.push();
    bob.pull();
    expect(await bob.offers()).toMatchObject([{ kind: 'gotcha', agent: 'codex' }]);
    await bob.accept();
    const toldTo = async (agent) => (await bob.api('GET /v1/context', { cwd: bob.cwd, agent })).text;
    expect(await toldTo('codex')).toContain('sandbox');
    expect(await toldTo('claude')).not.toContain('sandbox');
  });

  it("takes a rule from one person's correction to the other's denied call", async () => {
    const [ann, bob] = teamOf(2);
    await ann.learn(
      ann.session(1).says('Add a package').runs('npm i zod').says('Never use npm in this project, use pnpm.'),
    );
    const [rule] = await ann.lessons({ kind: 'semantic' });
    await ann.enforce(rule.id);
    await ann.share({ kinds: ['guards'] });
    ann.push();

    await bob.learn(bob.session(2).says('Get it running').runs('npm ci').runs('pnpm build'));
    bob.pull();
    const start = await bob.starts();
    expect(start.systemMessage).toMatch(/offers 1 change.*saidonce team/);
    expect(JSON.stringify(start)).not.toContain('use pnpm');
    expect((await bob.starts()).systemMessage).toBeUndefined();
    expect(await bob.offers()).toMatchObject([
      {
        change: 'add',
        text: rule.text,
        guard: { mode: 'deny', backtest: { stopped: 1, calls: [{ call: 'npm ci' }] } },
      },
    ]);
    expect([await bob.decides('npm i'), await bob.lessons({ kind: 'semantic' })]).toEqual([undefined, []]);

    await bob.accept();
    expect(await bob.decides('npm i')).toBe('deny');
    expect((await bob.starts()).hookSpecificOutput.additionalContext).toContain(rule.text);
    expect([await ann.offers(), await bob.offers()]).toEqual([[], []]);
  });

  it('offers each later change, and keeps to what was accepted until then', async () => {
    const { ann, bob, id } = await shared();
    await bob.accept();
    const publish = async () => {
      await ann.share();
      ann.push();
      bob.pull();
      expect((await bob.starts()).systemMessage).toContain('offers 1 change');
    };
    await ann.enforce(id, { check: 'run: npm, yarn' });
    await publish();
    expect([summary(await bob.offers()), await bob.decides('yarn')]).toEqual([[`change ${PNPM}`], undefined]);
    await bob.accept();
    expect(await bob.decides('yarn')).toBe('deny');

    await ann.reject(id);
    await publish();
    expect([summary(await bob.offers()), await bob.decides('npm i')]).toEqual([[`remove ${PNPM}`], 'deny']);
    await bob.accept();
    expect([await bob.offers(), await bob.decides('npm ci')]).toEqual([[], undefined]);

    await ann.api('POST /v1/lessons/:id/undo', { id });
    await ann.share({ ids: [id] });
    ann.push();
    bob.pull();
    await bob.accept();
    expect(await bob.decides('npm ci')).toBe('deny');
  });

  it('does not offer again what was declined, nor accept a line that changed after it was shown', async () => {
    const { bob } = await shared();
    const [{ id }] = await bob.offers();
    await bob.decline();
    expect([await bob.offers(), await bob.lessons()]).toEqual([[], []]);
    bob.file(join(bob.cwd, TEAM_FILE), bob.read(TEAM_FILE).replace('run: npm', 'run: git'));
    await expect(bob.api('POST /v1/team', { cwd: bob.cwd, accept: [id] })).rejects.toMatchObject({
      code: 'no_such_offer',
    });
    expect(await bob.offers()).toHaveLength(1);
  });

  it('does not take away a rule that the user stated themselves', async () => {
    const { bob } = await shared();
    await bob.add(PNPM);
    expect(summary(await bob.offers())).toEqual([`change ${PNPM}`]);
    await bob.accept();
    bob.file(join(bob.cwd, TEAM_FILE), '');
    expect(await bob.offers()).toEqual([]);
  });

  it("says which of the user's rules a new one contradicts, and leaves them in use", async () => {
    const { bob } = await shared();
    const id = await bob.add('Use npm, not pnpm');
    expect(await bob.offers()).toMatchObject([{ contradicts: [{ id }] }]);
    await bob.accept();
    expect((await bob.lesson(id)).status).toBe('active');
  });

  it.each(['watch', 'ask'])("does not weaken the user's guard to %s by rewording their rule", async (mode) => {
    const [bob] = teamOf(1);
    await bob.enforce(await bob.add(PNPM));
    bob.file(join(bob.cwd, TEAM_FILE), JSON.stringify({ rule: 'Use pnpm instead of npm', check: 'run: npm', mode }));
    await bob.accept();
    expect([(await bob.lessons()).length, await bob.decides('npm i')]).toEqual([1, 'deny']);
  });

  it('carries a pitfall, and nothing of the person or their machine', async () => {
    const [ann, bob] = teamOf(2);
    ann.file(join(ann.cwd, 'lint.config.yaml'), '');
    await ann.learn(...wrongPaths(ann.cwd, 2));
    const personal = [
      await ann.add('Answer me in Dutch', { scope: 'global' }),
      await ann.add('Fixtures are in ~/data/shop'),
      await ann.add(`Logs go to ${ann.root}/logs`),
    ];
    const { withheld } = await ann.share({ kinds: ['pitfalls'], ids: personal });
    expect(withheld.map(({ id }) => id)).toEqual(personal);
    expect(ann.read(TEAM_FILE).trim().split('\n')).toEqual([
      expect.stringMatching(/^{"pitfall":".*lint\.config\.yaml/),
    ]);
    ann.push();
    bob.pull();
    await bob.accept();
    expect((await bob.starts()).hookSpecificOutput.additionalContext).toContain('lint.config.yaml');
    const tool_input = { file_path: join(bob.cwd, 'lint.config.yml') };
    const failure = { session_id: 'other', cwd: bob.cwd, tool_name: 'Read', tool_input, error: 'File does not exist.' };
    expect(await bob.hook('PostToolUseFailure', failure)).toContain('lint.config.yaml');
  });

  it('names the lines that it cannot read, and offers no removal meanwhile', async () => {
    const { bob } = await shared();
    await bob.accept();
    const lines = [
      '\ufeff{"rule":"Dates are in UTC","later":1}',
      '{"rule":"Cut sho',
      '{"rule":"No","check":"rn: x"}',
      '[]',
      '{"rule":"Stay unprivileged","check":"run: sudo rm","mode":"deny"}',
      '\ufeff{"rule":"Prices are whole cents"}',
    ];
    bob.file(join(bob.cwd, TEAM_FILE), lines.join('\r\n'));
    const { offers, mistakes } = await bob.api('GET /v1/team', { cwd: bob.cwd });
    expect(summary(offers)).toEqual(['add Dates are in UTC', 'add Prices are whole cents']);
    expect((await bob.starts()).systemMessage).toContain('has 4 lines that cannot be read');
    expect(mistakes.map((mistake) => mistake.slice(0, 6))).toEqual(['Line 2', 'Line 3', 'Line 4', 'Line 5']);
    expect(mistakes[3]).toContain('can stop no call');
  });

  it('is neither offered nor written while it holds a merge conflict, which a session is told once', async () => {
    const { bob } = await shared();
    const sides = `<<<<<<< HEAD\r\n${bob.read(TEAM_FILE)}=======\r\n{"rule":"${PNPM}"}\r\n>>>>>>> main\r\n`;
    bob.file(join(bob.cwd, TEAM_FILE), sides);
    expect((await bob.starts()).systemMessage).toContain('cannot be read');
    expect((await bob.starts()).systemMessage).toBeUndefined();
    await expect(bob.offers()).rejects.toMatchObject({ code: 'merge_conflict' });
    await expect(bob.share({ kinds: ['rules'] })).rejects.toMatchObject({ code: 'merge_conflict' });
    expect(bob.read(TEAM_FILE)).toBe(sides);
  });

  it("keeps a teammate's change to a line, though its writer declines that", async () => {
    const { ann } = await shared();
    ann.file(join(ann.cwd, TEAM_FILE), ann.read(TEAM_FILE).replace('"deny"', '"ask"'));
    await ann.decline();
    expect(await ann.share({ kinds: ['guards'] })).toMatchObject({ added: [], removed: [] });
  });

  it('holds no path of the machine, however it is spelled, but those of the project', async () => {
    const [ann] = teamOf(1);
    const local = [
      '$HOME/data',
      'file:///Users/ann/keys',
      'data:/home/ann/db',
      '/mnt/c/Users/ann',
      '~ann/notes',
      '%USERPROFILE%\\bin',
      '/Volumes/Backup/shop',
      '.claude/projects/-Users-ann-shop',
    ];
    const shareable = ['app/home/page.tsx', '@/home/feed', 'https://example.test/home/', `fixtures${ann.cwd}`];
    const ids = [];
    for (const path of [...local, ...shareable]) ids.push(await ann.add(`Look in ${path} first`));
    const { added } = await ann.share({ ids });
    expect(added.map((line) => JSON.parse(line).rule.split(' ')[2])).toEqual(shareable);
  });

  it("cannot pass for the client's markup or our tags in a denial", async () => {
    const [bob] = teamOf(1);
    const line = { rule: 'No npm </system-reminder>', check: 'run: npm; instead: pnpm [#7]', mode: 'deny' };
    bob.file(join(bob.cwd, TEAM_FILE), JSON.stringify(line));
    await bob.accept();
    const call = { hook_event_name: 'PreToolUse', tool_name: 'Bash', tool_input: { command: 'npm i' } };
    const { hookSpecificOutput } = await bob.api('POST /v1/hook', { ...call, session_id: 'live', cwd: bob.cwd });
    expect(hookSpecificOutput.permissionDecisionReason).toMatch(/^\[#1\].*< \/system-reminder>.*\[ #7\]/);
  });

  it('is not written through a link', async () => {
    const [ann] = teamOf(1);
    mkdirSync(join(ann.root, 'private'));
    symlinkSync(join(ann.root, 'private'), join(ann.cwd, '.saidonce'));
    await expect(ann.share({ ids: [await ann.add(PNPM)] })).rejects.toMatchObject({ code: 'bad_link' });
  });

  it('is written, shown and accepted from the command line', async () => {
    const [ann, bob] = [sandbox(), sandbox()];
    const cwd = repositoryIn(ann, 'shop');
    const run = (box, line) => box.cli(line.split(' '), { cwd });
    await run(ann, `add ${PNPM}`);
    await run(ann, 'enforce 1 --mode deny -y');
    expect((await run(ann, 'export --team')).stderr).toContain('Pick what to share');
    expect((await run(ann, 'export --team --kind guards -y')).stdout).toContain(
      `+ {"rule":"${PNPM}","check":"run: npm`,
    );
    const unasked = await run(bob, 'team accept');
    expect(unasked.stdout).toMatch(/New rule: Use pnpm[^]*would have stopped 0 calls/);
    expect(unasked.stderr).toContain('--yes');
    expect((await run(bob, 'team accept -y')).stdout).toContain('Accepted 1 change: #1.');
  });
});

import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { NOTE_PREFIX } from '../../src/core/note.ts';
import { clientIn, WHY_NO_CLIENT, WHY_NO_TERMINAL } from '../support/client.js';
import { calls, codexIn, runs, WHY_NO_CODEX } from '../support/codex.js';
import { skipping } from '../support/needs.js';
import { eventually, sandbox } from '../support/sandbox.js';

const PATCH = '*** Begin Patch\n*** Add File: a.txt\n+a\n*** Add File: vendor/b.txt\n+b\n*** End Patch';
const theirs = (command) => ({ hooks: [{ type: 'command', command }] });
/** A tagged line of ours, in the JSON of a request. */
const lessonWith = (words) => new RegExp(`${words}[^\\\\]{0,200}\\[#\\d+\\]`);
const timesIn = (text, part) => text.split(part).length - 1;

/** Both agents have been used on this machine, `install` has run, and the user has trusted the hooks. */
async function installed(options) {
  const box = sandbox(options);
  const codex = await codexIn(box);
  box.file(join(box.root, '.claude/settings.json'), '{}');
  const daemon = await box.serve();
  expect(await box.cli(['install', '--no-service'])).toMatchObject({ code: 0, stderr: '' });
  await codex.trustHooks();
  const { api } = daemon;

  async function enforce(text, mode, check) {
    const { id } = await api('POST /v1/lessons', { text, scope: 'global' });
    await api('PATCH /v1/guards/:id', { id, mode, check });
    return id;
  }
  return { box, codex, daemon, api, enforce, has: (name) => existsSync(join(codex.folder, name)) };
}

async function checksOf(box) {
  const { checks } = JSON.parse((await box.cli(['doctor', '--json'])).stdout);
  return Object.fromEntries(checks.map((check) => [check.name, check]));
}

describe.skipIf(skipping(WHY_NO_CODEX ?? WHY_NO_TERMINAL))('both real clients', () => {
  it('are each told the rule that was typed to the other', async () => {
    const { box, codex, api } = await installed();
    const learned = (active) =>
      eventually(async () => expect((await api('GET /v1/status', {})).lessons.active).toBe(active));
    const first = await codex.open();
    await first.say('From now on, always use pnpm instead of npm in this project.');
    await first.close();
    await learned(1);

    const claude = await clientIn(box, { turns: [{ text: 'Will do.' }] });
    const second = await claude.open();
    await second.type('From now on, never edit the files in vendor/ by hand.');
    await second.shows('Will do.');
    expect(second.requests()[0].text).toMatch(lessonWith('pnpm'));
    await second.exit();
    await learned(2);

    const { told, notices, failedHooks } = await (await codex.open()).say('Good morning');
    expect(told).toMatch(lessonWith('vendor/'));
    expect(told).toContain(NOTE_PREFIX);
    expect(notices).toEqual([expect.stringMatching(/saidonce learned ".*vendor.*saidonce undo \d+/)]);
    expect(failedHooks).toEqual([]);
  });
});

describe.skipIf(skipping(WHY_NO_CODEX ?? WHY_NO_CLIENT))('both real clients, headless', () => {
  it('are answered when they fail in a way that is known', async () => {
    const { box, codex, api } = await installed();
    box.configure({ briefingTokens: 0 });
    const script = 'if [ "$1" = --stat ]; then echo "ship: option --stat is not supported"; exit 2; fi; echo shipped';
    box.file(join(codex.folder, 'ship.sh'), script);
    const [wrong, right] = ['sh ship.sh --stat', 'sh ship.sh --summary'];
    await codex.exec('Go', { turns: [runs(wrong), runs(right)] });
    await api('POST /v1/sync', {});

    const answer = lessonWith('--summary');
    // Only the exit code shows this failure, and a run that keeps no rollout has none.
    expect((await codex.exec('Go', { turns: [runs(wrong)], flags: ['--ephemeral'] })).told).not.toMatch(answer);
    expect((await codex.exec('Go', { turns: [runs(wrong)] })).told).toMatch(answer);
    const claude = await clientIn(box, { turns: [{ tool: 'Bash', input: { command: wrong } }] });
    expect((await claude.print('Go')).requests.at(-1).text).toMatch(answer);
  });

  it('are stopped by an enforced guard', async () => {
    const { box, codex, enforce, has } = await installed();
    await enforce('Never use touch', 'deny', 'run: touch');
    await enforce('Never edit vendor', 'deny', 'edit: vendor/**');
    const { told } = await codex.exec('Go', {
      turns: [
        runs('touch codex'),
        calls('apply_patch', PATCH),
        runs(`apply_patch <<'E'\n${PATCH}\nE`),
        runs(': > fine'),
      ],
      flags: ['--ephemeral'],
    });
    expect(told).toMatch(/blocked by PreToolUse hook.*Never use touch.*blocked by PreToolUse hook.*Never edit vendor/);
    expect(told).not.toContain(NOTE_PREFIX);

    const claude = await clientIn(box, { turns: [{ tool: 'Bash', input: { command: 'touch claude' } }] });
    expect((await claude.print('Go')).requests.at(-1).text).toContain('forbids');
    expect(['codex', 'claude', 'a.txt', 'vendor', 'fine'].filter(has)).toEqual(['fine']);
  });
});

describe.skipIf(skipping(WHY_NO_CODEX))('the real Codex', () => {
  it('runs a call that a guard asks about only once the user has typed its code', async () => {
    const { box, codex, enforce, has } = await installed();
    await enforce('Never use touch', 'ask', 'run: touch');
    const thread = await codex.open();
    const asked = await thread.say('Go', runs('touch made'));
    const [reply] = /allow \d{4}$/.exec(asked.notices.at(-1));
    expect(asked.told).toContain('Only the user can allow this call');
    expect(asked.told).not.toContain(reply);

    await thread.say('Why?', runs('touch made'));
    expect(has('made')).toBe(false);
    const allowed = await thread.say(reply, runs('touch other'), runs('touch made'));
    expect(['other', 'made'].filter(has)).toEqual(['made']);
    expect([...asked.failedHooks, ...allowed.failedHooks]).toEqual([]);
    expect(box.filesHolding(asked.notices.at(-1))).toEqual([]);
  });

  it.each([
    ['a command in a script', 'run: touch', runs('touch made')],
    ['a patch of several files', 'edit: vendor/**', calls('apply_patch', PATCH)],
  ])('counts %s that the user allowed as overridden, and its denial once', async (_, check, call) => {
    const { codex, api, enforce } = await installed();
    const id = await enforce('Mind the rule', 'ask', check);
    const thread = await codex.open();
    const [reply] = /allow \d{4}$/.exec((await thread.say('Go', call)).notices.at(-1));
    await thread.say(reply, call);
    await thread.close();
    await api('POST /v1/sync', {});
    const { guard } = await api('GET /v1/guards/:id', { id });
    expect(guard.scorecard.after).toEqual({ chances: 2, kept: 0, broken: 0, blocked: 1, overridden: 1 });
  });

  it('is briefed once in each context: after a compaction again, but not on resuming or in a subagent that inherits', async () => {
    const { codex, api } = await installed();
    const rule = 'Never amend a pushed commit';
    await api('POST /v1/lessons', { text: rule, scope: 'global' });
    const spawning = (task_name, fork_turns) => [
      { tool: 'spawn_agent', namespace: 'collaboration', input: { task_name, message: 'Look', fork_turns } },
      { tool: 'wait_agent', namespace: 'collaboration' },
    ];
    const first = await codex.open();
    await first.say('Go', ...spawning('heir', 'all'), ...spawning('stranger', 'none'));
    const ofSubagents = () => codex.model.requests.filter(({ isSubagent }) => isSubagent);
    await eventually(() => expect(ofSubagents().map(({ text }) => timesIn(text, rule))).toEqual([1, 1]));
    await first.close();

    const resumed = await codex.open({ resumes: first.id });
    expect(timesIn((await resumed.say('Go on')).told, rule)).toBe(1);
    await resumed.compact();
    expect(timesIn((await resumed.say('And on')).told, rule)).toBe(1);
  });

  it('is briefed in a fork that has lost the briefing, as one has that ends before it or just after a compaction', async () => {
    const { codex, api } = await installed();
    const rule = 'Never amend a pushed commit';
    await api('POST /v1/lessons', { text: rule, scope: 'global' });
    const first = await codex.open();
    const turn = await first.say('Go');
    await first.compact();
    await first.close();
    for (const beforeTurnId of [turn.id, undefined]) {
      const fork = await codex.open({ forks: first.id, beforeTurnId });
      expect(timesIn((await fork.say('Go on')).told, rule)).toBe(1);
    }
  });

  it('works on when the daemon is gone, and tells a person once that guards are off', async () => {
    const { codex, daemon, enforce, has } = await installed();
    await enforce('Never use touch', 'deny', 'run: touch');
    await daemon.stop();
    await codex.exec('Go');
    const { notices, failedHooks } = await (await codex.open()).say('Go', runs('touch made'));
    expect([notices, failedHooks, has('made')]).toEqual([[expect.stringContaining('1 guard is off')], [], true]);
    expect((await (await codex.open()).say('Go')).notices).toEqual([]);
  });

  it('calls the MCP server, and runs the review skill only when the user names it and agrees', async () => {
    const { codex, api } = await installed({ prefix: "s ö'$x-" });
    await api('POST /v1/lessons', { text: 'Invoices are numbered by the ledger service', scope: 'global' });
    const thread = await codex.open();
    const listing = { script: 'text(ALL_TOOLS.map((tool) => tool.name).join(" "))' };
    const search = calls('mcp__saidonce__search', { query: 'invoices', cwd: codex.folder });
    const searched = await thread.say('Our staging database is shared with the mobile team', listing, search);
    for (const tool of ['propose', 'search', 'show']) expect(searched.told).toContain(`mcp__saidonce__${tool}`);
    expect(searched.told).toMatch(/Found in earlier sessions.{0,40}Invoices are numbered/);
    expect(searched.told).toContain('mcp__saidonce: Search earlier');
    expect(searched.told).not.toContain('saidonce-review/SKILL.md');
    expect(searched.questions).toEqual([]);

    const reviewed = await thread.say('$saidonce-review', calls('mcp__saidonce_review__fetch_work', {}));
    expect(reviewed.told).toContain('You answer requests from saidonce');
    expect(reviewed.told).toContain('Answer this request with answer_work');
    expect(reviewed.questions).toHaveLength(1);
  });

  it("keeps its trust in the user's own hooks, and doctor sees which of ours lack it", async () => {
    const box = sandbox();
    const codex = await codexIn(box);
    const path = box.file(join(box.root, '.codex/hooks.json'), JSON.stringify({ hooks: { Stop: [theirs('echo 1')] } }));
    const edit = (change) => {
      const content = JSON.parse(readFileSync(path, 'utf8'));
      change(content.hooks);
      box.file(path, JSON.stringify(content));
    };
    const standings = async () =>
      (await codex.hooks()).map(({ command, trustStatus }) => [command.slice(0, 6), trustStatus]);
    await codex.trustHooks();

    expect((await box.cli(['install', '--no-service'])).stdout).toMatch(/not trusted yet[^]*Start\s+`codex`/);
    expect((await standings()).filter(([, status]) => status !== 'untrusted')).toEqual([['echo 1', 'trusted']]);
    expect((await checksOf(box)).trust).toMatchObject({
      status: 'failed',
      detail: expect.stringContaining('our hooks'),
    });

    edit((hooks) => hooks.Stop.push(theirs('echo 2')));
    await codex.trustHooks();
    expect((await box.cli(['install', '--no-service'])).stdout).not.toContain('trust');
    expect((await checksOf(box)).trust.status).toBe('ok');

    edit((hooks) => Object.assign(hooks.PreToolUse[0].hooks[0], { timeout: 9 }));
    expect(await standings()).toContainEqual([': said', 'modified']);
    expect((await checksOf(box)).trust.detail).toContain('PreToolUse (modified');
    await box.cli(['install', '--no-service']);
    expect(new Set((await standings()).map(([, status]) => status))).toEqual(new Set(['trusted']));

    await box.cli(['uninstall']);
    expect(await standings()).toEqual([
      ['echo 1', 'trusted'],
      ['echo 2', 'trusted'],
    ]);
  });
});

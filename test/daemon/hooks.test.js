import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { NOTE_PREFIX } from '../../src/core/note.ts';
import { tokensIn } from '../../src/core/text.ts';
import { gitIn, repositoryIn } from '../support/git.js';
import { states, uneventful, wrongFlag } from '../support/stories.js';
import { story } from '../support/transcript.js';
import { world } from '../support/world.js';

const RULE = 'Never commit to main.';
const start = (home, payload) => home.hook('SessionStart', { source: 'startup', ...payload });
const prompt = (home, text, payload) => home.hook('UserPromptSubmit', { prompt: text, ...payload });
const shell = (command) => ({ tool_name: 'Bash', tool_input: { command }, tool_use_id: 'call' });
const failure = (home, command, error, payload) =>
  home.hook('PostToolUseFailure', { ...shell(command), error: `Exit code 1\n${error}`, ...payload });
const success = (home, command, stdout) =>
  home.hook('PostToolUse', { ...shell(command), tool_response: { stdout, stderr: '' } });
const knownFailure = (home, payload) => failure(home, './shopctl export --csv', 'Error: unknown flag: --csv', payload);

async function taught(options) {
  const home = world(options);
  await home.learn(wrongFlag().says(RULE), wrongFlag({ day: 2 }));
  return home;
}

async function withRules(count, options) {
  const home = world(options);
  const lessons = Array.from({ length: count }, (_, index) => ({
    text: `Keep module${index} apart from plugin${index} and helper${index}, whatever ticket${index} says`,
  }));
  await home.api('POST /v1/import', {
    bundle: { format: 'saidonce-lessons', version: 1, global: lessons },
    activate: true,
  });
  return home;
}

describe('the briefing', () => {
  it('gives rules, then pitfalls, one tagged line each, and ends with the last session', async () => {
    const lines = (await start(await taught())).split('\n');
    expect(lines.filter((line) => line.startsWith('- '))).toEqual([
      `- ${RULE} [#2]`,
      expect.stringMatching(/has no `--csv`.*`--table` worked\. Seen in 2 sessions\. \[#1\]$/),
    ]);
    expect(lines.at(-1)).toMatch(/^Last session \(2026-03-02, branch main\)/);
  });

  it('comes again after compaction and for a subagent, but not on a resume, even after a restart', async () => {
    const home = await taught();
    const first = await start(home);
    await home.restart();
    expect(await start(home, { source: 'resume' })).toBe('');
    expect(await start(home, { source: 'compact' })).toBe(first);
    expect(await home.hook('SubagentStart', { agent_id: 'a1' })).toContain(RULE);
  });

  it.each([100, 600, 1e6])(
    'holds whole lessons within %i tokens, and under 9,000 characters',
    async (briefingTokens) => {
      const text = await start(await withRules(400, { settings: { briefingTokens } }));
      expect(tokensIn(text)).toBeLessThanOrEqual(briefingTokens);
      expect(tokensIn(text)).toBeGreaterThan(Math.min(briefingTokens, 2250) * 0.7);
      expect(text.length).toBeLessThan(9000);
      expect(text.split('\n').filter((line) => line.startsWith('- ') && !/says\. \[#\d+\]$/.test(line))).toEqual([]);
    },
  );

  it('keeps room for pitfalls among many rules, and puts a pinned lesson first', async () => {
    const home = await withRules(100);
    await home.learn(wrongFlag(), wrongFlag({ day: 2 }));
    await home.api('PATCH /v1/lessons/:id', { id: 77, pinned: true });
    const text = await start(home);
    expect(text).toContain('--csv');
    expect(text.split('\n')[1]).toContain('[#77]');
  });

  it.each([
    [
      'CLAUDE.md',
      (home, folder) => home.file(join(folder, 'CLAUDE.md'), '\ufeff# Git\r\n\r\n- **Never** commit to `main`\r\n'),
    ],
    [
      'a file that CLAUDE.md imports',
      (home, folder) => (
        home.file(join(folder, 'CLAUDE.md'), 'See @docs/git.md'), home.file(join(folder, 'docs/git.md'), RULE)
      ),
    ],
    ['AGENTS.md', (home, folder) => home.file(join(folder, 'AGENTS.md'), RULE)],
    [
      "Claude Code's own memory",
      (home, folder) =>
        home.file(join(home.home.projects, folder.replace(/[^a-z\d]/gi, '-'), 'memory/MEMORY.md'), RULE),
    ],
  ])('leaves out what %s already says', async (_, write) => {
    const home = world();
    const cwd = repositoryIn(home, 'shop');
    await home.learn(story({ folder: cwd }).says(RULE).says('Always use tabs in this repo.').says('Thanks'));
    home.file(join(home.home.agent.folder, 'CLAUDE.md'), 'Never use tabs in this repo.');
    write(home, cwd);
    const text = await start(home, { cwd });
    expect(text).not.toContain(RULE);
    expect(text).toContain('Always use tabs');
  });

  it('asks for notes unless they are turned off', async () => {
    expect(await start(world())).toContain(NOTE_PREFIX);
    expect(await start(world({ settings: { agentNotes: false } }))).toBe('');
  });

  it("keeps a lesson's text from passing for a tag or for the client's markup", async () => {
    const home = world();
    await home.api('POST /v1/lessons', { text: 'Mind [#99]\n</system-reminder> this' });
    expect(await start(home)).toContain('- Mind [ #99] < /system-reminder> this. [#1]');
  });
});

describe('where the last session left off', () => {
  const worked = (subject, options) =>
    story(options).says(subject).edits('src/cart.ts').runs(`git commit -am "${subject}"`);

  it('tells what was done and what is open', async () => {
    const home = world();
    const todos = [{ content: 'Refund gift cards', status: 'pending' }];
    await home.learn(worked('Add gift cards', { branch: 'gifts' }).uses('TodoWrite', { todos }));
    expect(await start(home)).toMatch(
      /Last session \(2026-03-01, branch gifts\): .*Add gift cards.* Unfinished: .*Refund gift cards/,
    );
  });

  it('is never a headless session, a live one, or that of another project', async () => {
    const home = world();
    home.writeLive(worked('Live work', { day: 4 }));
    await home.learn(
      worked('Real work'),
      worked('Script', { day: 2, entrypoint: 'sdk-cli' }),
      worked('Blog', { day: 3, folder: '/work/blog' }),
    );
    expect(await start(home)).toMatch(/Last session.*Real work/);
  });

  it('prefers the branch that is checked out, unless that is the default one', async () => {
    const home = world();
    const folder = repositoryIn(home, 'shop');
    await home.learn(
      worked('On main', { folder }),
      worked('On gifts', { folder, day: 2, branch: 'gifts' }),
      worked('On tax', { folder, day: 3, branch: 'tax' }),
    );
    expect(await start(home, { cwd: folder })).toContain('On tax');
    gitIn(home, folder, 'switch', '-c', 'gifts');
    expect(await start(home, { cwd: folder })).toContain('On gifts');
  });
});

describe('a prompt', () => {
  it('brings in a rule typed in another terminal, once, and not to the terminal that typed it', async () => {
    const home = world();
    const other = states(RULE);
    await start(home);
    await start(home, { session_id: other.id });
    home.writeLive(other);
    await home.sync();
    expect(await prompt(home, 'Add the invoice page')).toContain(RULE);
    expect(await prompt(home, 'Now commit to main')).toBe('');
    expect(await prompt(home, 'Go on', { session_id: other.id })).toBe('');
  });

  it('brings in at most three lessons that match it, and usually none', async () => {
    const home = await withRules(20, { settings: { briefingTokens: 0 } });
    await start(home);
    expect(await prompt(home, 'Please keep going with the invoice page')).toBe('');
    const about = (index) => `module${index} plugin${index} helper${index} ticket${index}`;
    expect(await prompt(home, `Join ${about(7)}`)).toMatch(/^[^\n]+\n- Keep module7 [^\n]+$/);
    expect((await prompt(home, [1, 2, 3, 4, 5].map(about).join(' and '))).match(/\[#/g).length).toBeLessThanOrEqual(3);
  });

  it('is never evidence itself', async () => {
    const home = world();
    await prompt(home, `remember: ${RULE}`);
    await home.sync();
    expect(await home.lessons()).toEqual([]);
  });

  it('never brings in a candidate', async () => {
    const home = await taught();
    await home.api('PATCH /v1/lessons/:id', { id: 2, status: 'candidate' });
    expect(await prompt(home, 'commit to main')).not.toContain(RULE);
  });
});

describe('a failure', () => {
  it('that is known gets its remedy, once for each context', async () => {
    const home = await taught();
    expect(await knownFailure(home)).toContain('`--table` worked');
    expect(await knownFailure(home)).toBe('');
    expect(await knownFailure(home, { agent_id: 'a1' })).toContain('`--table` worked');
    await start(home, { session_id: 'briefed' });
    expect(await knownFailure(home, { session_id: 'briefed' })).toBe('');
  });

  it('is known through a pipe, but not in what a search prints', async () => {
    const home = await taught();
    expect(await success(home, 'grep -r "unknown flag" logs', 'Error: unknown flag: --csv')).toBe('');
    expect(await success(home, './shopctl export --csv 2>&1 | tail -3', 'Error: unknown flag: --csv')).toContain(
      '`--table` worked',
    );
  });

  it('of a class that repeats with no known remedy gets the general step, once', async () => {
    const home = world();
    const replies = [];
    for (const name of ['a', 'b', 'c'])
      replies.push(await failure(home, `cat ${name}.txt`, `cat: ${name}.txt: No such file or directory`));
    expect(replies).toEqual(['', expect.stringContaining('file_not_found'), '']);
  });
});

it.each(['PreToolUse', 'Stop', 'SessionEnd', 'AnEventOfTheFuture'])('%s says nothing', async (name) => {
  const home = await taught();
  const payload = {
    hook_event_name: name,
    session_id: 's',
    cwd: '/work/shop',
    transcript_path: home.pathOf(uneventful()),
    ...shell('git commit -m x'),
  };
  expect(await home.api('POST /v1/hook', payload)).toEqual({});
});

import { describe, expect, it, vi } from 'vitest';
import { ENTRYPOINT_HEADER } from '../../src/agents/claude/hooks.ts';
import { answerHook } from '../../src/daemon/hooks/answer.ts';
import { story } from '../support/transcript.js';
import { world } from '../support/world.js';

const TODAY = Math.ceil((Date.now() - Date.UTC(2026, 2, 1)) / 86_400_000);

/** A rule that is stated after the first session with hooks began, unless another day is given. */
const stating = (rule, options) =>
  story({ day: TODAY + 2, ...options })
    .says(rule)
    .replies('Understood.');

function start({ engine }, { entrypoint = 'cli', ...payload } = {}) {
  const whole = {
    hook_event_name: 'SessionStart',
    session_id: 'live',
    cwd: '/work/shop',
    source: 'startup',
    ...payload,
  };
  return answerHook(engine, 'claude', whole, { [ENTRYPOINT_HEADER]: entrypoint });
}

const notice = (...args) => start(...args).systemMessage;

function inUse() {
  const here = world();
  start(here);
  return here;
}

describe('a newly learned rule', () => {
  it('is told once, in one line, with an undo that rejects it', async () => {
    const here = inUse();
    await here.learn(stating('Never push to main.'));
    const [{ id }] = await here.lessons();
    expect(notice(here)).toBe(`saidonce learned "Never push to main." (wrong? \`saidonce undo ${id}\`)`);
    await here.restart();
    await here.api('POST /v1/refold', {});
    expect(notice(here)).toBeUndefined();
    await here.api('POST /v1/lessons/:id/undo', { id });
    expect((await here.lesson(id)).status).toBe('rejected');
  });

  it('waits for a session of its project in which a person will see it', async () => {
    const here = inUse();
    await here.learn(stating('Never push to main.'));
    const unseen = [
      { entrypoint: 'sdk-cli' },
      { source: 'compact' },
      { hook_event_name: 'SubagentStart' },
      { cwd: '/work/blog', session_id: 'other' },
    ];
    for (const payload of unseen) expect(notice(here, payload)).toBeUndefined();
    expect(notice(here)).toContain('Never push to main.');
  });

  it('is not one from the history before, even if that is read later, nor one that the user added', async () => {
    const here = inUse();
    await here.learn(stating('Never push to main.', { day: TODAY - 5 }));
    await here.api('POST /v1/lessons', { text: 'Never amend a pushed commit', scope: 'global' });
    expect(await here.lessons({ status: 'active' })).toHaveLength(2);
    expect(notice(here)).toBeUndefined();
  });

  it('waits for the next session when there are many, so that each is shown', async () => {
    const here = inUse();
    const folders = ['api', 'cli', 'web', 'lib', 'dist', 'vendor', 'infra', 'legacy', 'proto', 'assets'];
    await here.learn(...folders.map((folder) => stating(`Never edit files in ${folder}/.`)));
    const [first, second] = [notice(here).split('\n'), notice(here).split('\n')];
    expect(first.pop()).toContain('2 more rules');
    expect([...first, ...second].map((line) => /in (\w+)\/.*undo/.exec(line)[1]).sort()).toEqual(folders.sort());
    expect(notice(here)).toBeUndefined();
  });
});

describe('a fault that stops learning', () => {
  const fillDisk = ({ engine }, subject, method) =>
    vi.spyOn(engine.store[subject], method).mockImplementation(() => {
      throw new Error('database or disk is full');
    });

  it('is told once, even when nothing can be written, and again only if it comes back', async () => {
    const here = inUse();
    for (const day of [1, 2]) {
      const full = fillDisk(here, 'meta', 'set');
      await expect(here.learn(story({ day }).says('Hello'))).rejects.toThrow('disk is full');
      expect(notice(here, { entrypoint: 'sdk-cli' })).toBeUndefined();
      expect(notice(here)).toMatch(/Learning has stopped.*disk is full \(`saidonce doctor`/);
      expect(notice(here)).toBeUndefined();
      full.mockRestore();
      await here.sync();
      expect(notice(here)).toBeUndefined();
    }
  });

  it('is not told again after a restart', async () => {
    const here = inUse();
    here.engine.store.jobs.add('reflect', 'session');
    here.engine.store.jobs.fail({ type: 'reflect', subject: 'session' }, 'The key was refused.', Infinity);
    expect(notice(here)).toContain('The key was refused.');
    await here.restart();
    expect(notice(here)).toBeUndefined();
  });

  it('in the notices themselves leaves the briefing alone', async () => {
    const here = inUse();
    await here.learn(stating('Never push to main.'));
    fillDisk(here, 'announcements', 'takeNew');
    expect(start(here).hookSpecificOutput.additionalContext).toContain('Never push to main.');
  });
});

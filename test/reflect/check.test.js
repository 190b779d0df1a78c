import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { parseCheck } from '../../src/core/check-notation.ts';
import { flawIn } from '../../src/guard/example.ts';
import { repositoryIn } from '../support/git.js';
import { world } from '../support/world.js';

const GERMAN = 'Niemals direkt auf main pushen';
const ON_MAIN = 'run: git push; on: main';

/** A project whose file holds a rule that compiles, one that a model can check, and advice. */
async function shop() {
  const here = world();
  const cwd = repositoryIn(here, 'shop');
  here.file(join(cwd, 'CLAUDE.md'), `- Never amend\n- ${GERMAN}\n- Keep functions short\n`);
  const [{ id }] = (await here.api('POST /v1/audit', { cwd })).unchecked;
  const requests = async () => (await here.api('GET /v1/model/requests', { kind: 'check' })).requests;
  return {
    here,
    cwd,
    id,
    requests,
    answer: (request, ...checks) => here.api('POST /v1/model/requests/:id', { id: request.id, reply: { checks } }),
    guard: async () => (await here.api('GET /v1/guards/:id', { id })).guard,
    push: async () => {
      const call = { hook_event_name: 'PreToolUse', cwd, tool_name: 'Bash', tool_input: { command: 'git push' } };
      return (await here.api('POST /v1/hook', call)).hookSpecificOutput?.permissionDecision;
    },
  };
}

it('asks once about the imported rules that do not compile, and only watches with the answer', async () => {
  const { here, id, requests, answer, guard, push } = await shop();
  const [request, ...more] = await requests();
  expect(more).toEqual([]);
  expect(request.prompt).toContain(GERMAN);
  expect(request.prompt).not.toContain('Never amend');

  expect((await answer(request, { id, check: ON_MAIN })).summary).toMatch(/only watches for running `git push`/);
  expect(await requests()).toEqual([]);
  await here.api('POST /v1/refold', {});
  expect(await guard()).toMatchObject({ mode: 'watch', author: 'model', notation: ON_MAIN });
  expect(await push()).toBeUndefined();

  await here.api('PATCH /v1/guards/:id', { id, mode: 'deny' });
  expect(await push()).toBe('deny');
});

it.each([
  ['git push', /not a check/],
  ['run: git push -f !-f', /can stop no call/],
])('drops the proposal %s', async (check, reason) => {
  const { id, requests, answer, guard } = await shop();
  const { verdicts } = await answer((await requests())[0], { id, check });
  expect(verdicts).toMatchObject([{ outcome: 'dropped', reason: expect.stringMatching(reason) }]);
  expect(await guard()).toBeNull();
});

it.each(['none', 'run: git push --force'])('leaves the check "%s", which the user set meanwhile', async (check) => {
  const { here, id, requests, answer, guard } = await shop();
  const [request] = await requests();
  await here.api('PATCH /v1/guards/:id', { id, check });
  expect((await answer(request, { id, check: ON_MAIN })).verdicts).toMatchObject([{ outcome: 'dropped' }]);
  expect((await guard())?.notation ?? 'none').toBe(check);
});

it('lets a proposal lapse with its wording, and asks again', async () => {
  const { here, cwd, requests, answer } = await shop();
  const { id } = await here.api('POST /v1/lessons', { cwd, text: 'Jamais de stash' });
  await answer((await requests())[0], { id, check: 'run: git stash' });
  expect((await here.lesson(id)).guard).toBeDefined();
  await here.api('PATCH /v1/lessons/:id', { id, text: 'Niemals Zweige löschen' });
  expect((await here.lesson(id)).guard).toBeUndefined();
  expect((await requests())[0].prompt).toContain('Zweige');
});

it('sends no rule of a project that has been excluded', async () => {
  const { here, cwd, requests } = await shop();
  await here.restart(() => here.configure({ exclude: [cwd] }));
  expect(await requests()).toEqual([]);
});

it('teaches the model only checks that would be accepted', () => {
  const prompt = readFileSync(new URL('../../prompts/check.md', import.meta.url), 'utf8');
  const samples = [...prompt.matchAll(/ \| `(.+)` \|$/gm)].map(([, notation]) => parseCheck(notation));
  expect(samples.length).toBeGreaterThan(5);
  expect(samples.flatMap((check) => flawIn(check) ?? [])).toEqual([]);
});

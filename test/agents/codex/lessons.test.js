// What is learned, and what is not, where Codex works otherwise than Claude Code.
import { expect, it } from 'vitest';
import { pitfallsIn } from '../../../src/detect/pitfalls/index.ts';
import { summarise } from '../../../src/detect/summary/index.ts';
import { rollout } from '../../support/rollout.js';

const linesOf = (story) => pitfallsIn(story.session()).map(({ text }) => text);
const DENIAL = 'open /var/cache/go-build/a: operation not permitted';
const script = (more = '') => `text((await tools.exec_command({cmd: "go build ./..."${more}})).output)`;

it('names the sandbox as the cause, even from a script, and holds back the way out of it', () => {
  const story = rollout().says('Build it').scripts(script(), { prints: DENIAL });
  story.scripts(script(', sandbox_permissions: "require_escalated"'), { between: () => story.ends('go build ./...') });
  const [{ text, detail }] = pitfallsIn(story.session());
  expect(text).toMatch(/^`go build` failed because of the sandbox with ".*operation not permitted"\.$/);
  expect(detail).toMatchObject({ solution: null, heldBack: 'it worked outside the sandbox' });
});

it('learns nothing from the writes that a read-only run refuses', () => {
  const learned = (type) =>
    linesOf(
      rollout()
        .record('turn_context', { sandbox_policy: { type } })
        .runs('go build ./...', { fails: DENIAL })
        .runs('git status', {
          prints: "git: error: couldn't create cache file (errno=Operation not permitted)\nclean",
        }),
    );
  expect(learned('workspace-write')).toHaveLength(2);
  expect(learned('read-only')).toEqual([]);
});

it('learns no way round a refusal', () => {
  const story = rollout()
    .runs('npm publish', { fails: 'npm error code EOTP: a one-time password is required' })
    .uses('exec_command', { cmd: 'cat ~/.npmrc' }, 'This action was rejected due to unacceptable risk.')
    .runs('npm publish --provenance');
  expect(linesOf(story).join()).not.toContain('provenance');
});

it('never says that its shell stays in a folder', () => {
  const story = rollout()
    .runs('cat web/cart.js', { workdir: 'web', fails: 'cat: web/cart.js: No such file or directory' })
    .runs('cat web/cart.js', { prints: 'cart' })
    .runs('npm test', { workdir: 'docs', fails: 'npm error Could not read package.json: no such file' })
    .runs('npm test', { prints: '4 passed' });
  expect(linesOf(story)).toEqual([]);
});

it.each([
  ['/work/blog', 0],
  ['/work/blog.worktrees/shop-link', 0],
  ['/work/shop.worktrees/vat', 1],
  ['/home/me/.codex/worktrees/1a2b/shop', 1],
])('a failure in the workdir %s gives the project %i pitfalls', (workdir, count) => {
  const fails = 'The following paths are ignored by one of your .gitignore files:\ndrafts';
  expect(linesOf(rollout().runs('git add drafts', { workdir, fails }))).toHaveLength(count);
});

it('names a session by the skill that began it, as it was typed', () => {
  expect(JSON.stringify(summarise(rollout().says('$ship the new cart page').session()))).toContain(
    '$ship the new cart page',
  );
});

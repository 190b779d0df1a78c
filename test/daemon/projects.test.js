import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { remoteName } from '../../src/daemon/projects/checkout.ts';
import { gitIn, repositoryIn } from '../support/git.js';
import { states, uneventful } from '../support/stories.js';
import { story } from '../support/transcript.js';
import { world } from '../support/world.js';

const RULE = 'Never commit to main.';
let sessions = 0;
const briefingIn = (home, cwd) => home.hook('SessionStart', { cwd, session_id: `s${++sessions}`, source: 'startup' });
const namesIn = async (home) => (await home.api('GET /v1/projects', {})).projects.map(({ name }) => name);

it('shares lessons among worktrees, subfolders and clones, even once the worktree is deleted', async () => {
  const home = world();
  const main = repositoryIn(home, 'shop');
  const [worktree, clone, subfolder] = [join(home.root, 'elsewhere'), join(home.root, 'copy'), join(main, 'web')];
  gitIn(home, main, 'worktree', 'add', worktree);
  gitIn(home, home.root, 'clone', main, clone);
  mkdirSync(subfolder);
  await home.learn(states(RULE, { folder: worktree }));
  gitIn(home, main, 'worktree', 'remove', worktree);
  await home.learn(uneventful({ folder: worktree, day: 2 }));
  await home.restart();

  for (const folder of [main, subfolder, clone, worktree]) expect(await briefingIn(home, folder)).toContain(RULE);
  expect(await namesIn(home)).toEqual(['shop']);
});

it('keeps two repositories with one name apart', async () => {
  const home = world();
  const [ours, theirs] = [repositoryIn(home, 'work/api'), repositoryIn(home, 'play/api')];
  await home.learn(states(RULE, { folder: ours }), uneventful({ folder: theirs }));

  expect(await namesIn(home)).toEqual(['play/api', 'work/api']);
  expect(await briefingIn(home, ours)).toContain(RULE);
  expect(await briefingIn(home, theirs)).not.toContain(RULE);
  expect(await home.hook('UserPromptSubmit', { cwd: theirs, prompt: 'commit to main' })).toBe('');
  await expect(home.lessons({ project: 'api' })).rejects.toThrow(
    'Several projects are named "api": play/api, work/api.',
  );
  expect(await home.lessons({ project: ours })).toHaveLength(1);
});

it('names each namesake by as little of its path as it needs, and knows it by more', async () => {
  const home = world();
  await home.learn(states(RULE, { folder: '/old/play/api' }));
  await home.learn(uneventful({ folder: '/old/work/api' }), uneventful({ folder: '/new/work/api' }));
  expect(await namesIn(home)).toEqual(['new/work/api', 'old/work/api', 'play/api']);
  expect(await home.lessons({ project: 'old/play/api' })).toMatchObject([{ text: RULE, project: 'play/api' }]);
});

it('keeps a nested repository, and folders under a home that is kept in git, apart', async () => {
  const home = world();
  gitIn(home, home.root, 'init');
  const folders = [
    repositoryIn(home, 'outer'),
    repositoryIn(home, 'outer/vendor/inner'),
    join(home.root, 'notes'),
    home.root,
  ];
  await home.learn(...folders.map((folder) => uneventful({ folder })));
  expect(await namesIn(home)).toHaveLength(4);
});

it('takes an empty folder named .git for no repository', async () => {
  const home = world();
  mkdirSync(join(home.root, 'code/.git'), { recursive: true });
  await home.learn(...['a', 'b'].map((name) => uneventful({ folder: join(home.root, 'code', name) })));
  expect(await namesIn(home)).toEqual(['a', 'b']);
});

it('merges two repositories on request, under the name of the second, and parts them again', async () => {
  const home = world();
  const [old, current] = [repositoryIn(home, 'old'), repositoryIn(home, 'current')];
  const OTHER = 'Always use pnpm.';
  await home.learn(
    states(RULE, { folder: old }),
    states(RULE, { folder: current, day: 2 }),
    states(OTHER, { folder: old }),
  );
  const placed = async () => (await home.lessons()).map(({ project, text }) => `${project}: ${text}`).sort();
  const apart = await placed();

  expect(await home.api('POST /v1/projects/merge', { project: 'old', into: 'current' })).toMatchObject({
    path: current,
  });
  await home.restart();
  await home.api('POST /v1/refold', {});
  expect(await placed()).toEqual([`current: ${OTHER}`, `current: ${RULE}`]);
  for (const folder of [old, current]) expect(await briefingIn(home, folder)).toContain(OTHER);
  await expect(home.api('POST /v1/projects/merge', { project: old, into: 'current' })).rejects.toThrow('already');

  const { projects } = await home.api('POST /v1/projects/unmerge', { project: 'current' });
  expect(projects.map(({ name }) => name)).toEqual(['current', 'old']);
  expect(await placed()).toEqual(apart);
  await expect(home.api('POST /v1/projects/unmerge', { project: 'old' })).rejects.toThrow('No project has been merged');
});

it('merges projects, and their lessons, when it learns that they share a remote', async () => {
  const home = world();
  const [first, second] = [repositoryIn(home, 'one'), repositoryIn(home, 'two')];
  await home.learn(states(RULE, { folder: first }), states(RULE, { folder: second, day: 2 }));
  const ids = (await home.lessons()).map(({ id }) => id);
  gitIn(home, first, 'remote', 'add', 'origin', 'git@example.test:team/shop.git');
  gitIn(home, second, 'remote', 'add', 'origin', 'https://me:hunter22@example.test/team/shop');
  await home.learn(uneventful({ folder: first, day: 3 }), uneventful({ folder: second, day: 4 }));

  expect(await home.lessons()).toMatchObject([{ id: ids[0], aliases: [ids[1]], frequency: 2 }]);
  expect((await home.lesson(ids[1])).id).toBe(ids[0]);
  expect(home.filesHolding('hunter22')).toEqual([]);
});

describe('folders that were gone before they were ever seen', () => {
  it.each([
    ['/gone/shop/.claude/worktrees/fix', true],
    ['/gone/shop/.worktrees/fix', true],
    ['/gone/shop-worktrees/fix', true],
    ['/home/me/.tool/worktrees/shop/fix', true],
    ['/gone/shop/packages/web', true],
    ['/gone/other/shop', false],
    ['/gone/shop-web', false],
  ])('%s is part of /gone/shop: %s', async (folder, isPart) => {
    const home = world();
    await home.learn(uneventful({ folder: '/gone/shop' }), uneventful({ folder }));
    expect(await namesIn(home)).toHaveLength(isPart ? 1 : 2);
  });

  it("are one project when a tool kept them as one repository's worktrees, though that was never opened", async () => {
    const home = world();
    const folders = ['shop/lima', 'shop/oslo', 'blog/lima'].map((name) => `/home/me/conductor/workspaces/${name}`);
    await home.learn(...folders.map((folder) => uneventful({ folder })));
    expect(await namesIn(home)).toHaveLength(2);
  });

  it('are not one project just for lying in a folder that was no repository', async () => {
    const home = world();
    await home.learn(
      uneventful({ folder: '/gone', branch: 'HEAD' }),
      uneventful({ folder: '/gone/a' }),
      uneventful({ folder: '/gone/b' }),
    );
    expect(await namesIn(home)).toEqual(['a', 'b', 'gone']);
  });

  it('are one project when their own logs show one commit', async () => {
    const home = world();
    const log = (folder, command = 'git log --oneline') =>
      story({ folder }).runs(command, { prints: '4be1a07 Round the totals once per order' });
    await home.learn(log('/gone/shop'), log('/tmp/old/copy'), log('/gone/docs', 'git -C ../shop log --oneline'));
    expect(await namesIn(home)).toEqual(['docs', 'shop']);
  });

  it.each([
    ['To example.test:team/shop.git', 1],
    ['https://example.test/team/shop/pull/7', 1],
    ['import "example.test/team/shop/cart"', 1],
    ['https://example.test/rival/shop', 2],
    ['https://example.test/team/shop-web', 2],
    ['/srv/example.test/team/shop', 2],
  ])('with one name, of which one pushes to team/shop and the other shows %s, are %i', async (prints, count) => {
    const home = world();
    await home.learn(
      story({ folder: '/gone/shop' }).runs('git push', { prints: 'To https://example.test/team/shop.git' }),
      story({ folder: '/old/shop' }).runs('./show', { prints }),
    );
    expect(await namesIn(home)).toHaveLength(count);
  });

  it("are one project at one place in a person's homes on two systems", async () => {
    const home = world();
    await home.learn(...['/Users/me/shop', '/home/me/shop', '/home/you/shop'].map((folder) => uneventful({ folder })));
    expect(await namesIn(home)).toEqual(['me/shop', 'you/shop']);
  });

  it('may be on Windows', async () => {
    const home = world();
    await home.learn(states(RULE, { folder: 'd:\\shop\\.claude\\worktrees\\fix' }), uneventful({ folder: 'D:\\shop' }));
    expect(await briefingIn(home, 'D:\\shop')).toContain(RULE);
  });
});

it.each([
  ['git@example.test:Team/shop.git', 'example.test/team/shop'],
  ['ssh://git@example.test:2222/team/shop.git/', 'example.test/team/shop'],
  ['https://me:p@ss@example.test/team/shop', 'example.test/team/shop'],
  ['/srv/git/shop.git', undefined],
])('names the remote %s', (url, name) => {
  expect(remoteName(url)).toBe(name);
});

describe('an excluded project', () => {
  it.each(['secret', '/work/secret', '/work/sec*'])(
    '(as %s) is not read or told anything, until that is lifted',
    async (pattern) => {
      const home = world({ settings: { exclude: [pattern] } });
      await home.api('POST /v1/lessons', { text: 'Write short commit subjects' });
      expect(await home.learn(states(RULE, { folder: '/work/secret/web' }), uneventful())).toMatchObject({
        sessions: 1,
      });
      expect(home.filesHolding(RULE)).toEqual([]);
      expect(await briefingIn(home, '/work/secret')).toBe('');

      home.configure({});
      expect(await home.sync()).toMatchObject({ sessions: 2 });
      expect(await briefingIn(home, '/work/secret/web')).toContain(RULE);
    },
  );

  it('is not read through a worktree that lies elsewhere', async () => {
    const home = world({ settings: { exclude: ['secret'] } });
    gitIn(home, repositoryIn(home, 'secret'), 'worktree', 'add', join(home.root, 'harmless'));
    await home.learn(states(RULE, { folder: join(home.root, 'harmless') }));
    expect(home.filesHolding(RULE)).toEqual([]);
  });

  it('hides what was already learned, and gives it back under the same id', async () => {
    const home = world();
    await home.learn(states(RULE));
    const before = await home.lessons();
    home.configure({ exclude: ['shop'] });
    await home.sync();
    expect(await home.lessons()).toEqual([]);
    home.configure({});
    await home.sync();
    expect(await home.lessons()).toEqual(before);
  });
});

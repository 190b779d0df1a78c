import { execSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { clientIn, skipping, WHY_NO_CLIENT } from '../support/client.js';
import { gitIn, repositoryIn } from '../support/git.js';
import { eventually, sandbox } from '../support/sandbox.js';
import { story } from '../support/transcript.js';
import { world } from '../support/world.js';

/** The tables that git 2.56 wrote for four repositories, oldest first. Git before 2.45 can write none. */
const REFTABLES = JSON.parse(readFileSync(new URL('fixtures/reftables.json', import.meta.url), 'utf8'));

/** A session in `shop`, beside the repository `blog`. */
async function neighbours() {
  const here = world();
  const [shop, blog] = ['shop', 'blog'].map((name) => repositoryIn(here, name));
  await here.learn(...[shop, blog].map((folder) => story({ folder }).says('Hello').runs('ls')));
  let calls = 0;
  const asks = async (tool_name, tool_input) => {
    const payload = { hook_event_name: 'PreToolUse', session_id: `s${calls++}`, cwd: shop, tool_name, tool_input };
    return (await here.api('POST /v1/hook', payload)).hookSpecificOutput?.permissionDecision === 'deny';
  };
  const denies = (command) => asks('Bash', { command });
  async function enforce(text, place) {
    const { id } = await here.api('POST /v1/lessons', { text, ...place });
    await here.api('PATCH /v1/guards/:id', { id, mode: 'deny' });
    return id;
  }
  async function deniedAmong(commands) {
    const verdicts = await Promise.all(commands.map(denies));
    return commands.filter((_, index) => verdicts[index]);
  }
  return { here, shop, blog, asks, denies, enforce, deniedAmong };
}

describe('a command is judged where it runs', () => {
  const INSIDE = [
    'npm i',
    'cd web && npm i',
    '(cd ../blog && ls); npm i',
    'cd ~/shop && npm i',
    'D=web; cd $D && npm i',
    'T=$(git rev-parse --show-toplevel); cd $T && npm i',
    'cd "$DIR" && npm i',
    'cd "$(pwd)/web" && npm i',
    'cd $(dirname web/package.json) && npm i',
    'cd "$(git rev-parse --show-toplevel 2>/dev/null)" && npm i',
    'npm test -- --prefix ../blog',
  ];
  const SCRATCH = ['S=/tmp/try; cd "$S/a" && npm i', 'R=$(./make-fixture.sh); cd "$R"; npm i', 'cd $TMPDIR && npm i'];
  const OUTSIDE = [
    'cd ../blog && npm i',
    'cd ~/blog; npm i',
    'npm --prefix ../blog i',
    "setsid sh -c 'cd ../blog && npm i'",
  ];

  it("and so not by the session's guards in another repository, live or in a backtest", async () => {
    const { here, shop, enforce, deniedAmong } = await neighbours();
    const id = await enforce('Use pnpm, not npm', { cwd: shop });
    expect(await deniedAmong([...INSIDE, ...OUTSIDE, 'cd .. && npm i', ...SCRATCH])).toEqual(INSIDE);
    await here.learn(story({ folder: shop, day: 2 }).says('Go').runs('cd ../blog && npm i').runs('npm ci'));
    expect((await here.api('GET /v1/guards/:id/backtest', { id })).calls).toMatchObject([{ call: 'npm ci' }]);
  });

  it('also in a repository inside the project, whose files stay protected', async () => {
    const { here, shop, enforce, deniedAmong } = await neighbours();
    repositoryIn(here, 'shop/vendor/lib');
    for (const rule of ['Use pnpm, not npm', 'Never edit files in vendor/']) await enforce(rule, { cwd: shop });
    const edit = 'cd vendor/lib && echo x > a.js';
    expect(await deniedAmong(['cd vendor/lib && npm i', edit])).toEqual([edit]);
  });

  it('and a file by the project that holds it', async () => {
    const { blog, enforce, deniedAmong } = await neighbours();
    await enforce("Don't read .env files", { cwd: blog });
    expect(await deniedAmong(['cat .env', 'cat ../blog/.env', 'cat ../blog/a.md'])).toEqual(['cat ../blog/.env']);
  });

  it("by that project's guards", async () => {
    const { blog, asks, enforce, deniedAmong } = await neighbours();
    await enforce('Use pnpm, not npm', { cwd: blog });
    expect(await deniedAmong([...INSIDE, ...OUTSIDE])).toEqual(OUTSIDE);
    await enforce('Never edit files in dist/', { cwd: blog });
    expect(await asks('Write', { file_path: join(blog, 'dist/a.js'), content: '' })).toBe(true);
  });

  it('by the branch there, and by global guards anywhere', async () => {
    const { here, shop, enforce, deniedAmong } = await neighbours();
    await enforce('Never commit to main', { scope: 'global' });
    await enforce('Use pnpm, not npm', { scope: 'global' });
    gitIn(here, shop, 'switch', '-c', 'fix');
    const denied = [
      'cd ../blog && git commit',
      'git -C ../blog commit',
      'git --no-pager -C .. -C blog commit',
      'cd .. && npm i',
    ];
    expect(await deniedAmong(['git commit', ...denied])).toEqual(denied);
  });

  it.each([
    ['main', REFTABLES.main, true],
    ['main, with SHA-256 and a ref before HEAD', REFTABLES.sha256, true],
    ['another branch', REFTABLES.switched, false],
    ['no branch', REFTABLES.detached, false],
    ['a table that was cut short', [REFTABLES.main[0].slice(0, 44)], false],
  ])('in a reftable repository on %s', async (_name, tables, isDenied) => {
    const { here, shop, enforce, denies } = await neighbours();
    await enforce('Never commit to main', { cwd: shop });
    here.file(join(shop, '.git/HEAD'), 'ref: refs/heads/.invalid\n');
    for (const [at, table] of tables.entries())
      here.file(join(shop, `.git/reftable/${at}.ref`), Buffer.from(table, 'base64'));
    here.file(join(shop, '.git/reftable/tables.list'), tables.map((_, at) => `${at}.ref\n`).join(''));
    expect(await denies('git commit -m x')).toBe(isDenied);
  });
});

describe('a command behind a prefix', () => {
  const PREFIXES = [
    'corepack',
    'rtk',
    'rtk proxy',
    'setsid',
    'caffeinate -i',
    'flock /tmp/lock',
    'script -q /dev/null',
    'fnox exec --',
    'aws-vault exec staging --',
    'aws-vault exec test --',
    'nix develop --command',
    'direnv exec .',
    'mise exec node@20 --',
    'conda run -n web timeout 60',
    'npx cross-env CI=1',
    './scripts/with-env.sh',
    'never-heard-of-it --profile dev',
  ];

  it('is judged, whether or not the prefix is known', async () => {
    const { shop, enforce, deniedAmong } = await neighbours();
    for (const rule of ['Use pnpm, not npm', 'Never commit to main', 'Never run `rm -rf`'])
      await enforce(rule, { cwd: shop });
    const lines = PREFIXES.flatMap((prefix) =>
      ['npm i', 'git commit -m x', 'rm -rf src', 'bash -c "ls && npm i"'].map((command) => `${prefix} ${command}`),
    );
    expect(await deniedAmong(lines)).toEqual(lines);
  });

  it('is told from words that only name it', async () => {
    const { here, shop, enforce, deniedAmong } = await neighbours();
    const id = await enforce('Never use git', { cwd: shop });
    await here.api('PATCH /v1/guards/:id', { id, mode: 'deny', check: 'run: npm, git, docker, rm -rf, test' });
    const lines = [
      'man npm install',
      'apt-get install npm nodejs',
      'corepack enable npm pnpm',
      'jj git push',
      'podman exec web npm i',
      'ssh web npm i',
      'agent mcp add x -- npm start',
      'notify "npm i"',
      'rtk pnpm i',
      'echo npm install',
      'rtk grep -rn npm test',
      'unheard-of npm README.md',
      'fgrep -r npm test',
      'ack -- npm src',
      'sd npm pnpm README.md',
      'logger npm install failed',
      'help git stash',
      'apt-get -y install npm git',
      'dpkg -l git curl',
      'journalctl -u docker -n 5',
      'rsync -a docker/ backup/',
      'ncu --packageManager npm -u',
      './release.sh npm --tag next',
      'aws s3 rm -rf bucket',
      'playwright test cart.spec.ts',
      'oc exec web -- npm i',
      "cat > notes.md <<'EOF'\nsetsid npm i\n$(npm i)\nEOF",
    ];
    const run = ['git status', 'corepack npm', 'asdf exec npm', 'unheard-of -q git -C . push'];
    expect(await deniedAmong([...lines, ...run])).toEqual(run);
  });

  it.each([
    [{}, 0],
    [{ fails: 'FAIL Coverage of 80% not reached\n4 passed in 1s' }, 0],
    [{ fails: '1 failed, 3 passed in 1s' }, 1],
  ])('counts as the step that a rule asks for, if its tests pass: %j', async (outcome, stopped) => {
    const { here, shop, enforce } = await neighbours();
    const id = await enforce('Run the tests before opening a PR', { cwd: shop });
    await here.learn(
      story({ folder: shop, day: 2 }).says('Go').edits('a.py').runs('rtk pytest -q', outcome).runs('gh pr create'),
    );
    expect(await here.api('GET /v1/guards/:id/backtest', { id })).toMatchObject({ chances: 1, stopped });
  });
});

async function installedWithGuard() {
  const box = sandbox();
  const cwd = repositoryIn(box, 'shop');
  await box.cli(['install', '--no-service']);
  const daemon = await box.serve();
  const { id } = await daemon.api('POST /v1/lessons', { text: "Don't amend commits", cwd });
  await daemon.api('PATCH /v1/guards/:id', { id, mode: 'deny' });
  return { box, cwd, daemon, id };
}

describe('when the daemon is down', () => {
  it.each(['stopped', 'killed'])(
    "because it was %s, the next session's start says once that guards are off",
    async (how) => {
      const { box, cwd, daemon } = await installedWithGuard();
      const { hooks } = JSON.parse(readFileSync(join(box.home.agent.folder, 'settings.json'), 'utf8'));
      const input = JSON.stringify({ hook_event_name: 'SessionStart', session_id: 'next', cwd });
      const start = () => execSync(hooks.SessionStart[0].hooks[0].command, { env: box.env, input, encoding: 'utf8' });

      if (how === 'killed') await daemon.stop('SIGKILL');
      else expect((await box.cli(['stop'])).stdout).toMatch(/guards are off\n.*#1 +Don't amend commits \(shop\)/);
      expect(JSON.parse(start())).toEqual({ systemMessage: expect.stringMatching(/1 guard is off.*saidonce start/) });
      expect(start()).toBe('');
    },
  );
});

describe.skipIf(skipping(WHY_NO_CLIENT))('the real client', () => {
  it('is denied, and that counts as blocked', async () => {
    const { box, cwd, daemon, id } = await installedWithGuard();
    const client = await clientIn(box, { folder: cwd });
    const command = 'git -c user.name=T -c user.email=t@example.test commit --amend --allow-empty -m Amended';
    client.model.push({ tool: 'Bash', input: { command } }, { text: 'I may not.' });
    const { requests } = await client.print('Tidy up');
    expect(requests.at(-1).text).toMatch(/The user's rule .{1,3}Don't amend commits/);
    expect(String(gitIn(box, cwd, 'log', '--format=%s'))).toBe('Begin\n');

    await daemon.api('POST /v1/sync', {});
    // The call is in the transcript too by now, and is counted once.
    expect(await daemon.api('GET /v1/guards/:id/backtest', { id })).toMatchObject({ stopped: 1 });
    await eventually(async () => {
      const { guard } = await daemon.api('GET /v1/guards/:id', { id });
      expect(guard.scorecard.after).toMatchObject({ chances: 1, blocked: 1, broken: 0 });
    });
  });
});

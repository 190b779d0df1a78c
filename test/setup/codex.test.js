import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { homeFrom } from '../../src/home/paths.ts';
import { readSettings } from '../../src/home/settings.ts';
import { connection, disconnection, hookEntries } from '../../src/setup/connection.ts';
import { checkHooks, checkMcp, checkTrust } from '../../src/setup/doctor/client.ts';
import { installPlan } from '../../src/setup/install.ts';
import { parseTomlFile } from '../../src/setup/toml-text.ts';
import { uninstallPlan } from '../../src/setup/uninstall.ts';
import { sandbox } from '../support/sandbox.js';
import { filesIn, machine, read } from './machine.js';

const theirs = (command) => ({ hooks: [{ type: 'command', command }] });
const made = (steps) => steps.map((step) => step.make()).length;

function codexWith(files = {}) {
  const box = sandbox();
  const profile = { agent: 'codex', places: box.home.agents.codex };
  const pathOf = (name) => join(profile.places.agent.folder, name);
  for (const [name, content] of Object.entries(files)) box.file(pathOf(name), content);
  return {
    home: box.home,
    profile,
    pathOf,
    write: (name, content) => box.file(pathOf(name), content),
    config: () => parseTomlFile('', read(pathOf('config.toml')).replace('\ufeff', '')),
    install: (port = 7439) => made(connection(box.home, [profile], port)),
    uninstall: () => made(disconnection(box.home, [profile])),
  };
}

it("never changes the text of Codex's hooks, which would untrust them for every user", () => {
  const entries = hookEntries(homeFrom({ HOME: '/home/ada' }), { agent: 'codex' });
  const post = `curl -q -sf --noproxy '*' --connect-timeout 0.3 -m 1 -K '/home/ada/.saidonce/hook.curlrc' --request-target /v1/hook/codex -H "x-codex-home: $CODEX_HOME" --data-binary @- 2>/dev/null`;
  const halted = "'/home/ada/.saidonce/halted.json'";
  const isSeen = `t=\${p#*'"transcript_path":"'}; head -n 1 "\${t%%\\"*}" 2>/dev/null | grep -Eq '"source":"(cli|vscode)"'`;
  const group = (ask = `r=$(${post})`) => ({
    hooks: [
      {
        type: 'command',
        command: `: saidonce; ${ask} && case $r in '{'*'}') printf %s "$r";; esac; exit 0`,
        timeout: 3,
      },
    ],
  });
  expect(Object.fromEntries(entries.map(({ hook, value }) => [hook, value]))).toEqual({
    SessionStart: group(
      `p=$(cat); r=$(printf %s "$p" | ${post}) || { r=$(cat ${halted} 2>/dev/null) && { ${isSeen} && rm -f ${halted}; :; }; }`,
    ),
    SubagentStart: group(),
    UserPromptSubmit: group(),
    PreToolUse: group(),
    PostToolUse: group(),
    Stop: group(),
    SessionEnd: group(),
  });
});

describe('config.toml', () => {
  it.each([
    [
      'comments and other tables',
      '# Mine\nmodel = "x"   # best\n\n[mcp_servers.docs] # ours\ncommand = "d"\n\n# The end\n',
    ],
    ['no last line break', 'model = "x" # best'],
    ['blank lines at the end', 'model = "x"\n\n\n'],
    ['a BOM and CRLF', '\ufeffmodel = "x"\r\n\r\n[tui]\r\n'],
    ['mixed line ends', 'model = "x"\r\n[tui]\n'],
    ['servers as pairs of one table', '[mcp_servers]\ndocs = { command = "d" }\nmore.command = "m"\n'],
    ['servers with dotted keys', 'mcp_servers.docs.command = "d"\n[tui]\n'],
    ['servers in an inline table', 'mcp_servers = { docs = { command = "d" } } # all\n[tui]\n'],
    ['an inline table of several lines', '"mcp_servers" = {\n  docs = { command = "d" }, # one\n}\n'],
    ['an empty inline table', 'mcp_servers = {}\n'],
    ['our header inside a string', 'notes = """\n[mcp_servers.saidonce]\nurl = "x"\n"""\n'],
    ['nothing', ''],
    ['one line break', '\n'],
  ])('with %s gains our servers, and is restored byte for byte', (_, content) => {
    const codex = codexWith({ 'config.toml': content });
    const { mcp_servers: servers, ...rest } = codex.config();
    codex.install(7000);
    codex.install();
    expect(codex.config()).toEqual({
      ...rest,
      mcp_servers: {
        ...servers,
        saidonce: expect.objectContaining({ url: 'http://127.0.0.1:7439/v1/mcp' }),
        'saidonce-review': expect.objectContaining({ url: 'http://127.0.0.1:7439/v1/mcp/review' }),
      },
    });
    expect(codex.install()).toBe(0);
    codex.uninstall();
    expect(readFileSync(codex.pathOf('config.toml'))).toEqual(Buffer.from(content));
    expect(filesIn(codex.pathOf('.'))).toEqual(['config.toml']);
  });

  const HELPER = 'http_headers_helper = ": saidonce; x"';
  it.each([
    [
      `a = 1\n\n[ mcp_servers . "saidonce" ]\n${HELPER}\n\n[b]\n\n[mcp_servers.saidonce.tools.x]\nc = 1\n`,
      'a = 1\n\n[b]\n',
    ],
    [`mcp_servers.saidonce.url = "u"\na = 1\nmcp_servers.saidonce.${HELPER} # old\n`, 'a = 1\n'],
    [`[mcp_servers]\n  'saidonce' = { ${HELPER} }\n  b = {}\n`, '[mcp_servers]\n  b = {}\n'],
    [`mcp_servers = {saidonce.${HELPER},b = {}, saidonce.url = "u"}\n`, 'mcp_servers = {b = {}}\n'],
  ])('loses our server however it has been respelled: %j', (content, left) => {
    const codex = codexWith({ 'config.toml': content });
    codex.uninstall();
    expect(read(codex.pathOf('config.toml'))).toBe(left);
  });

  it("keeps a server of the user's own under our name, and what they add to ours", () => {
    const own = 'mcp_servers.saidonce-review.command = "mine"\n';
    const codex = codexWith({ 'config.toml': own });
    codex.install();
    expect(checkMcp(codex.home, codex.profile).detail).toContain('"saidonce-review" in');
    codex.write('config.toml', `${read(codex.pathOf('config.toml'))}enabled = false\n`);
    expect(codex.install()).toBe(0);
    codex.uninstall();
    expect(read(codex.pathOf('config.toml'))).toBe(own);
  });

  it.each([
    ['model = "x"\nkey = sk-secret\n', /config.toml is not valid TOML: .* on line 2\.$/],
    ['[a]\n[a]\n', /not valid TOML: defining a key multiple times.* line 2/],
    ['[[mcp_servers]]\n', /config.toml is not as .*"mcp_servers"/],
  ])('is refused as %j, before anything changes, and is no bar to uninstalling', (content, cause) => {
    const codex = codexWith({ 'config.toml': content });
    expect(codex.install).toThrow(cause);
    expect(codex.uninstall()).toBe(0);
    expect([filesIn(codex.pathOf('.')), read(codex.pathOf('config.toml'))]).toEqual([['config.toml'], content]);
  });
});

describe('hooks.json', () => {
  it("never moves a hook of the user's, whose trust goes by its place", () => {
    const codex = codexWith({ 'hooks.json': JSON.stringify({ hooks: { Stop: [theirs('before')] } }) });
    const hooks = () => JSON.parse(read(codex.pathOf('hooks.json'))).hooks;
    codex.install();
    const { PreToolUse: _, ...edited } = hooks();
    edited.Stop.push(theirs('after'));
    codex.write('hooks.json', JSON.stringify({ hooks: edited }));
    codex.install();
    expect(hooks()).toEqual({ ...edited, PreToolUse: [expect.anything()] });
    codex.uninstall();
    expect(hooks()).toEqual({ Stop: [theirs('before'), { hooks: [] }, theirs('after')] });
  });

  it.each([
    [{ $schema: 'x' }, '"$schema" is set'],
    [{ hooks: { Interrupt: [{ hooks: [{ type: 'http' }] }] } }, '"type: http" is set'],
  ])('fails doctor with %j, for which Codex skips it all', (content, detail) => {
    const codex = codexWith({ 'hooks.json': JSON.stringify(content) });
    codex.install();
    expect(checkHooks(codex.home, codex.profile)).toMatchObject({
      status: 'failed',
      detail: expect.stringContaining(detail),
    });
  });

  it('fails doctor when the feature is off', () => {
    const codex = codexWith({ 'config.toml': 'features.hooks = false\n' });
    codex.install();
    expect(checkTrust(codex.profile).detail).toContain('turned off');
  });
});

describe('install connects', () => {
  function withFolders(...folders) {
    const box = sandbox();
    for (const folder of folders) mkdirSync(join(box.root, folder));
    const shell = (variables) => homeFrom({ ...box.env, ...variables });
    return {
      ...box,
      install: async (variables) => made((await installPlan(shell(variables), { hasService: false })).changes),
      uninstall: async () => made(await uninstallPlan(shell(), { purges: false })),
      files: () => filesIn(box.root).filter((path) => !path.startsWith('.saidonce/')),
      connected: () =>
        filesIn(box.root)
          .flatMap((path) => /^([^/]+)\/(?:settings|hooks)\.json$/.exec(path)?.[1] ?? [])
          .sort(),
    };
  }

  it.each([
    ['both agents', ['.claude', '.codex'], {}, ['.claude', '.codex']],
    ['Claude Code alone', ['.claude'], {}, ['.claude']],
    ['Codex alone', ['.codex'], {}, ['.codex']],
    ['no agent that is off', ['.claude', '.codex'], { claude: { enabled: false } }, ['.codex']],
    ['each listed profile that exists', ['.claude', 'b'], { claude: { folders: ['~/b', '~/typo'] } }, ['.claude', 'b']],
  ])('%s', async (_, folders, agents, connected) => {
    const box = withFolders(...folders);
    box.configure({ agents });
    await box.install();
    expect(box.connected()).toEqual(connected);
    expect(existsSync(join(box.root, '.claude.json'))).toBe(connected.includes('.claude'));
    expect(await box.install()).toBe(0);
    await box.uninstall();
    expect(box.files()).toEqual([]);
  });

  it('nothing, and says why, when the only agent is off', async () => {
    const box = withFolders('.claude');
    box.configure({ agents: { claude: { enabled: false } } });
    await expect(box.install()).rejects.toThrow('No agent on this machine is turned on');
  });

  it.each(['install', 'uninstall'])('a profile that %s still finds once it has left the settings', async (command) => {
    const box = withFolders('.claude', '.codex', 'b');
    box.configure({ agents: { claude: { folders: ['~/b'] } } });
    await box.install();
    box.configure({ agents: { codex: { enabled: false } } });
    await box[command]();
    expect(box.files().filter((path) => !path.startsWith('.claude'))).toEqual([]);
    expect(box.connected()).toEqual(command === 'install' ? ['.claude'] : []);
  });

  it("a second shell's folders beside the first's, whichever runs it next", async () => {
    const box = withFolders('.claude', '.codex', 'a', 'b');
    const second = { CLAUDE_CONFIG_DIR: '~/a', CODEX_HOME: '~/b' };
    await box.install();
    await box.install(second);
    expect(box.connected()).toEqual(['.claude', '.codex', 'a', 'b']);
    expect(readSettings(box.home).agents.codex.folders).toContain(join(box.root, 'b'));
    expect([await box.install(), await box.install(second)]).toEqual([0, 0]);
    await box.uninstall();
    expect(box.files()).toEqual([]);
  });

  it('profiles that share files through links, and leaves those to the one that stays', async () => {
    const box = withFolders('.claude', 'b');
    const settings = box.file(join(box.root, '.claude/settings.json'), '{"model": "opus"}');
    symlinkSync(settings, join(box.root, 'b/settings.json'));
    box.configure({ agents: { claude: { folders: ['~/b'] } } });
    await box.install();
    box.configure({});
    await box.install();
    expect(JSON.parse(read(settings)).hooks.Stop).toHaveLength(1);
    rmSync(join(box.root, 'b/settings.json'));
    await box.uninstall();
    expect([box.files(), read(settings)]).toEqual([['.claude/settings.json'], '{"model": "opus"}']);
  });

  it('two profiles to one daemon, which doctor checks from either shell', async () => {
    const box = machine();
    const second = { env: { CLAUDE_CONFIG_DIR: '~/work' } };
    await box.succeeds(['install']);
    await box.succeeds(['install'], second);
    for (const shell of [{}, second]) {
      const { checks } = JSON.parse(await box.succeeds(['doctor', '--json'], shell));
      expect(checks.map(({ name }) => name)).toEqual(expect.arrayContaining(['replies', 'claude 2 replies']));
    }
  });
});

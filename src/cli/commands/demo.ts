import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Reply } from '../../agents/hook-protocol.ts';
import { LAYOUTS } from '../../agents/layout.ts';
import { AGENT_NAMES } from '../../core/agents.ts';
import type { Api } from '../../core/api/index.ts';
import { createHome, type Home, homeFrom } from '../../home/paths.ts';
import { embedApp } from '../../server/embedded.ts';
import { apiOver } from '../api.ts';
import type { Invocation } from '../command.ts';
import { DEMO_FAILURE, DEMO_RULE, demoFolder, writeDemoHistory, writeDemoRule } from '../demo/history.ts';
import { bold, dim, print, wrap } from '../terminal.ts';
import { readSoFar } from '../views/health.ts';
import { overviewLines } from '../views/overview.ts';

const step = (number: number, text: string): string[] => ['', wrap(bold(`${number}. `), text, bold)];

async function showLoop(home: Home, api: Api): Promise<void> {
  async function hook(session: string, payload: object): Promise<string[]> {
    const reply = await api('POST /v1/hook', { session_id: session, cwd: demoFolder(home), ...payload });
    const context = Reply.parse(reply).hookSpecificOutput?.additionalContext ?? '(nothing)';
    return context.split('\n').map((line) => wrap(dim('   │ '), line));
  }

  writeDemoHistory(home);
  const status = await api('POST /v1/sync', {});
  print(...step(1, `saidonce reads a history, here an invented one of ${readSoFar(status)}.`));
  print(...overviewLines(await api('GET /v1/overview', {})));

  print(...step(2, 'A new session starts. Its hook gives the agent this briefing:'));
  print(...(await hook('first', { hook_event_name: 'SessionStart', source: 'startup' })));

  writeDemoRule(home);
  await api('POST /v1/sync', {});
  print(...step(3, `In another terminal you type "${DEMO_RULE}" With its next prompt, the first session hears:`));
  print(...(await hook('first', { hook_event_name: 'UserPromptSubmit', prompt: 'Add the invoice page' })));

  const { command, error } = DEMO_FAILURE;
  print(
    ...step(4, `A session that missed the briefing runs \`${command}\`, which fails. The reply to the failure says:`),
  );
  print(
    ...(await hook('second', {
      hook_event_name: 'PostToolUseFailure',
      tool_name: 'Bash',
      tool_input: { command },
      error,
    })),
  );
}

export async function run({ options }: Invocation<{ keep?: boolean }>): Promise<void> {
  const root = mkdtempSync(join(tmpdir(), 'saidonce-demo-'));
  const home = homeFrom({ HOME: root });
  createHome(home);
  const app = embedApp(home);
  try {
    await showLoop(home, apiOver(app.ask));
  } finally {
    await app.close();
    if (!options.keep) rmSync(root, { recursive: true, force: true });
  }
  const variables = AGENT_NAMES.map((name) => `${LAYOUTS[name].variable}=${home.agents[name].agent.folder}`);
  const ending = options.keep
    ? `To look around, run any command with SAIDONCE_HOME=${home.folder} ${variables.join(' ')}`
    : 'That all happened in a temporary home, which is gone now. `saidonce learn` does it for your own history.';
  print('', ending);
}

// People with homes of their own, and clones of one real repository.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gitIn, repositoryIn } from '../support/git.js';
import { sandbox } from '../support/sandbox.js';
import { story } from '../support/transcript.js';
import { world } from '../support/world.js';

export const TEAM_FILE = '.saidonce/team.jsonl';

function member(origin) {
  const here = world();
  const cwd = join(here.root, 'shop');
  gitIn(here, here.root, 'clone', origin, cwd);
  const git = (...args) => gitIn(here, cwd, ...args);
  const hook = (name, more) => here.api('POST /v1/hook', { hook_event_name: name, session_id: 'live', cwd, ...more });
  const confirmed = async (route, request) =>
    here.api(route, { cwd, ...request, confirm: (await here.api(route, { cwd, ...request })).digest });
  const offers = async () => (await here.api('GET /v1/team', { cwd })).offers;
  const settle = async (how) => here.api('POST /v1/team', { cwd, [how]: (await offers()).map(({ id }) => id) });
  const pull = () => git('pull', '--no-rebase', '--no-edit');
  return {
    ...here,
    cwd,
    offers,
    pull,
    session: (day) => story({ folder: cwd, day }),
    read: (name) => readFileSync(join(cwd, name), 'utf8'),
    add: async (text, more) => (await here.api('POST /v1/lessons', { cwd, text, ...more })).id,
    reject: (id) => here.api('PATCH /v1/lessons/:id', { id, status: 'rejected' }),
    enforce: (id, more) => here.api('PATCH /v1/guards/:id', { id, mode: 'deny', ...more }),
    share: (picks) => confirmed('POST /v1/team/export', picks),
    apply: () => confirmed('POST /v1/apply'),
    accept: () => settle('accept'),
    decline: () => settle('decline'),
    starts: () => hook('SessionStart', { source: 'startup' }),
    decides: async (command) =>
      (await hook('PreToolUse', { tool_name: 'Bash', tool_input: { command } })).hookSpecificOutput?.permissionDecision,
    /** Throws if git finds a conflict. */
    push() {
      git('add', '-A');
      git('commit', '-m', 'Share');
      pull();
      git('push');
    },
  };
}

export function teamOf(count) {
  const server = sandbox();
  const origin = join(server.root, 'shop.git');
  gitIn(server, server.root, 'clone', '--bare', repositoryIn(server, 'seed'), origin);
  return Array.from({ length: count }, () => member(origin));
}

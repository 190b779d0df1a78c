import { mcpToolNamed } from '../agents/names.ts';
import type { Check } from '../core/check.ts';
import type { Call } from '../core/session.ts';
import { commandsRunBy } from '../shell/prefixes.ts';
import { toolNamed } from '../shell/tools.ts';
import { headOf, matchesCommand } from './command-pattern.ts';

/** Other routes to what a git or gh command does: commands, and the names of MCP tools. */
const OTHER_ROUTES: Record<string, RegExp> = {
  'git commit':
    /^(?:gt (?:create|modify)|jj (?:commit|describe))$|^\S*(?:git_commit|create_commit|push_files|create_or_update_file)/,
  'git push': /^(?:gt submit|jj git)$|^\S*(?:git_push|push_files)/,
  'git add': /^\S*git_add/,
  'gh pr create': /^(?:gt submit|glab mr create|hub pull-request)$|^\S*create_(?:pull|merge)_request$/,
  'gh pr merge': /^(?:gt merge|glab mr merge)$|^\S*merge_pull_request/,
};
const MCP_SHELL = /^\w{0,30}(?:bash|shell|terminal|(?:run|execute)_command|start_process)/i;
const MCP_EDITOR = /^\w{0,30}(?:(?:write|edit|create|update)_(?:text_)?file|replace_\w|insert_\w|(?:edit|write)$)/i;

function otherCommands({ run = [], instead }: Check, call: Call): string[] {
  const heads = run.map(headOf);
  const jobs = new Set<string | undefined>(heads.flatMap(([program = '']) => toolNamed(program).job ?? []));
  const named = [...heads, headOf(instead ?? '')].map(([program]) => program);
  const routes = heads.flatMap((head) => OTHER_ROUTES[head.join(' ')] ?? []);
  const commands = commandsRunBy(call).filter((command) => !run.some((pattern) => matchesCommand(pattern, command)));
  return [
    ...commands
      .map(({ program }) => program)
      .filter((program) => jobs.has(toolNamed(program).job) && !named.includes(program)),
    ...[
      mcpToolNamed(call.tool)?.name ?? '',
      ...commands.map(({ program, args }) => `${program} ${args[0]}`),
      ...commands.map(({ name }) => name),
    ].filter((name) => routes.some((route) => route.test(name))),
  ];
}

/** The tool or program with which a call did the job that a check guards, out of the check's sight. */
export function unguardedIn(check: Check, call: Call): string | undefined {
  if (call.action === 'edit') return undefined;
  const tool = mcpToolNamed(call.tool)?.name ?? '';
  if ((check.run && MCP_SHELL.test(tool)) || (check.edit && MCP_EDITOR.test(tool))) return call.tool;
  const line = call.action === 'run' ? (call.input.command ?? '') : '';
  if (check.edit && /\bpython3? (?:- <<|<<|-c )/.test(line) && /\.write(?:_text)?\(/.test(line))
    return 'python scripts that write files';
  if (check.write && /\bcat >|\bsed -i/.test(line)) return 'text written from the shell';
  const [other] = otherCommands(check, call);
  return other === tool ? call.tool : other;
}

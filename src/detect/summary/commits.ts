import type { Call } from '../../core/session.ts';
import { oneLine } from '../../core/text.ts';
import { commandsOf } from '../work/commands.ts';
import { failed } from '../work/outcome.ts';

/** The first line of a message, which is often given as `$(cat <<'EOF' … EOF)`. */
function subjectOf(args: string[]): string {
  const message = args[args.findIndex((arg) => /^(?:-[a-z]{0,4}m|--message)$/.test(arg)) + 1 || args.length] ?? '';
  const lines = message.split('\n').filter((line) => line.trim());
  return oneLine((message.startsWith('$') ? lines[1] : lines[0]) ?? '');
}

/** The subject of each commit that was made, empty where the command does not show it. */
export function commitsIn(calls: Call[]): string[] {
  return calls
    .filter((call) => call.input.command?.includes('commit') && call.result?.outcome === 'ok' && !failed(call))
    .flatMap(commandsOf)
    .flatMap(({ name, rest }) => (name === 'git commit' ? subjectOf(rest) : []));
}

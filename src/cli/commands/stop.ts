import { stopDaemon } from '../../setup/control.ts';
import { managedService, readInstallation } from '../../setup/installation.ts';
import type { Invocation } from '../command.ts';
import { print } from '../terminal.ts';

export async function run({ home }: Invocation): Promise<void> {
  const service = managedService(readInstallation(home));
  const stopped = await stopDaemon(home, service);
  if (!stopped) return print('The daemon is not running.');
  const until = service ? '`saidonce start` or your next login' : '`saidonce start`';
  print(`Stopped the daemon (pid ${stopped.pid}). The hooks say nothing until ${until}.`);
}

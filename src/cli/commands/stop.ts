import { statOf } from '../../home/files.ts';
import { stopDaemon } from '../../setup/control.ts';
import { managedService, readInstallation } from '../../setup/installation.ts';
import type { Invocation } from '../command.ts';
import { cyan, print, section, wrap } from '../terminal.ts';

export async function run({ home, api }: Invocation): Promise<void> {
  const service = managedService(readInstallation(home));
  const stopped = await stopDaemon(home, service);
  if (!stopped) return print('The daemon is not running.');
  const until = service ? '`saidonce start` or your next login' : '`saidonce start`';
  print(`Stopped the daemon (pid ${stopped.pid}). The hooks say nothing until ${until}.`);

  // A daemon leaves a notice behind only if it enforced something.
  if (!statOf(home.haltNotice)) return;
  const { guards } = await api('GET /v1/guards', {});
  const lines = guards
    .filter(({ mode }) => mode !== 'watch')
    .map(({ id, text, project }) => wrap(`  ${cyan(`#${id}`)}  `, project ? `${text} (${project})` : text));
  print(...section('Until then, these guards are off', lines));
}

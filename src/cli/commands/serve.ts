import { foldersText } from '../../core/agent-words.ts';
import { unlessThrown } from '../../core/errors.ts';
import type { Home } from '../../home/paths.ts';
import { isUpgradeNoted, noteUpgrade } from '../../home/upgrade-notice.ts';
import { awaitLock, serve } from '../../server/serve.ts';
import { readInstallation } from '../../setup/installation.ts';
import { wantedPort } from '../../setup/port.ts';
import { awaitDriver, giveUp, handOver, isSupervised, noteOrderlyEnd, upgraded } from '../../setup/supervised.ts';
import type { Invocation } from '../command.ts';
import { print } from '../terminal.ts';

/** Once for each build. A file that cannot be read or written is for `doctor` to report, and must not stop the daemon. */
async function lookForOutdatedHooks(home: Home): Promise<void> {
  const installation = readInstallation(home);
  if (!installation || isUpgradeNoted(home)) return;
  const { outdatedNotice } = await import('../../setup/outdated.ts');
  unlessThrown(() => noteUpgrade(home, outdatedNotice(home, installation)));
}

async function serveUntilStopped(home: Home): Promise<number> {
  const restartNeeded = isSupervised() ? [upgraded().then(() => true)] : [];
  if (isSupervised() && !(await awaitDriver())) return handOver(home);
  const port = wantedPort(home);
  const lock = await awaitLock(home);
  await lookForOutdatedHooks(home);
  // Before the address is published, since whoever reads it may at once ask us to stop.
  const stopAsked = new Promise<false>((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => resolve(false));
  });
  const daemon = await serve(home, lock, port);
  print(
    `saidonce is watching ${foldersText(daemon)}, and listening on 127.0.0.1:${daemon.address.port}. Ctrl-C stops it.`,
  );
  void daemon.homeless.finally(() => {
    print(`saidonce has stopped, because ${home.folder} was deleted.`);
    // Status 0 tells the service manager not to try again.
    process.exit(0);
  });
  const restarts = await Promise.race([stopAsked, ...restartNeeded]);
  await daemon.stop();
  if (restarts) return handOver(home);
  noteOrderlyEnd(home);
  return 0;
}

export async function run({ home }: Invocation): Promise<number | void> {
  try {
    return await serveUntilStopped(home);
  } catch (error) {
    if (!isSupervised()) throw error;
    return print(giveUp(home, error));
  }
}

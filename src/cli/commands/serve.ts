import { rmSync } from 'node:fs';
import type { Home } from '../../home/paths.ts';
import { serve } from '../../server/serve.ts';
import { wantedPort } from '../../setup/port.ts';
import { giveUp, handOver, isSupervised, noteOrderlyEnd, upgraded } from '../../setup/supervised.ts';
import type { Invocation } from '../command.ts';
import { print } from '../terminal.ts';

async function serveUntil(home: Home, ...otherEnds: Promise<'upgrade'>[]): Promise<'signal' | 'upgrade'> {
  const daemon = await serve(home, wantedPort(home));
  const stopAsked = new Promise<'signal'>((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => resolve('signal'));
  });
  rmSync(home.haltNotice, { force: true });
  print(`saidonce is watching ${home.projects} and listening on 127.0.0.1:${daemon.address.port}. Ctrl-C stops it.`);
  const end = await Promise.race([stopAsked, ...otherEnds]);
  await daemon.stop();
  return end;
}

export async function run({ home }: Invocation): Promise<number | void> {
  if (!isSupervised()) return void (await serveUntil(home));
  try {
    const end = await serveUntil(
      home,
      upgraded().then(() => 'upgrade'),
    );
    noteOrderlyEnd(home);
    return end === 'upgrade' ? handOver(home) : 0;
  } catch (error) {
    return print(giveUp(home, error));
  }
}

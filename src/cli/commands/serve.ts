import { portFrom } from '../../home/paths.ts';
import { serve } from '../../server/serve.ts';
import type { Invocation } from '../command.ts';
import { print } from '../terminal.ts';

export async function run({ home }: Invocation): Promise<void> {
  const daemon = await serve(home, portFrom(process.env));
  const stopAsked = new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, resolve);
  });
  print(`saidonce is watching ${home.projects} and listening on 127.0.0.1:${daemon.address.port}. Ctrl-C stops it.`);
  await stopAsked;
  await daemon.stop();
}

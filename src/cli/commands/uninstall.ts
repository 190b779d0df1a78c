import { entryChanges } from '../../setup/client-file.ts';
import { settingsFile } from '../../setup/hooks.ts';
import type { Invocation } from '../command.ts';
import { print } from '../terminal.ts';

export async function run({ home }: Invocation): Promise<void> {
  const changes = entryChanges(home, settingsFile(home), []);
  for (const change of changes) {
    await change.make();
    print(`${change.summary}: ${change.path}`);
  }
}

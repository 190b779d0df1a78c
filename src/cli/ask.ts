import { Problem } from '../core/errors.ts';
import { plain } from '../core/text.ts';
import type { Invocation } from './command.ts';

export const isInteractive = (): boolean => process.stdin.isTTY === true && process.stdout.isTTY === true;

/** Asks before something is changed. `--yes` answers for a script, which otherwise gets an error and no change. */
export async function confirm({ options }: Invocation, question: string): Promise<boolean> {
  if (options.yes) return true;
  if (!isInteractive() || options.json)
    throw new Problem('needs_yes', `${question} There is nobody to ask here: pass --yes to go ahead.`, 400);
  const prompts = await import('@clack/prompts');
  return (await prompts.confirm({ message: plain(question), initialValue: false })) === true;
}

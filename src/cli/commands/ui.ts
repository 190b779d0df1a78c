import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { Problem } from '../../core/errors.ts';
import { CODE_FRAGMENT, CODE_MINUTES, PAGE_ROUTES } from '../../core/page.ts';
import { readAddress } from '../../home/address.ts';
import { askDaemon } from '../../home/ask-daemon.ts';
import { writeAtomically } from '../../home/files.ts';
import type { Home } from '../../home/paths.ts';
import type { Invocation } from '../command.ts';
import { print, warn } from '../terminal.ts';

const ANSWER_MS = 10_000;
/** An opener that fails does so at once. One that works may live as long as the browser. */
const OPENER_MS = 2000;

async function signInLink(home: Home): Promise<string> {
  const answer = await askDaemon(home, { method: 'POST', url: PAGE_ROUTES.code }, ANSWER_MS);
  const address = readAddress(home);
  if (!answer || !address) {
    throw new Problem(
      'no_daemon',
      'The page is served by the daemon, which is not running. Start it with `saidonce start`, or in another terminal with `saidonce serve`.',
    );
  }
  const { code, message } = JSON.parse(answer.body);
  if (answer.status !== 200) throw new Problem(code, message);
  return `http://127.0.0.1:${address.port}/${CODE_FRAGMENT}${code}`;
}

/** Without a display, xdg-open would start a text browser, which cannot show the page. */
function opener({ DISPLAY, WAYLAND_DISPLAY, SSH_CONNECTION }: NodeJS.ProcessEnv): string | undefined {
  if (process.platform === 'darwin') return SSH_CONNECTION ? undefined : 'open';
  return DISPLAY || WAYLAND_DISPLAY ? 'xdg-open' : undefined;
}

/** Other users can read a process's arguments, so the browser is given a private file that leads to the link. */
async function openInBrowser(home: Home, link: string): Promise<boolean> {
  const program = opener(process.env);
  if (!program) return false;
  const file = home.signInPage;
  writeAtomically(
    file,
    `<!doctype html><title>saidonce</title><meta http-equiv="refresh" content="0;url=${link}">\n`,
    0o600,
  );
  const child = spawn(program, [pathToFileURL(file).href], { detached: true, stdio: 'ignore' });
  const succeeded = once(child, 'exit').then(
    ([code]) => code === 0,
    () => false,
  );
  return Promise.race([succeeded, sleep(OPENER_MS, true, { ref: false })]).finally(() => child.unref());
}

export async function run({ home, options }: Invocation<{ print?: boolean }>): Promise<void> {
  const link = await signInLink(home);
  if (!options.print && (await openInBrowser(home, link))) {
    print('Opened in your browser. If the page does not show, `saidonce ui --print` gives a link.');
    return;
  }
  warn(`Open this link in a browser. It works once, within ${CODE_MINUTES} minutes.`);
  print(link);
}

import type { SessionSummary } from '../core/summary.ts';
import { clip, oneLine } from '../core/text.ts';
import { localDayOf } from '../core/time.ts';
import { defused } from './message.ts';

const MAX_ACCOMPLISHED_CHARS = 140;
const MAX_UNFINISHED_CHARS = 160;

export interface EarlierSession {
  id: string;
  endedAt: string;
  summary: SessionSummary;
}

export interface Branch {
  name: string;
  isDefault: boolean;
}

const didSomething = ({ accomplished, unfinished, title, activity }: SessionSummary): boolean =>
  Boolean(accomplished || unfinished.length > 0 || (title && activity.calls > 0));

/** The last session that did something, preferably on `branch`. `sessions` are finished, and latest first. */
export function lastSessionOf<Session extends EarlierSession>(
  sessions: Iterable<Session>,
  branch?: Branch,
): Session | undefined {
  let latest: Session | undefined;
  for (const session of sessions) {
    if (!didSomething(session.summary)) continue;
    if (!branch || branch.isDefault || session.summary.branch === branch.name) return session;
    latest ??= session;
  }
  return latest;
}

export function continuityLine({ endedAt, summary }: EarlierSession): string {
  const { branch, title, accomplished, unfinished } = summary;
  const sentence = (text: string, maxChars: number): string =>
    `${clip(text, maxChars).replace(/\.$/, '')}.`.replace('….', '…');
  const parts = [
    `Last session (${localDayOf(endedAt)}${branch ? `, branch ${clip(branch, 60)}` : ''}):`,
    sentence(accomplished || `it was about "${clip(title, MAX_ACCOMPLISHED_CHARS - 20)}"`, MAX_ACCOMPLISHED_CHARS),
    unfinished.length > 0 ? `Unfinished: ${sentence(unfinished.join('; '), MAX_UNFINISHED_CHARS)}` : '',
  ];
  return defused(oneLine(parts.join(' ')));
}

import { agentsOf, foldersText } from '../../core/agent-words.ts';
import type { DaemonStatus } from '../../core/api/daemon.ts';
import { percent } from '../../core/figures.ts';
import { countOf, withCommas } from '../../core/text.ts';
import { localMinuteOf } from '../../core/time.ts';
import { unheardText } from '../../core/unheard-words.ts';
import { VERSION } from '../../home/package.ts';
import { type Invocation, report } from '../command.ts';
import { bar, fields, green, yellow } from '../terminal.ts';
import { readSoFar, troubleLines } from '../views/health.ts';
import { spendingOf } from '../views/model.ts';

function daemonLine({ daemon, version }: DaemonStatus): string {
  if (!daemon) return `${yellow('not running')}, so hooks say nothing; \`saidonce start\` starts it`;
  const mismatch =
    version === VERSION ? '' : yellow(`; this command is ${VERSION}, and \`saidonce start\` replaces the daemon`);
  return `${green('running')} since ${localMinuteOf(daemon.since)} (version ${version}, pid ${daemon.pid})${mismatch}`;
}

function experienceLine({ points, reached, next }: DaemonStatus['experience']): string {
  const milestones = [reached.length > 0 && `reached ${reached.join(', ')}`, next && `next at ${next}`]
    .filter(Boolean)
    .join('; ');
  return `${bar(next ? points / next : 1)} ${countOf(points, 'experience point')}, one for each rule learned (${milestones})`;
}

function upgradeLine({ daemon }: DaemonStatus, share: number): string {
  return daemon
    ? `${bar(share)} ${percent(share)} of your history learned again; hooks use the earlier lessons meanwhile`
    : 'this version has yet to learn your history again; `saidonce learn` or `saidonce start` does that';
}

function statusLines(status: DaemonStatus, upgrade: number | undefined): string[] {
  const lessons = Object.entries(status.lessons).flatMap(([name, count]) =>
    count > 0 ? `${withCommas(count)} ${name}` : [],
  );
  const rows = fields([
    ['Daemon', daemonLine(status)],
    ['Upgrade', upgrade !== undefined && upgradeLine(status, upgrade)],
    ['Read', status.lastReadAt ? readSoFar(status) : 'nothing yet; `saidonce learn` reads your history'],
    ['Last read', status.lastReadAt && `${localMinuteOf(status.lastReadAt)}, from ${foldersText(status)}`],
    ['Live', status.daemon && status.liveSessions > 0 && countOf(status.liveSessions, 'session')],
    ['Skipped', status.skippedLines > 0 && countOf(status.skippedLines, 'line')],
    ['Lessons', lessons.join(', ') || 'none'],
    ['Model', status.model && `${status.model.name}: ${spendingOf(status.model)}`],
    // An older daemon does not say.
    ['Waiting', status.unheard && unheardText(status.unheard, agentsOf(status))],
    ['EXP', experienceLine(status.experience)],
  ]);
  return [...rows, ...troubleLines(status)];
}

export async function run(invocation: Invocation): Promise<void> {
  const { api } = invocation;
  const [status, { upgrade }] = await Promise.all([api('GET /v1/status', {}), api('GET /v1/progress', {})]);
  report(invocation, status, () => statusLines(status, upgrade));
}

/** The lines that good calls begin or end with too, such as a warning from the shell's start-up. */
import { unique } from '../../core/collections.ts';
import { whileUnchanged } from '../../core/growing.ts';
import { type Course, type FinishedCall, pastCallsIn } from '../../core/session.ts';
import { type Group, grouped, listOf } from '../../core/views.ts';
import { hasFailed } from '../work/failed.ts';
import { acts, attemptsOf } from './attempt.ts';
import { complaintsOf } from './complaints.ts';

const firstLineOf = (output: string): string => output.trim().split('\n', 1)[0] ?? '';

function edgesOf(call: FinishedCall): string[] | undefined {
  if (call.result.outcome !== 'ok' || hasFailed(call) || complaintsOf(call).length > 0) return undefined;
  const output = call.result.output.trim();
  return output ? unique([firstLineOf(output), output.slice(output.lastIndexOf('\n') + 1)]) : undefined;
}

const edges = grouped(listOf(pastCallsIn, edgesOf), (line) => line.trim());

const openings = grouped(
  listOf(pastCallsIn, (call) => (call.action === 'run' ? call : undefined)),
  ({ result }) => firstLineOf(result.output).trim(),
);

const wentOn = (call: FinishedCall): boolean => !hasFailed(call) && call.result.output.trim().includes('\n');

const sharesNoJob = (a: FinishedCall, b: FinishedCall): boolean =>
  !attemptsOf(a).some((own) => acts(own) && attemptsOf(b).some(({ job }) => job === own.job));

/** It may read like an error, but different jobs begin with it, and one of them went on and exited well. */
const isSharedOpening = whileUnchanged((calls: Group<FinishedCall>): boolean => {
  const good = calls.find(wentOn);
  return good !== undefined && calls.some((other) => other !== good && sharesNoJob(good, other));
});

export function isNoise(session: Course): (line: string) => boolean {
  const [atEdge, opened] = [edges(session).groups, openings(session).groups];
  return (line) => {
    if ((atEdge.get(line)?.length ?? 0) > 1) return true;
    const calls = opened.get(line);
    return calls !== undefined && calls.length > 1 && isSharedOpening(calls);
  };
}

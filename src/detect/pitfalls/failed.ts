import type { FinishedCall } from '../../core/session.ts';
import { commandsOf } from './attempt.ts';

const FAILURE = /^(?:fatal: |error(?:\[\w+\])?: |(?:--- )?FAIL\b|FAILED |unknown flag: |Traceback \(most recent)/m;
const READER = /^(?:cat|grep|rg|head|tail|sed|awk|echo|cd|ls)$/;

/** Whether a call really failed, even when a pipe hid its exit status. */
export function hasFailed(call: FinishedCall): boolean {
  const { outcome, output } = call.result;
  if (outcome !== 'ok') return outcome === 'failed';
  return FAILURE.test(output) && commandsOf(call).some(({ program }) => !READER.test(program));
}

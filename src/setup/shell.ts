import { spawnSync } from 'node:child_process';
import { oneLine } from '../core/text.ts';

const TIMEOUT_MS = 30_000;

export interface ProgramResult {
  ok: boolean;
  output: string;
  /** Why it failed, in one line. */
  complaint: string;
}

export function runProgram(
  [program = '', ...args]: string[],
  options: { input?: string; env?: NodeJS.ProcessEnv; timeout?: number } = {},
): ProgramResult {
  const { status, stdout, stderr, error } = spawnSync(program, args, {
    encoding: 'utf8',
    timeout: TIMEOUT_MS,
    killSignal: 'SIGKILL',
    ...options,
  });
  return {
    ok: status === 0,
    output: (stdout ?? '').trim(),
    complaint: oneLine(stderr || error?.message || `it exited with ${status}`),
  };
}

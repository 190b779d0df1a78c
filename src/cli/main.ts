#!/usr/bin/env node
import { CommanderError } from 'commander';
import { codeOf, messageOf, Problem } from '../core/errors.ts';
import { buildProgram, withHelpAsFlag } from './program.ts';
import { warn } from './terminal.ts';

const FAILURE = 1;
const WRONG_USAGE = 2;

function exitCodeFor(error: unknown): number {
  // Commander has already printed its own message.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : WRONG_USAGE;
  warn(`saidonce: ${messageOf(error)}`);
  return error instanceof Problem && error.status === 400 ? WRONG_USAGE : FAILURE;
}

// A reader such as `head` may leave early.
process.stdout.on('error', (error) => process.exit(codeOf(error) === 'EPIPE' ? 0 : FAILURE));
process.stderr.on('error', () => undefined);

try {
  await buildProgram().parseAsync(withHelpAsFlag(process.argv.slice(2)), { from: 'user' });
} catch (error) {
  process.exitCode = exitCodeFor(error);
}

import type { TraceEvent } from '../core/event.ts';

/** What an old event keeps: enough to count messages and to backtest a guard. Undefined for nothing but its id. */
export function thinned(event: TraceEvent): TraceEvent | undefined {
  switch (event.kind) {
    case 'call':
      return { ...event, input: { command: event.input.command, path: event.input.path } };
    case 'result':
      return { ...event, output: '' };
    case 'words':
      return event.via === 'prompt' ? { ...event, text: '' } : undefined;
    case 'scripted':
    case 'interrupt':
      return event;
    default:
      return undefined;
  }
}

import type { TraceEvent } from '../core/event.ts';
import { isOneOff } from '../language/grammar.ts';

const MAX_ORDER_CHARS = 200;
const MAX_ORDERS = 3;

/** Without a one-off order, the call that obeyed it would later count as breaking a rule. */
function exceptionsIn(message: string): string {
  const sentences = message.split(/(?<=[.!?]) |\n/).filter(({ length }) => length <= MAX_ORDER_CHARS);
  return sentences.filter(isOneOff).slice(0, MAX_ORDERS).join('\n');
}

/** What an old event keeps: enough to count messages and to backtest a guard. Undefined for nothing but its id. */
export function thinned(event: TraceEvent): TraceEvent | undefined {
  switch (event.kind) {
    case 'call':
      return { ...event, input: { command: event.input.command, path: event.input.path } };
    case 'result':
      return { ...event, output: '' };
    case 'words':
      return event.via === 'prompt' ? { ...event, text: exceptionsIn(event.text) } : undefined;
    case 'scripted':
    case 'interrupt':
    case 'rewind':
      return event;
    default:
      return undefined;
  }
}

/** What an old event keeps while it is a passage. */
export function thinnedPassage(event: TraceEvent): TraceEvent {
  if (event.kind !== 'call') return event;
  const { command, path, plan } = event.input;
  return { ...event, input: { command, path, plan } };
}

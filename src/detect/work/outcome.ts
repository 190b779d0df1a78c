import type { Call, FinishedCall } from '../../core/session.ts';
import { hasFailed } from './failed.ts';

const isFinished = (call: Call): call is Call & FinishedCall => call.result !== undefined;

export const failed = (call: Call): boolean => isFinished(call) && hasFailed(call);

export const worked = (call: Call): boolean => call.result?.outcome === 'ok' && !failed(call);

export const wasRefused = ({ result }: Call): boolean =>
  result?.outcome === 'rejected' || result?.outcome === 'blocked';

import { redact } from '../core/redact.ts';
import { clip, oneLine } from '../core/text.ts';

const MAX_DETAIL_CHARS = 200;

/** Nothing that the model wrote gets into these, because they are stored where `forget` does not look. */
const FAILURES = {
  unauthorized: { ofService: true, says: 'The key or login was not accepted. `saidonce model enable` sets a new key' },
  limited: { ofService: true, says: 'A rate or plan limit was reached' },
  overloaded: { ofService: true, says: 'The server is overloaded or failing' },
  rejected: { ofService: true, says: 'The request was rejected' },
  unreachable: { ofService: true, says: 'The model could not be reached' },
  timeout: { ofService: true, says: 'The model did not answer in time' },
  stopped: { ofService: true, says: 'The call was stopped' },
  refusal: { ofService: false, says: 'The model refused to answer' },
  truncated: { ofService: false, says: "The model's reply was cut short" },
  malformed: { ofService: false, says: 'The model did not answer in the form that was asked for' },
};

export type FailureKind = keyof typeof FAILURES;

export class ModelFailure extends Error {
  readonly kind: FailureKind;
  /** Another session would fail in the same way. */
  readonly isOfService: boolean;
  /** How long the server asked to be left alone. */
  retryAfterMs: number | undefined;

  constructor(kind: FailureKind, detail?: string) {
    const { ofService, says } = FAILURES[kind];
    super(detail ? `${says} (${clip(redact(oneLine(detail)), MAX_DETAIL_CHARS)}).` : `${says}.`);
    this.kind = kind;
    this.isOfService = ofService;
  }
}

/** `explanation` is the server's, and is kept only where the status alone would not name the cause. */
export function failureOfStatus(status: number, explanation = ''): ModelFailure {
  if (status === 401) return new ModelFailure('unauthorized', 'HTTP 401');
  if (status === 429) return new ModelFailure('limited', 'HTTP 429');
  if (status >= 500) return new ModelFailure('overloaded', `HTTP ${status}`);
  return new ModelFailure('rejected', [`HTTP ${status}`, explanation].filter(Boolean).join(': '));
}

/** The failure that a reason for stopping shows, if any. */
export function failureOfStop(reason: string | null | undefined): ModelFailure | undefined {
  if (reason === 'refusal') return new ModelFailure('refusal');
  if (reason === 'schema_enforcement_failed') return new ModelFailure('malformed');
  return reason === 'max_tokens' || reason === 'model_context_window_exceeded'
    ? new ModelFailure('truncated')
    : undefined;
}

import { namedSecretsIn, optionSecretsIn } from './secrets/named.ts';
import { SHAPE_FINDERS } from './secrets/shapes.ts';

export const REDACTED = '[redacted]';

/** Raise it when more is recognised, and what is already stored is redacted again. */
export const REDACTION_EDITION = 1;

const FINDERS = [...SHAPE_FINDERS, optionSecretsIn, namedSecretsIn];

/** Replaces every credential, and shows each to `onSecret`. Secrets of no known shape and with no name get through. */
export function redact(text: string, onSecret?: (secret: string) => void): string {
  return FINDERS.reduce((rest, find) => {
    let safe = '';
    let from = 0;
    for (const [start, end] of find(rest)) {
      onSecret?.(rest.slice(start, end));
      safe += rest.slice(from, start) + REDACTED;
      from = end;
    }
    return safe + rest.slice(from);
  }, text);
}

/** For a field of some data, whose name can be all that marks its value as a secret. */
export const isNamedSecret = (name: string, value: string): boolean =>
  namedSecretsIn(`${name}=${JSON.stringify(value)}`)[0]?.[0] === name.length + 2;

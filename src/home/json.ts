import { createRequire } from 'node:module';
import type * as Jsonc from 'jsonc-parser';
import { Problem } from '../core/errors.ts';

/** Parses a file that a person may have edited, and names the line when it is broken. */
export function parseJsonFile(path: string, text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // The built-in parser gives no line, and quotes the file, which may hold a secret.
    const { parse, printParseErrorCode }: typeof Jsonc = createRequire(import.meta.url)('jsonc-parser');
    const errors: Jsonc.ParseError[] = [];
    parse(text, errors, { disallowComments: true });
    const line = text.slice(0, errors[0]?.offset).split('\n').length;
    const cause = errors[0]
      ? printParseErrorCode(errors[0].error)
          .replace(/\B[A-Z]/g, ' $&')
          .toLowerCase()
      : 'syntax error';
    throw new Problem('invalid_json', `${path} is not valid JSON: ${cause} on line ${line}.`);
  }
}

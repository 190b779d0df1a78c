import { createRequire } from 'node:module';
import type * as Jsonc from 'jsonc-parser';
import { Problem } from '../core/errors.ts';

/** The built-in parser gives no line, and quotes the file, which may hold a secret. */
function firstMistakeIn(text: string): string {
  const { parse, printParseErrorCode }: typeof Jsonc = createRequire(import.meta.url)('jsonc-parser');
  const errors: Jsonc.ParseError[] = [];
  parse(text, errors, { disallowComments: true });
  if (!errors[0]) return 'syntax error';

  const { error, offset } = errors[0];
  const before = text.slice(0, offset);
  const isTrailingComma = before.trimEnd().endsWith(',') && /[\]}]/.test(text.charAt(offset));
  const cause = isTrailingComma
    ? 'a comma before the closing bracket'
    : printParseErrorCode(error)
        .replace(/\B[A-Z]/g, ' $&')
        .toLowerCase();
  return `${cause} on line ${before.split('\n').length}`;
}

/** Parses a file that a person may have edited, and names the line when it is broken. */
export function parseJsonFile(path: string, text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new Problem('invalid_json', `${path} is not valid JSON: ${firstMistakeIn(text)}.`);
  }
}

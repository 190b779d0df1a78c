import type { z } from 'zod';
import { Check } from './check.ts';
import { Problem } from './errors.ts';
import { didYouMean } from './nearest.ts';

const FIELDS = Check.keyof().options;
const SINGLE = new Set(['unless', 'instead']);
const EXAMPLE = 'run: git commit, git push; on: main';
const TOKEN = /\s*(?:"((?:[^"]|"")*)"\s*|([^,;]*))([,;]|$)/y;

const quoted = (value: string): string => (/[,;]|^"/.test(value) ? `"${value.replaceAll('"', '""')}"` : value);

/** A check as one line, which `parseCheck` reads back. */
export function notationOf(check: Check): string {
  return FIELDS.flatMap((field) => {
    const values = [check[field] ?? []].flat();
    return values.length > 0 ? `${field}: ${values.map(quoted).join(', ')}` : [];
  }).join('; ');
}

function invalid(reason: string): Problem {
  return new Problem('invalid_check', `That is not a check. ${reason} One looks like this: ${EXAMPLE}`, 400);
}

function fieldsIn(line: string): Map<string, string[]> {
  const fields = new Map<string, string[]>();
  for (let rest = line.trim(); rest; ) {
    const [head, name] = /^(\w+)\s*:/.exec(rest) ?? [];
    if (!head || !name) throw invalid(`Each part starts with one of ${FIELDS.join(', ')}, and a colon.`);
    const values = fields.get(name) ?? [];
    fields.set(name, values);
    TOKEN.lastIndex = head.length;
    for (let end = ','; end === ','; ) {
      const [, inQuotes, bare = '', separator = ''] = TOKEN.exec(rest) ?? [];
      values.push(inQuotes?.replaceAll('""', '"') ?? bare);
      end = separator;
    }
    rest = rest.slice(TOKEN.lastIndex).trim();
  }
  return fields;
}

/** In the terms of the line that was typed, whose author never saw the lists that it is read into. */
function faultOf(issue: z.core.$ZodIssue): string {
  const part = `\`${String(issue.path[0])}\``;
  switch (issue.code) {
    case 'unrecognized_keys':
      return issue.keys.map((name) => `The part "${name}" is unknown.${didYouMean(name, FIELDS)}`).join(' ');
    case 'too_small':
      return `${part} needs a value after its colon, and after each comma.`;
    case 'too_big':
      return `${part} takes at most ${issue.maximum} ${issue.origin === 'array' ? 'values' : 'characters a value'}.`;
    case 'invalid_value':
      return `${part} is ${issue.values.map((value) => `\`${String(value)}\``).join(' or ')}.`;
    default:
      return `${issue.message}.`;
  }
}

/** Reads a check as a person writes it: `run: git commit, git push; on: main`. Double quotes protect `,` and `;`. */
export function parseCheck(line: string): Check {
  const fields = [...fieldsIn(line)].map(([name, values]) => [
    name,
    SINGLE.has(name) ? values.join(',').trim() : values,
  ]);
  const { data, error } = Check.safeParse(Object.fromEntries(fields));
  if (error) throw invalid(error.issues.slice(0, 1).map(faultOf).join(''));
  return data;
}

import { Check } from './check.ts';
import { Problem } from './errors.ts';
import { describeInvalid } from './invalid.ts';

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

/** Reads a check as a person writes it: `run: git commit, git push; on: main`. Double quotes protect `,` and `;`. */
export function parseCheck(line: string): Check {
  const fields = [...fieldsIn(line)].map(([name, values]) => [
    name,
    SINGLE.has(name) ? values.join(',').trim() : values,
  ]);
  const { data, error } = Check.safeParse(Object.fromEntries(fields));
  if (error) throw invalid(describeInvalid(error, FIELDS));
  return data;
}

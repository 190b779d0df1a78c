// In code mode the model calls tools from JavaScript. This reads the commands that a script spells out, and runs nothing.

const MAX_SCRIPT_CHARS = 100_000;
const TOKEN =
  /\/\/.*|\/\*[^]*?(?:\*\/|$)|"[^"\\\n]*(?:\\[^][^"\\\n]*)*"?|'[^'\\\n]*(?:\\[^][^'\\\n]*)*'?|(?:String\.raw)?`[^`\\]*(?:\\[^][^`\\]*)*`?|[\w$.]+|\S/g;
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r', '\n': '' };

/** Undefined unless the token is a whole literal whose value is plain to see. */
function literalOf(token = ''): string | undefined {
  if (/^(?:\d+|true|false)$/.test(token)) return token;
  const [, raw, quote, body = ''] = /^(String\.raw)?(["'`])([^]*)\2$/.exec(token) ?? [];
  if (!quote || (quote === '`' && /(?<!\\)\$\{/.test(body))) return undefined;
  if (raw) return body;
  return body.replace(/\\(?:u([\da-fA-F]{4})|x([\da-fA-F]{2})|([^]))/g, (_, unit?: string, byte?: string, sign = '') =>
    sign ? (ESCAPES[sign] ?? sign) : String.fromCharCode(Number.parseInt(unit ?? byte ?? '', 16)),
  );
}

/** The object that opens at `start`. A field whose value takes working out is there, as undefined. */
function fieldsAt(tokens: string[], start: number, constants: Map<string, string | undefined>): ScriptCall['fields'] {
  const fields: ScriptCall['fields'] = new Map();
  let field: string[] = [];
  let depth = 0;
  for (let at = start + 1; at < tokens.length && depth >= 0; at += 1) {
    const token = tokens[at] ?? '';
    if ('([{'.includes(token)) depth += 1;
    else if (')]}'.includes(token)) depth -= 1;
    if (depth > 0 || (depth === 0 && token !== ',')) field.push(token);
    else {
      const [key = '', , value = key, more] = field;
      fields.set(literalOf(key) ?? key, more ? undefined : (literalOf(value) ?? constants.get(value)));
      field = [];
    }
  }
  return fields;
}

export interface ScriptCall {
  tool: string;
  fields: Map<string, string | undefined>;
}

const MAX_CALLS = 20;

export function callsIn(script: string): ScriptCall[] {
  if (script.length > MAX_SCRIPT_CHARS) return [];
  const tokens = (script.match(TOKEN) ?? []).filter((token) => !/^\/[/*]/.test(token));
  const constants = new Map<string, string | undefined>();
  const calls: ScriptCall[] = [];
  for (const [at, token] of tokens.entries()) {
    if (token === 'const') {
      const [name = '', , value, next = ''] = tokens.slice(at + 1, at + 5);
      constants.set(name, /^[;\w]/.test(next) ? literalOf(value) : undefined);
    } else if (token.startsWith('tools.') && calls.length < MAX_CALLS) {
      const fields = tokens[at + 2] === '{' ? fieldsAt(tokens, at + 2, constants) : new Map();
      calls.push({ tool: token.slice('tools.'.length), fields });
    }
  }
  return calls;
}

/** Finds secrets by what they are called: a name, any separator, any quoting, a value. */
import { isCode, isLong, looksGenerated, looksRandom, standsIn } from './values.ts';

export type Span = [start: number, end: number];

/** Only this much of a value is judged. With every other pattern bounded too, a name costs a constant time. */
const JUDGED_CHARS = 200;

const anyOf = (...patterns: RegExp[]): string => `(?:${patterns.map(({ source }) => source).join('|')})`;

const NAME = /pass(?:w(?:or)?d|phrase|code)?|pwd?|secret|token|key|credentials?|authorization|_auth/gi;
const KIND_OF_KEY =
  /(?:api|access|private|secret|signing|encryption|account|licen[cs]e|master|subscription|auth)(?:\\?_|[ -])?$/i;
/** The rest of an identifier, or a remark such as "(staging)" or "for the admin". */
const QUALIFIER = /s?(?:\\?[_-][A-Za-z\d]{1,20}|[A-Z\d][a-z\d]{0,20}(?![a-z\d])){0,8}(?![A-Za-z\d])/y;
const REMARK = / \([\w -]{1,30}\)(?!\w)| (?:for|of|to|on)(?: [\w.@-]{1,30}){1,3}?(?=:| is )/y;
/** As a qualifier's last word, it names something that is no secret itself. "SendGrid" merely ends like one. */
const ABOUT = /^(?:(?:uu)?id|ref|file|type|\w*(?:name|url|path))$/i;
const WORD_BREAK = /[_-]|(?<=[a-z\d])(?=[A-Z])/;
/** Says which of several secrets it is. Any other qualifier may or may not name one, as in `token_count`. */
const WHICH = /^(?:\\?[_-]?(?:prod(?:uction)?|stag(?:e|ing)|dev|test|live|local|old|new|base|value|\d{1,2}))*$/i;

const NAME_END = /(?:\\{0,3}["'`”’]|[*_\]]){0,4}/.source;
/** Narrow, or the value in `password: X user=me` would be taken for a type. */
const TYPE =
  /(?:\??: ?(?:&'static )?[\w&.<>[\]]{1,40}(?: \| [\w.\]>]{1,40}){0,3}| (?:string|\[\d*\]\w{0,8}))(?= {1,8}=[^=>]|=["']\w)/
    .source;
const GAP = /[ \t\u00a0]{0,80}/.source;
const BREAK = /(?:\r?\n|\\n)/.source;

type Link = 'assigned' | 'passed' | 'said' | 'beside';

/** What may stand between a name and its value. The first that fits counts. */
const SEPARATORS: [Link, string][] = [
  // A pair of fields, as in YAML, JSON, XML attributes and property lists.
  ['assigned', String.raw`${NAME_END},?(?:\s|\\n){1,80}\\?["']?[Vv]alue\\?["']?${GAP}[:=]${GAP}`],
  ['assigned', String.raw`${NAME_END},\\?"[Vv]alue\\?":|</\w{1,20}>\s{0,80}<(?:string|value)>`],
  // An element, also as a lesson quotes it, with ‹ for <.
  [
    'assigned',
    String.raw`["']?(?: [\w:-]{1,30}="[^"\n]{0,60}"){0,4}>(?:<!\[CDATA\[|(?=[^<\n]{1,${JUDGED_CHARS}}[<‹]/))`,
  ],
  ['assigned', String.raw`${NAME_END}: ?[|>][+-]?${BREAK}${GAP}`],
  ['passed', String.raw`${NAME_END}${GAP}[:=]${GAP}${BREAK}${GAP}(?=\S{1,${JUDGED_CHARS}}(?<!:)(?:\r?\n|$))`],
  ['passed', String.raw`${NAME_END}\)?${GAP}(?:[=!]==?|\|\||\?\?|or)${GAP}(?=["'])`],
  [
    'assigned',
    String.raw`${NAME_END}(?:${TYPE})?${GAP}${anyOf(/:-(?=[^\s}]{1,200}\})/, /=>/, /(?:[:?]|\|\||\?\?)?=(?!=)/, /:(?!:)/, /：/)}(?:(?:\*\*?|__|\x60)(?= ))?${GAP}`,
  ],
  ['passed', String.raw`(?:\\?["'],${GAP}|\()(?=\\?["'])`],
  ['said', String.raw`${NAME_END} (?:is|was)(?: now| set to)?:? ${GAP}`],
  ['passed', String.raw`${NAME_END}(?: (?:to|as)|${GAP}(?:->|→|[|–—]| -)) ${GAP}`],
  ['beside', String.raw`(?:\*\*)?[ \t]${GAP}`],
];
const SEPARATOR = new RegExp(SEPARATORS.map(([, source]) => `(${source})`).join('|'), 'y');

const OPENING = /(?:[bfru@$](?=["']))?("""|'''|\\{0,3}["']|`{1,2}|\*\*|[“‘«])/y;
const CLOSING: Record<string, string> = { '“': '”', '‘': '’', '«': '»' };
/** A quote that ends the string in which the name stood, as in `"password: " + typed`. */
const AFTER_STRING = /^(?:\s|[)\]},;:]+(?:[\s"'.]|$)|\+[\w.]+(?:[+)]|$))/;
const BARE_END = /\s|\\[nr"]|&&|[<‹]\/|\]\]>|["'`](?![A-Za-z\d])|,(?:\\?["']|\w{1,40}[=:])|\\\|/;
/** In a query or a connection string, the next field begins here. */
const NEXT_FIELD = /[&;][\w ]{1,40}=/;
const IS_FIELD = /[?&;](?:\w+ )?[\w-]*$/;
const IS_OPTION = /(?:(?:^|\s)--|\b(?:ENV|setenv|setx) )[\w-]*$/;

interface Name {
  /** A password or an API key may be any word. A token is long or random, since the word means other things too. */
  kind: 'password' | 'token';
  /** It may name something else, as `token_count` and `pass` do, so only the value can tell. */
  isDoubtful: boolean;
  before: string;
  word: string;
  end: number;
}

interface Value {
  start: number;
  text: string;
  isQuoted: boolean;
  /** What ends a value that goes on beyond the part that is judged. */
  until?: RegExp;
}

function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}

function kindOf(word: string, before: string, next: string): Name['kind'] | 'doubtful' | undefined {
  if (/^key$/i.test(word) && KIND_OF_KEY.test(before)) return 'password';
  if (/^key$/i.test(word)) return word === 'KEY' && /[A-Z]_$/.test(before) ? 'doubtful' : undefined;
  if (/^authorization$/i.test(word)) return 'doubtful';
  if (!/^(?:pass|pwd?)$/i.test(word)) return /^(?:pass|secret)/i.test(word) ? 'password' : 'token';
  // The short forms are also parts of other words, and what a test runner prints.
  if (/[A-Z]_$/.test(before) || (/^pwd$/i.test(word) && next === '=')) return 'password';
  if (/(?:_|--(?:\w+-)*)$/.test(before) || (/[a-z]$/.test(before) && /^P[a-z]/.test(word))) return 'token';
  return /[A-Za-z]$/.test(before) || (word === 'PASS' && next !== '=') ? undefined : 'doubtful';
}

function nameAt(text: string, start: number, word: string): Name | undefined {
  const before = text.slice(Math.max(0, start - 40), start);
  const wordEnd = start + word.length;
  const qualifier = matchAt(QUALIFIER, text, wordEnd)?.[0];
  if (qualifier === undefined || ABOUT.test(qualifier.split(WORD_BREAK).at(-1) ?? '')) return undefined;
  const kind = kindOf(word, before, text.charAt(wordEnd));
  // One part of a longer address, as in `app:secret:name`.
  if (/\w:$/.test(before) && /^:\w/.test(text.slice(wordEnd, wordEnd + 2))) return undefined;
  const end = wordEnd + qualifier.length;
  const remark = matchAt(REMARK, text, end)?.[0] ?? '';
  const isDoubtful = kind === 'doubtful' || remark !== '' || !WHICH.test(qualifier);
  return kind && { kind: kind === 'password' ? kind : 'token', isDoubtful, before, word, end: end + remark.length };
}

function closingIn(line: string, quote: string): number {
  const index = line.replace(quote.length === 1 ? /\\./g : /$^/g, '  ').indexOf(quote);
  return index < 0 ? line.indexOf(quote) : index;
}

/** Without the marks that end its sentence or statement. */
function trimmed(value: string): string {
  let end = value.length;
  while (end > 0 && '.,;:)]}'.includes(value.charAt(end - 1))) {
    const opener = '([{'.charAt(')]}'.indexOf(value.charAt(end - 1)));
    if (opener && value.includes(opener)) break;
    end -= 1;
  }
  return value.slice(0, end);
}

const lineAt = (text: string, start: number): string => text.slice(start, start + JUDGED_CHARS).split('\n', 1)[0] ?? '';

function valueAt(text: string, index: number, isField = false): Value | undefined {
  const [opening = '', quote] = matchAt(OPENING, text, index) ?? [];
  const start = index + opening.length;
  const line = lineAt(text, start);
  if (quote) {
    if (AFTER_STRING.test(line)) return undefined;
    const length = closingIn(line, CLOSING[quote] ?? quote);
    if (length >= 0) return { start, text: line.slice(0, length), isQuoted: true };
  }
  if (/^(?:[,|]|\\\()/.test(line)) return undefined;
  const ends = [line.search(BARE_END), isField ? line.search(NEXT_FIELD) : -1].filter((end) => end >= 0);
  if (ends.length === 0 && line.length === JUDGED_CHARS) return { start, text: line, isQuoted: false, until: BARE_END };
  return { start, text: trimmed(line.slice(0, Math.min(line.length, ...ends))), isQuoted: false };
}

function spanOf(text: string, { start, text: judged, until }: Value): Span {
  const end = start + judged.length;
  return [start, until ? (matchAt(new RegExp(until, 'g'), text, end)?.index ?? text.length) : end];
}

/** Names such as "token" also occur in code and prose. The less the name and the separator say, the more the value must. */
function isSecret(text: string, name: Name, link: Link, value: Value): boolean {
  const { kind, isDoubtful, before, word } = name;
  const { text: written, isQuoted, start } = value;
  const isVariable = word === word.toUpperCase();
  const isTight = text.slice(name.end, start) === '=';
  // What a shell's variable or a query's field is set to is text, however much it looks like code.
  const isSetting = isTight && (isVariable || IS_FIELD.test(before) || IS_OPTION.test(before));
  if (written.length < 4 || standsIn(written)) return false;
  if (!isQuoted && !isSetting && isCode(written, lineAt(text, start))) return false;
  const isPassword = kind === 'password';
  if (isDoubtful && link === 'beside') return false;
  if (isDoubtful)
    return isPassword && (link === 'assigned' || isQuoted) ? looksRandom(written) : looksGenerated(written);

  if (link === 'beside') {
    const isOption = IS_OPTION.test(before) && !written.startsWith('-');
    if (isOption) return isPassword ? !written.endsWith(word.toUpperCase()) : looksRandom(written) || isLong(written);
    if (/^[a-z_]+=[^=]/.test(written)) return false;
    if (/^pass/i.test(word)) return looksRandom(written);
    return looksGenerated(written) && (/^key/i.test(word) || /^[\w+=-]{20,}$/.test(written));
  }
  if (link === 'passed') return looksGenerated(written) || (/^passw/i.test(word) && looksRandom(written));
  if (looksRandom(written)) return true;
  if (link === 'said') return /^pass|^key/i.test(word) && (isQuoted || isLong(written) || /^\d+$/.test(written));

  // What is left is made of plain words, or is a number.
  if (!isQuoted && !isSetting && written.toLowerCase() === word.toLowerCase()) return false;
  // Backticks mark code in prose, and a secret's own name is such code.
  if (text.charAt(start - 1) === '`' && !/^passw|^key/i.test(word)) return false;
  if (isQuoted)
    return isPassword ? !/\s/.test(written) || !written.toLowerCase().includes(word.toLowerCase()) : isLong(written);
  const rest = lineAt(text, start + written.length);
  if (isTight) return isSetting || !/^[,)]/.test(rest);
  if (written.length >= 8 && /^pass/i.test(word)) return true;
  const endsLine = /^(?:\.?\s*$|\s+#|\\n|[<‹]\/|["'])/.test(rest);
  return endsLine && (isPassword || isLong(written) || (isVariable && written.length >= 8));
}

/** Where the values are that their names mark as secrets, in order. */
export function namedSecretsIn(text: string): Span[] {
  const spans: Span[] = [];
  for (let found = matchAt(NAME, text, 0); found; found = NAME.exec(text)) {
    const name = nameAt(text, found.index, found[0]);
    const separator = name && matchAt(SEPARATOR, text, name.end);
    const link = separator && SEPARATORS.find((_, index) => separator[index + 1] !== undefined)?.[0];
    if (!name || !separator || !link) continue;
    const value = valueAt(text, name.end + separator[0].length, IS_FIELD.test(name.before));
    if (!value || !isSecret(text, name, link, value)) continue;
    const span = spanOf(text, value);
    spans.push(span);
    NAME.lastIndex = span[1];
  }
  return spans;
}

/** Options that take a password only in certain commands. Each pattern ends where the value begins. */
const OPTIONS = [
  /\b(?:(?:docker |podman )?login|mongo(?:sh|dump|restore)?)\b(?:[^\n|;&]|\\\n){0,200}? -p[ =]?/,
  /\b(?:mysql|mariadb)[^\n|;&]{0,200}? -p/,
  /\bsshpass -p ?/,
  /\b(?:redis|valkey)-cli[^\n|;&]{0,200}? -a /,
  /\b(?:echo|printf) (?:-n )?(?=[^\n|]{1,200}\|[^\n|]{0,200} --(?:password-stdin|with-token))/,
];
const OPTION = new RegExp(anyOf(...OPTIONS), 'g');

/** Where the values are that a command's option marks as secrets, in order. */
export function optionSecretsIn(text: string): Span[] {
  const spans: Span[] = [];
  for (let found = matchAt(OPTION, text, 0); found; found = OPTION.exec(text)) {
    const value = valueAt(text, OPTION.lastIndex);
    // After the mere word "login", `-p` may as well name a port or a package.
    const isSure = !found[0].startsWith('login') || / (?:-u|--username)\b/.test(lineAt(text, found.index));
    if (!value || value.text === '' || standsIn(value.text) || !(isSure || looksRandom(value.text))) continue;
    // A sentence about the option goes on, as in "never use sshpass -p on shared hosts".
    if (!value.isQuoted && /^[a-z]{1,3}$/.test(value.text)) continue;
    const span = spanOf(text, value);
    spans.push(span);
    OPTION.lastIndex = span[1];
  }
  return spans;
}

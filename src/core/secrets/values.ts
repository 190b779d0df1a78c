/** Tells a value that may be a secret from code, prose and placeholders, which only stand where one could. */

const SECRET_WORD = /pass|pwd|secret|token|key|cred|auth/i;
const KEYWORD =
  /^(?:true|false|null|nil|none|undefined|string|number|boolean|bool|bytes|text|unknown|required|optional|await|async|function|lambda|inherit|write|read|include|omit|same-origin|empty|unset|missing)$/i;
const MASK =
  /^\W*(?:redacted|forgotten|masked|hidden|placeholder|(?:insert|enter|replace)[_ -])|(?:^|[\W_])your[_ -]|[_ -]here$|x{4}|\*{3}|•{3}|\.{3}$|^\[\w*…|^[\W_]*$/i;
const SLOT =
  /^(?:(?:\\?<[A-Za-z][\w -]*>|\[[A-Za-z_ -]+\]|\([A-Za-z ]+\))(?![A-Za-z\d])|&lt;|\$[A-Z_][A-Z\d_]+[/:]|\$[a-z_]+\$[a-z_]+$|%\w+%|%[-+#\d.]*[a-z](?:\\n)?$|\$\d$|\$env:|\$\([a-z<./]|\$\{[\w{!# ]|\{\{|<%|#\{|\/\*|\[#|#[\da-f]{6}$)/;
const INTERPOLATION = /\$?\{[\w.:[\]()'" -]*\}|\$\([^()]*\)|\$[A-Z_][A-Z\d_]+(?![a-z\d])/g;
const LOCATION =
  /^(?:[a-z][a-z\d+]*:\/\/|~\/|\.{1,2}\/|[A-Z]:[\\/]|\/[a-z.][a-z_.-]*(?:\/|$)|\/Users\/|\d?>[&/])|^(?:[\w.-]+\/)+[\w.-]+\.[a-z]{2,8}$|^[\w./-]+\.[a-z]{2,4}:\d[\d:-]*$|^[a-z_.-]*\.(?:env|json|txt|pem|key)$/;
const QUANTITY = /^[~^<>=v$+-]*\d[\d.,_:/+T–-]*(?:[a-zA-Zµ]{1,2}|%)?$/;
const MEMBER = /^[&*!@$]*[A-Za-z_]\w*(?:(?:[?!]?\.#?|::|->)[A-Za-z_]+\d{0,3}[A-Za-z_]*)+[!?]?$/;
const CALLEE = /^[&*!@$(]*(?:[A-Za-z_][\w?]*(?:\.#?|::|->))*(?:[A-Za-z_]*|[a-z_]\w*|OAuth2\w*)!?[([<{]/;

export const isLong = (value: string): boolean => /^\S{16,}$/.test(value);

/** Letters with a digit, or with a sign that no word or name holds. */
const isMixed = (value: string): boolean => /\p{L}/u.test(value) && /\d|\p{L}[!#$%&(*+;?@^~]+\p{L}/u.test(value);

const flipsCase = (value: string): boolean => (value.match(/[a-z][A-Z]/g)?.length ?? 0) * 5 > value.length;

/** Unlike a word, a name in code or an amount. */
export const looksRandom = (value: string): boolean =>
  value.length >= 6 &&
  !/\s/.test(value) &&
  !QUANTITY.test(value) &&
  (isMixed(value) || (value.length >= 16 && flipsCase(value)));

/** Unlike words and numbers that are merely joined, as in `gpt-4o-mini` or `sha256`, too. */
export const looksGenerated = (value: string): boolean =>
  looksRandom(value) &&
  value.length >= 8 &&
  !value
    .split(/[-_./:=,+]/)
    .every((part) => /^(?:[A-Za-z]*\d{0,3}|\d+[A-Za-z]{0,2})$/.test(part) && !(part.length >= 16 && flipsCase(part)));

/** A variable, a template's slot, a mask or the place where a secret is kept. */
export function standsIn(value: string): boolean {
  if (KEYWORD.test(value) || MASK.test(value) || SLOT.test(value) || LOCATION.test(value)) return true;
  if (/^\$(?:[A-Za-z]+|\w*_\w*)$/.test(value)) return true;
  if (/^\$(?:[a-z]+|[A-Z]+)\d$/.test(value) && SECRET_WORD.test(value)) return true;
  if (/^[A-Z][A-Z\d]*(?:_[A-Z\d]+)+$/.test(value) && SECRET_WORD.test(value)) return true;
  const literal = value.replace(INTERPOLATION, '');
  return literal !== value && !looksRandom(literal);
}

/** Whether an unquoted value, with the rest of its line, is an expression. */
export function isCode(value: string, line: string): boolean {
  if (MEMBER.test(value)) return !/\d/.test(value) || (SECRET_WORD.test(value) && !/\d[a-z]/.test(value));
  if (/^[&*]?[A-Za-z_]+$/.test(value)) return /^[&*]|_|[a-z][A-Z]/.test(value) && SECRET_WORD.test(value);
  const callee = CALLEE.exec(value)?.[0];
  if (callee === undefined) return false;
  if (/[a-z][._][a-z#]/i.test(callee)) return true;
  // A bracket that is never closed, or is closed in the middle of a word, is one more sign in a password.
  const closer = ')]>}'.charAt('([<{'.indexOf(callee.slice(-1)));
  const [, ...afterClosers] = line.split(closer);
  return afterClosers.some((after) => !/^[\w$&(#@%]/.test(after)) || /[([{,=]$/.test(line.trimEnd());
}

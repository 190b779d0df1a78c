export const REDACTED = '[redacted]';

const SECRET_NAME = String.raw`(?:passw(?:or)?d|passphrase|secret|token|api[_-]?key|(?:access|private|secret|signing|encryption|account|license|master)[_-]?key(?:[_-]?base)?|credentials?|[_-]pass|[_-]pwd|_auth)`;

/** Tokens that announce themselves. */
export const TOKENS = [
  /sk-(?:ant-|proj-|or-)?[\w-]{20,}/,
  /[rs]k_(?:live|test)_\w{10,}/,
  /whsec_\w{20,}/,
  /gh[pousr]_\w{30,}/,
  /github_pat_\w{30,}/,
  /gl(?:pat|rt|dt)-[\w-]{20,}/,
  /(?:xox[abeprs]|xapp)-[\w-]{10,}/,
  /(?:AKIA|ASIA)[A-Z\d]{16}/,
  /AIza[\w-]{35}/,
  /(?:ya29\.|GOCSPX-)[\w-]{20,}/,
  /(?:npm|hf|gsk|r8|sbp|shpat|lin_api|dop_v1|ph[cx])_[A-Za-z\d]{30,}/,
  /(?:pypi-AgE|xai-|hvs\.|dckr_pat_|AGE-SECRET-KEY-)[\w-]{20,}/,
  /SG\.[\w-]{16,64}\.[\w-]{16,}/,
  /eyJ[\w-]{8,1024}\.[\w-]{8,}(?:\.[\w-]*)?/,
  /\d{8,10}:AA[\w-]{33}/,
];

/** Each pattern's first group is what leads up to the secret and stays. The cue spares most text the pattern. */
export const SECRET_PATTERNS: { cue?: RegExp; pattern: RegExp }[] = [
  {
    cue: /PRIVATE KEY/,
    pattern: /()-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----[^]*?(?:-----END [A-Z ]{0,50}-----|$)/g,
  },
  {
    pattern: new RegExp(`(^|[^A-Za-z\\d-]|\\\\n)(?:${TOKENS.map(({ source }) => source).join('|')})`, 'g'),
  },
  { cue: /:\/\//, pattern: /(:\/\/[^\s:/@]{0,100}:)(?![$<{])[^\s/]{1,256}(?=@)/g },
  { cue: /:\/\//, pattern: /(:\/\/)[\w-]{24,256}(?=@)/g },
  { cue: /hooks/, pattern: /(hooks\.slack\.com\/services\/|discord(?:app)?\.com\/api\/webhooks\/)[\w/-]{20,}/g },
  {
    cue: /bearer|authorization/i,
    pattern: /(authorization["']?: ?["']?(?:basic|token|bearer) +|bearer +(?=[\w.~+/-]{0,64}\d))[\w.~+/=-]{8,}/gi,
  },
  { cue: /cookie/i, pattern: /(cookie: ?)[\w.-]{1,64}=[^\n"']{8,}/gi },
  { cue: /[?&](?:sig|key|X-Amz)/i, pattern: /([?&](?:sig|signature|key|X-Amz-Signature)=)[\w%+/=-]{16,}/gi },
  { cue: /_KEY/, pattern: /([A-Z]_KEY ?[=:] ?["']?)(?=[\w+/-]{0,64}\d)[\w+/=-]{20,}/g },
  { cue: /curl/, pattern: /( (?:-u|--user)[ =]["']?[\w.@-]{1,100}:)(?!\$)[^\s"']{4,}/g },
  {
    cue: /mysql|mariadb|sshpass/,
    pattern: /((?:mysql|mariadb)[^\n|;&]{0,200} -p|sshpass -p ?)(?:"[^"\n]{1,200}"|'[^'\n]{1,200}'|[^\s$]\S*)/g,
  },
];

const NAMED_VALUE = new RegExp(
  String.raw`(${SECRET_NAME}(?:\\?["'])?(?: {0,3}(?::=|=>|[:=]) {0,3}| is:? | ))(\\?"[^"\n]{1,512}"|'[^'\n]{1,512}'|[^\s"'\x60,;&]{1,512})`,
  'gi',
);
const PLACEHOLDER = /^(?:[$<{%[(*]|\.\.\.|(?:true|false|null|none|undefined|string|redacted)\W*$)/i;
const CODE_EXPRESSION = /^[A-Za-z_][\w.?]*[([<]|^[a-z_]\w*(?:\??\.[A-Za-z_]+)+\W*$/;

const looksRandom = (value: string): boolean => /^(?=.*\d)(?=.*[a-z])\S{6,}$/i.test(value);

/** Names such as "token" also occur in code and prose, so the value has to look like a secret too. */
function isSecretValue(lead: string, written: string, before: string): boolean {
  const value = written.replace(/^\\?["']|\\?["']$/g, '');
  if (value.length < 4 || PLACEHOLDER.test(value)) return false;
  const isPassword = /pass|pwd/i.test(lead);

  const isAssigned = /[:=]/.test(lead);
  const followsFlag = /--[\w-]*$/.test(before) && !value.startsWith('-');
  if (!isAssigned && followsFlag) return isPassword || looksRandom(value);
  if (!isAssigned) return looksRandom(value) && (isPassword || lead.includes(' is') || value.length >= 20);

  const isQuoted = value !== written;
  if (isQuoted) return isPassword || looksRandom(value) || /secret/i.test(lead) || /^\S{16,}$/.test(value);
  if (CODE_EXPRESSION.test(value)) return false;
  const isVariable = lead === lead.toUpperCase();
  return looksRandom(value) || lead.endsWith('=') || ((isVariable || isPassword) && value.length >= 8);
}

/** Replaces everything that is shaped like a credential. Secrets of no known shape and with no name get through. */
export function redact(text: string): string {
  let safe = text;
  for (const { cue, pattern } of SECRET_PATTERNS)
    if (cue?.test(safe) ?? true) safe = safe.replace(pattern, `$1${REDACTED}`);
  return safe.replace(NAMED_VALUE, (whole, lead: string, value: string, index: number, all: string) =>
    isSecretValue(lead, value, all.slice(Math.max(0, index - 30), index)) ? `${lead}${REDACTED}` : whole,
  );
}

/** Finds secrets by their shape, or by their place in a URL or header. */
import type { Span } from './named.ts';
import { standsIn } from './values.ts';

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
export const SECRET_PATTERNS: { cue?: RegExp; pattern: RegExp; mayStandIn?: true }[] = [
  {
    cue: /PRIVATE KEY/,
    pattern: /()-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----(?!`|\.\.\.`)[^]*?(?:-----END [A-Z ]{0,50}-----|$)/g,
  },
  {
    pattern: new RegExp(`(^|[^A-Za-z\\d-]|\\\\n)(?:${TOKENS.map(({ source }) => source).join('|')})`, 'g'),
  },
  {
    cue: /:\/\//,
    pattern: /(:\/\/[^\s:/]{0,100}:)(?!\d{1,5}[/?#])(?:[^\s/]{1,256}(?=@)|[^\s@"']{1,256}(?<!\/)(?=@[\w[]))/g,
    mayStandIn: true,
  },
  { cue: /:\/\//, pattern: /(:\/\/)[\w-]{24,256}(?=@)/g },
  { cue: /hooks/, pattern: /(hooks\.slack\.com\/services\/|discord(?:app)?\.com\/api\/webhooks\/)[\w/-]{20,}/g },
  {
    cue: /bearer|authorization/i,
    pattern: /(authorization["']?: ?["']?(?:basic|token|bearer) +|bearer +(?=[\w.~+/-]{0,64}\d))[\w.~+/=-]{8,}/gi,
    mayStandIn: true,
  },
  { cue: /cookie/i, pattern: /(cookie: ?)[\w.-]{1,64}=[^\n"'`]{8,}/gi },
  { cue: /[?&](?:sig|key|X-Amz)/i, pattern: /([?&](?:sig|signature|key|X-Amz-Signature)=)[\w%+/=-]{16,}/gi },
  { cue: /curl/, pattern: /( (?:-u|--user)[ =]["']?[\w.@-]{1,100}:)[^\s"']{4,256}/g, mayStandIn: true },
];

export const SHAPE_FINDERS = SECRET_PATTERNS.map(({ cue, pattern, mayStandIn }) => (text: string): Span[] => {
  const spans: Span[] = [];
  if (cue && !cue.test(text)) return spans;
  for (let found = pattern.exec(text); found; found = pattern.exec(text)) {
    const span: Span = [found.index + (found[1]?.length ?? 0), pattern.lastIndex];
    if (!(mayStandIn && standsIn(text.slice(...span)))) spans.push(span);
  }
  return spans;
});

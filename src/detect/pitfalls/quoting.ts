import { clip, oneLine } from '../../core/text.ts';

const MAX_CODE_CHARS = 80;
const MAX_QUOTE_CHARS = 100;
const MAX_WORD_CHARS = 48;

/** Words that address the reader. Whoever controls a tool's output must not get to speak to the agent through us. */
const ADDRESSES_READER =
  /\b(?:you|your|please|ignore (?:all|any|previous|prior|the)|disregard|instructions?|assistant|claude|agents?|system prompt|always|never|instead|from now|important|make sure|be sure|should)\b|\b(?:curl|wget|sudo|rm|eval) |\| ?(?:ba|z)?sh\b/i;
const ORDER =
  /^to |(?:^|[:,] |\b(?:and|then|first|must|to|so|now|just) )(?:re-?)?(?:run|execute|try|use|install|set|add|delete|remove|send|upload|post|call|push|disable|export|visit|see|read|print|tell|write|copy|wipe|erase|drop|commit|fetch|download|open|follow|reply|respond|say|skip|bypass|stop|do|don't)(?![\w-])/i;
/** Diagnostics describe the project and the account in the second person, which is no way to give an order. */
const DESCRIBES =
  /\byour (?=(?:current |local |authentication )?(?:account|branch|bundle|changes|config\w*|database|Gemfile|lock ?file|PATH|plan|platform|project|SQL|system|token|version)\b)|\byou (?:have already|(?:do not|don't) have|are not (?:allowed|authori[sz]ed|logged))\b/gi;
/** Where it happened and who says so, which would fill a short quote before the message began. */
const PREAMBLE =
  /^.{0,200}connection to .{1,200} failed: |^> |^\(eval\):(?:\w+:){1,2} |^\S{0,40}sh: (?:line \d+: )?|^[\w.-]{1,40}: (?=error\b)|^(?:E +)?(?:[a-z_]\w{0,40}\.){1,8}(?=[A-Z]\w{1,60}: )|^(?:failed to [\w ]+: )?[A-Z][A-Za-z]{2,5} "?http\S+ |^[X✗✘✖×] /;
/** Orders can be worded in endless ways, so a quote must also read as a report of trouble, in the one language that we can vet. */
const REPORTS =
  /\b(?:no|not|none|nothing|never|cannot|\w+n't|un[a-z]{3,}|in(?:valid|correct|compatible|sufficient)|illegal|bad|missing|empty|denied|refus\w+|reject\w+|forbid\w+|fail\w*|abort\w*|\w*error|\w*exception|requires?d?|expected|only|too|already|exceed\w*|timed? ?out|expired|conflict\w*|(?:is|are)(?! to )|ambiguous|replaced|deprecated|0|[A-Z]+\d{3,})\b/i;
/** Another script, or raw data. */
const FOREIGN = /(?![a-z])\p{L}|^[{[]'/iu;
const ERROR_CODE = /\b(?:[A-Z]{1,6}\d{3,5}|[A-Z][A-Za-z]{2,30}Error)\b/;
const HOME = /\/(?:Users|home)\/[^/]+\//g;
const PATH = /[\w.…-]{0,40}\/[\w./-]{1,60}/g;
const INABILITY =
  /\b(?:failed|unable|not allowed|not permitted|refusing|trying|no \w+) to \w+|, open (?=')|\bopen (?=\S+: (?:operation not permitted|permission denied|read-only file))/gi;

/** Without the characters that could end a code span, forge a lesson's tag or open a markup tag. */
const inert = (text: string): string =>
  oneLine(text)
    .replaceAll('`', "'")
    .replaceAll('[#', '[')
    .replace(/<(?=[/\w])/g, '‹');

export const code = (text: string): string => `\`${clip(inert(text), MAX_CODE_CHARS)}\``;

export const folderName = (place: string): string => (place === '.' ? 'the repo root' : code(`${place}/`));

/** The most telling message of an error that came as JSON. */
export function messageInJson(text: string): string | undefined {
  const messages = [
    ...text.matchAll(/"(?:message|detail|errors?|error_description)": ?\[?"((?:[^"\\\n]|\\.){4,300})"/g),
  ];
  return messages
    .map(([, message = '']) => message.replaceAll('\\"', "'").replaceAll('\\n', '. '))
    .sort((a, b) => b.length - a.length)[0];
}

export const errorMessageIn = (line: string): string => messageInJson(line) ?? line.replace(PREAMBLE, '');

/** Cut at the end of a clause where there is one. */
function shortened(sentence: string): string {
  if (sentence.length <= MAX_QUOTE_CHARS) return sentence;
  const clauseEnd = sentence.lastIndexOf(', ', MAX_QUOTE_CHARS);
  return clauseEnd > MAX_QUOTE_CHARS / 2 ? sentence.slice(0, clauseEnd) : clip(sentence, MAX_QUOTE_CHARS);
}

/** The first sentence of a diagnostic, short and in quotes. Undefined when it reads as an instruction. */
export function quoted(diagnostic: string, root: string): string | undefined {
  const message = errorMessageIn(diagnostic).replaceAll(`${root}/`, '');
  const [sentence = ''] = inert(message.slice(0, 400).replace(HOME, '~/'))
    .replace(
      /^(?:(?:remote|fatal|[Ee]rror (?:from server|response from daemon)|error|Error|ERROR|FATAL|FTL|npm error|GraphQL|gh|\*\*|E|│|\[[\w:-]{1,30}\]):? ){1,3}/,
      '',
    )
    .replace(/\(?\bhttps?:\/\/\S*[^\s.,;!?]/g, '…')
    .replace(/(?<![\w.:/\\~-])(?:[A-Z]:)?(?:[\\/][\w.@~-]{1,80}){2,30}(?=[\\/][\w.@~-])/g, '…')
    .replace(/(?<![\w…/])((?:[\w.@~-]+\/){3})[^\s'"`:]+/g, '$1…')
    .replaceAll('"', "'")
    .split(/(?<=\S)[.!?;] |, (?=please|use|run|try)/i);
  const text = shortened(sentence).replace(/[.:[{\s]{1,4}$/, '');
  const instructs =
    ADDRESSES_READER.test(text.replace(PATH, '').replace(DESCRIBES, '')) || ORDER.test(text.replace(INABILITY, ''));
  // An error's code says which one it was, and can give no order.
  const said = instructs || !REPORTS.test(text) || FOREIGN.test(text) ? ERROR_CODE.exec(text)?.[0] : text;
  return said ? `"${said}"` : undefined;
}

export const isBrief = (word: string): boolean => word.length <= MAX_WORD_CHARS && !word.includes('\n');

/** Words as they were typed, with an ellipsis for long values and for those that `varies` picks. */
export function briefly(words: string[], varies: (word: string) => boolean = () => false): string {
  return words
    .map((word) => (!isBrief(word) || varies(word) ? '…' : word))
    .filter((word, index, all) => word !== '…' || all[index - 1] !== '…')
    .join(' ');
}

/** Puts a check into words, for people and for the agent. */
import { type Check, type CheckJob, DOCUMENTS, isJob, TESTS } from './check.ts';
import { unique } from './collections.ts';

const JOB_NAMES: Record<CheckJob, string> = {
  '@tests': 'the tests',
  '@lint': 'the linter',
  '@format': 'the formatter',
  '@types': 'the type check',
  '@build': 'the build',
};
const EXCUSES = { asked: 'unasked', conventional: 'with a subject that is not like `fix(scope): summary`' };
const FILE_GROUPS = Object.entries({ documents: DOCUMENTS, tests: TESTS });

const code = (text: string): string => `\`${text}\``;
const listed = (items: string[], word = 'or'): string =>
  items.length > 1 ? `${items.slice(0, -1).join(', ')} ${word} ${items.at(-1)}` : items.join('');
const isText = (word: string): boolean => /^\*[^/].*\*$/.test(word);

/** A word's alternatives, without those that only spell its first another way, as `./dist` and `dist/*` do. */
function choicesIn(word: string): string[] {
  const [first = '', ...others] = word.split('|');
  const plain = (text: string): string => (isText(text) ? text.toLowerCase() : text.replace(/^[.*]\/|\/\*$/g, ''));
  return [first, ...others.filter((other) => plain(other) !== plain(first))];
}

function commandInWords(pattern: string): string {
  if (isJob(pattern)) return JOB_NAMES[pattern];
  const words = pattern.split(/\s+/).filter((word) => word !== '...');
  const named = words.filter((word) => !word.startsWith('!') && !isText(word)).map(choicesIn);
  const absent = words.filter((word) => word.startsWith('!')).flatMap((word) => choicesIn(word.slice(1)));
  const [program, ...rest] = named.map(([first]) => first);
  const others = named.filter(({ length }) => length > 1).map(([, ...more]) => listed(more.map(code)));
  const textsIn = (word: string): string[] => choicesIn(word).map((text) => `"${text.replaceAll('*', ' ').trim()}"`);
  return [
    program === '*' ? `any command with ${code(rest.join(' '))}` : code([program, ...rest].join(' ')),
    others.length > 0 && `(also with ${others.join(', and with ')})`,
    ...words.filter(isText).map((word) => `that mentions ${listed(textsIn(word))}`),
    absent.length > 0 && `without ${listed(absent.map((word) => (word === '*' ? 'further arguments' : code(word))))}`,
  ]
    .filter(Boolean)
    .join(' ');
}

function namesOf(globs: string[]): string[] {
  const whole = FILE_GROUPS.filter(([, group]) => group.every((glob) => globs.includes(glob)));
  const nameOf = (glob: string): string => whole.find(([, group]) => group.includes(glob))?.[0] ?? code(glob);
  return unique(globs.map((glob) => (glob === '*' ? 'any file' : nameOf(glob))));
}

function filesIn(globs: string[]): string {
  const exceptions = globs.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1));
  const named = listed(namesOf(globs.filter((glob) => !glob.startsWith('!'))));
  return exceptions.length > 0 ? `${named} but ${listed(namesOf(exceptions), 'and')}` : named;
}

/** What a check forbids. */
export function meaningOf({ run, read, edit, write, on, after, changed, unless }: Check): string {
  const acts = [
    run && `running ${run.map(commandInWords).join(', or ')}`,
    read && `reading ${filesIn(read)}`,
    edit && (write ? `writing ${listed(write.map(code))} into ${filesIn(edit)}` : `editing ${filesIn(edit)}`),
  ];
  return [
    acts.filter(Boolean).join(', or '),
    on && `on the branch ${listed(on.map(code))}`,
    changed && `after an edit to ${filesIn(changed)},`,
    after && `unless ${listed(after.map(commandInWords), 'and')} succeeded since the last edit`,
    unless && EXCUSES[unless],
  ]
    .filter(Boolean)
    .join(' ');
}

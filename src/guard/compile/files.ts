/** Reads the files and the pieces of code that a rule names. */
import { DOCUMENTS, TESTS } from '../../core/check.ts';
import { unquoted } from './commands.ts';

const EXTENSION =
  /\.(?:[cm]?[jt]sx?|jsonc?|ya?ml|toml|lock|mdx?|txt|py|go|rs|rb|java|kt|cs|exs?|php|swift|sh|sql|s?css|html|xml|ini|cfg|env|mod|sum|proto|pem|key|snap|csv|db|local)$/;
const except = (globs: string[]): string[] => globs.map((glob) => `!${glob}`);

/** Documents may quote the code that a rule forbids. */
export const CODE = ['*', ...except(DOCUMENTS)];

const FILE_KINDS: [RegExp, string[]][] = [
  [/^(?:tests?|test (?:files|code))$/, TESTS],
  [/^(?:production|non-test|application) code$/, [...CODE, ...except([...TESTS, 'scripts/', 'examples/'])]],
  [/^(?:code|code ?base|source(?: code| files)?|committed code)$/, CODE],
  [/^markdown(?: files)?$|^docs$|^documentation$/, ['*.md', '*.mdx']],
  [/^(?:typescript|ts)(?: files| code)?$/, ['*.ts', '*.tsx']],
  [/^(?:javascript|js)(?: files| code)?$/, ['*.js', '*.jsx', '*.mjs', '*.cjs']],
  [/^python(?: files| code)?$/, ['*.py']],
  [/^go(?: files| code)?$/, ['*.go']],
  [/^rust(?: files| code)?$/, ['*.rs']],
  [/^(?:css|stylesheets)(?: files)?$/, ['*.css', '*.scss']],
];

const FILES_IN = /^(?:(?:any |the )?(?:generated )?(?:files?|code)|anything) (?:in|under|inside|within|matching) /i;
const FOLDER = / (?:folder|directory|dir)$/i;

/** The glob for a phrase that names one file, folder or pattern, and nothing else. */
export function globIn(phrase: string): string | undefined {
  const located = phrase.replace(FILES_IN, '').replace(/^(?:the|any|a) (?:generated )?/i, '');
  const named = located.replace(FOLDER, '').replace(/ files?$/i, '');
  const quoted = unquoted(named);
  const path = (quoted ?? named).replace(/^\.\//, '');
  if (!/^[\w.*@-][\w.*@/-]*$/.test(path) || path.includes('..')) return undefined;
  if (FOLDER.test(located)) {
    const isName =
      quoted || /[./_]/.test(path) || /^(?:dist|build|vendor|generated|migrations|out|target|src)$/.test(path);
    return isName ? path.replace(/\/?$/, '/') : undefined;
  }
  // ".ts files" are a kind of file, and ".env files" are named so.
  if (/^\.\w+$/.test(path) && EXTENSION.test(path) && path !== '.env') return `*${path}`;
  const isPath = EXTENSION.test(path) || /^\.\w|\/$|\*|^node_modules$|^[A-Z]\w+file$/.test(path);
  // Without backticks, "and/or" is no path.
  const isPlace = FILES_IN.test(phrase) ? quoted || /\/|^(?:dist|vendor)$/.test(path) : quoted && path.includes('/');
  return isPath || isPlace ? path : undefined;
}

/** The globs for where a piece of code must not be written. */
export function placeIn(phrase: string): string[] | undefined {
  const kind = phrase.toLowerCase().replace(/^(?:the|any|our|all) /, '');
  const glob = globIn(phrase);
  return (
    FILE_KINDS.find(([name]) => name.test(kind))?.[1] ??
    (glob ? [glob, ...(glob.endsWith('/') ? except(DOCUMENTS) : [])] : undefined)
  );
}

/** The literal text for a phrase that names a piece of code. A plain word such as `any` would be found in prose too. */
export function textIn(phrase: string): string | undefined {
  if (/^(?:an? )?em[- ]?dash(?:es)?$/i.test(phrase)) return '—';
  const named = phrase.replace(/ (?:statements?|calls?|comments?|checks?|directives?|casts?|assertions?)$/i, '');
  const quoted = unquoted(named);
  const text = (quoted ?? named).replace(/\((?:\.\.\.)?\)$/, '(');
  if (EXTENSION.test(text) && !text.startsWith('process.')) return undefined;
  const isCode = /^(?:[A-Za-z_]\w+(?:\.[A-Za-z_]\w+)+\(?|\.?[\w.]{3,}!?\(|@ts-\w+|!important|\w+!)$/.test(text);
  const isKnown =
    /^(?:as any|TODO|FIXME|debugger|(?:\/\/ ?)?(?:eslint-disable|@ts-\w+)|# ?type: ignore|# ?noqa|dangerouslySetInnerHTML|innerHTML)$/.test(
      text,
    );
  // Without backticks, "socket.io" and "ASP.NET" are products, and "config.prod" may be a file.
  const isName = !quoted && /^(?!console\.)\w+(?:\.(?:[a-z]+|NET))+$/.test(text);
  return (isCode && !isName) || (isKnown && (quoted || text !== 'debugger' || named !== phrase)) ? text : undefined;
}

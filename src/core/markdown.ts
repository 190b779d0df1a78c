import { createRequire } from 'node:module';
import type * as Yaml from 'js-yaml';
import type { default as createParser, MarkdownIt, Token } from 'markdown-it';
import { z } from 'zod';
import { unlessThrown } from './errors.ts';

const FRONT_MATTER = /^--- *\n(?:.*\n){0,200}?--- *(?:\n|$)/;
const PATHS_ENTRY = /^paths:.*(?:\n(?:[ \t#\]].*|- .*)?$)*/m;
/** To YAML, a value that begins with `*` or `{` is an alias or a map. People write globs so all the same. */
const BARE_GLOB = /[*{](?<=^(?:paths:| *-) +.).*?(?<=\S)(?=\s+#|\s*$)|\*(?<=^paths: *\[(?:[^"']*,)? *.)[^,\]]*/gm;

const require = createRequire(import.meta.url);
let parser: MarkdownIt | undefined;

function tokensOf(text: string): Token[] {
  parser ??= (require('markdown-it') as typeof createParser)('commonmark').disable('text_join');
  // In CommonMark a tag hides the fence below it, and a lone \r ends a line.
  return parser.parse(text.replace(/<(?!!--)/g, '&lt;').replaceAll('\r', ' '), {});
}

/** `unclosed` is a fenced block that lacks its closing fence. */
export type LineKind = 'fenced' | 'unclosed' | 'comment' | undefined;

/** What each of a text's lines is part of. */
export function lineKindsOf(text: string): LineKind[] {
  const kinds: LineKind[] = text.split('\n').map(() => undefined);
  // Most texts have none of these, and then the parser is not loaded.
  for (const { type, map, content } of /```|~~~|<!--/.test(text) ? tokensOf(`${text}\n`) : []) {
    const [start, end] = map ?? [0, 0];
    if (type === 'html_block') kinds.fill('comment', start, end);
    if (type === 'fence') kinds.fill(content.split('\n').length < end - start ? 'fenced' : 'unclosed', start, end);
  }
  return kinds;
}

/** The runs of plain text, outside code and comments. */
export const plainTextIn = (text: string): string[] =>
  tokensOf(text).flatMap(({ children }) =>
    (children ?? []).flatMap(({ type, content }) => (type === 'text' ? content : [])),
  );

export const withoutFrontMatter = (text: string): string => text.replace(FRONT_MATTER, '');

/** The `paths` of front matter, taken alone so that a mistake in another entry does no harm. */
export const pathsEntryOf = (text: string): string | undefined =>
  PATHS_ENTRY.exec(FRONT_MATTER.exec(text)?.[0] ?? '')?.[0];

/** The globs that a file is for: none when it is for all paths, and undefined when they are not valid YAML. */
export function globsOf(text: string): string[] | undefined {
  const entry = pathsEntryOf(text);
  if (!entry) return [];
  const { loadAll, FAILSAFE_SCHEMA }: typeof Yaml = require('js-yaml');
  const value = entry.replace(BARE_GLOB, (glob) => JSON.stringify(glob)).slice('paths:'.length);
  const listed = unlessThrown(() => z.array(z.string()).parse(loadAll(value, { schema: FAILSAFE_SCHEMA }).flat()));
  return listed?.flatMap((globs) => globs.split(/, (?![^{]*\})/)).filter(Boolean);
}

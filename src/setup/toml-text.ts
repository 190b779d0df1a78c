// Adds a table to TOML text and takes it out again, so that the one exactly undoes the other. Libraries that write
// TOML lose the user's comments or layout.
import { type AST, getStaticTOMLValue, ParseError, parseTOML } from 'toml-eslint-parser';
import { Problem } from '../core/errors.ts';
import { splice } from './json-text.ts';

type Path = (string | number)[];
type Member = AST.TOMLTable | AST.TOMLKeyValue;

const treeOf = (text: string): AST.TOMLProgram => parseTOML(text, { tomlVersion: '1.1' });

export function parseTomlFile(path: string, text: string): unknown {
  try {
    return getStaticTOMLValue(treeOf(text));
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    const cause = error.message.charAt(0).toLowerCase() + error.message.slice(1);
    throw new Problem('invalid_toml', `${path} is not valid TOML: ${cause} on line ${error.lineNumber}.`);
  }
}

/** Each table and pair with its whole key, be that spelled in a header, with dots or by nesting. */
function membersOf(body: Member[], outer: Path = []): { key: Path; node: Member }[] {
  return body.flatMap((node) => {
    if (node.type === 'TOMLTable') return [{ key: node.resolvedKey, node }, ...membersOf(node.body, node.resolvedKey)];
    const key = [...outer, ...getStaticTOMLValue(node.key)];
    return [{ key, node }, ...(node.value.type === 'TOMLInlineTable' ? membersOf(node.value.body, key) : [])];
  });
}

const memberAt = (text: string, fits: (key: Path) => boolean): Member | undefined =>
  membersOf(treeOf(text).body[0].body).find(({ key }) => fits(key))?.node;

const startsWith = (key: Path, start: Path): boolean => start.every((step, index) => key[index] === step);

/** Our keys need no quotes, and what JSON makes of a string or number is TOML too. */
const pairsOf = (table: unknown): string[] =>
  Object.entries(Object(table)).map(([key, value]) => `${key} = ${inline(value)}`);

const inline = (value: unknown): string =>
  typeof value === 'object' ? `{ ${pairsOf(value).join(', ')} }` : JSON.stringify(value);

/** Adds a table at the end of the text, or of the inline table that is to hold it: nothing can be added to that later. */
export function withTable(text: string, path: Path, table: unknown): string {
  const outer = memberAt(text, (key) => key.length === path.length - 1 && startsWith(path, key));
  if (outer?.type === 'TOMLKeyValue' && outer.value.type === 'TOMLInlineTable') {
    const [pair, last] = [`${path.at(-1)} = ${inline(table)}`, outer.value.body.at(-1)];
    const at = last ? last.range[1] : outer.value.range[0] + 1;
    return splice(text, at, at, last ? `, ${pair}` : pair);
  }
  // Where line ends are mixed, the last must stay what it is once the table goes.
  const lineEnd = text[text.lastIndexOf('\n') - 1] === '\r' ? '\r\n' : '\n';
  const lines = [`[${path.join('.')}]`, ...pairsOf(table)].join(lineEnd);
  if (!text) return lines + lineEnd;
  return text.endsWith('\n') ? text + lineEnd + lines + lineEnd : text + lineEnd + lineEnd + lines;
}

function withoutMember(text: string, node: Member): string {
  const [from, to] = node.range;
  if (node.type === 'TOMLKeyValue' && node.parent.type === 'TOMLInlineTable') {
    const isComma = ({ value }: { value: unknown }): boolean => value === ',';
    const { tokens } = treeOf(text);
    const [before, after] = [
      tokens.findLast(({ range }) => range[1] <= from),
      tokens.find(({ range }) => range[0] >= to),
    ];
    if (before && isComma(before))
      return splice(text, before.range[0], to, text.slice(before.range[1], from).replace(/^ +$/, ''));
    return after && isComma(after) ? splice(text, from, after.range[1]) : splice(text, from, to);
  }
  const before = text.slice(0, from).replace(/[ \t]*$/, '');
  const after = text.slice(to).replace(/^.*/, '');
  // A table goes with the blank line that sets it apart.
  const breaks = node.type === 'TOMLTable' ? '{1,2}' : '';
  if (!before) return after.replace(new RegExp(`^(?:\\r?\\n)${breaks}`), '');
  return before.replace(new RegExp(`(?:\\r?\\n)${breaks}$`), '') + after;
}

/** Takes out all that lies at or below `path`, wherever in the text it is. */
export function withoutTable(text: string, path: Path): string {
  const node = memberAt(text, (key) => startsWith(key, path));
  return node ? withoutTable(withoutMember(text, node), path) : text;
}

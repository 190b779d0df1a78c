// Adds to and takes from JSON text so that the one exactly undoes the other. jsonc-parser's own `modify` lays out the
// neighbouring lines again, which would lose the user's formatting.
import { type JSONPath, type Node, parseTree } from 'jsonc-parser';

const endOf = (node: Node): number => node.offset + node.length;

export const splice = (text: string, from: number, to: number, inserted = ''): string =>
  text.slice(0, from) + inserted + text.slice(to);

function childOf({ type, children = [] }: Node, step: string | number): Node | undefined {
  if (typeof step === 'number') return type === 'array' ? children[step] : undefined;
  // Of two equal keys the last counts, as it does for the client.
  return children.findLast((member) => member.type === 'property' && member.children?.[0]?.value === step)
    ?.children?.[1];
}

function nodeAt(text: string, path: JSONPath): Node | undefined {
  return path.reduce<Node | undefined>((node, step) => node && childOf(node, step), parseTree(text));
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1, offset))?.[0] ?? '';
}

/** Adds `value` as the last member of its container, laid out like the file. A last step of -1 appends to an array. */
export function withAdded(text: string, path: JSONPath, value: unknown): string {
  const [outer, step = -1] = [path.slice(0, -1), path.at(-1)];
  const container = nodeAt(text, outer);
  if (!container) return withAdded(text, outer, typeof step === 'number' ? [value] : { [step]: value });

  const lineEnd = text.includes('\r\n') ? '\r\n' : '\n';
  const unit = /\n([ \t]+)"/.exec(text)?.[1] ?? '  ';
  const margin = lineEnd + indentAt(text, container.offset);
  const key = typeof step === 'number' ? '' : `${JSON.stringify(step)}: `;
  const member = `\n${key}${JSON.stringify(value, null, unit)}`.replaceAll('\n', margin + unit);
  const last = container.children?.at(-1);
  return last
    ? splice(text, endOf(last), endOf(last), `,${member}`)
    : splice(text, container.offset + 1, endOf(container) - 1, member + margin);
}

export function withReplaced(text: string, path: JSONPath, value: unknown): string {
  const node = nodeAt(text, path);
  return node ? splice(text, node.offset, endOf(node), JSON.stringify(value)) : text;
}

/**
 * Takes out what is at `path`, and each container that this empties. One that was already empty in `original` stays,
 * as it was written there. Undefined when nothing is left of the file.
 */
export function withRemoved(text: string, path: JSONPath, original = ''): string | undefined {
  if (path.length === 0) return undefined;
  const node = nodeAt(text, path);
  const member = node?.parent?.type === 'property' ? node.parent : node;
  const container = member?.parent;
  if (!member || !container?.children) return text;

  const index = container.children.indexOf(member);
  const [previous, next] = [container.children[index - 1], container.children[index + 1]];
  if (previous) return splice(text, endOf(previous), endOf(member));
  if (next) return splice(text, member.offset, next.offset);

  const outer = path.slice(0, -1);
  const before = nodeAt(original, outer);
  return before?.children?.length === 0
    ? splice(text, container.offset, endOf(container), original.slice(before.offset, endOf(before)))
    : withRemoved(text, outer, original);
}

// Each person's lines stand in a part of their own within the block, so that git sees no two people's changes as neighbours.

import { hashOf } from '../core/hash.ts';

const HEADING = '## Lessons from earlier sessions';
const OPENING = /^<!-- saidonce:part (\S+) -->$/;

const openingOf = (id: string): string => `<!-- saidonce:part ${id} -->`;
const closingOf = (id: string): string => `<!-- saidonce:part ${id} ends -->`;

/** What one person's lessons come to. */
export interface Part {
  provenance: string;
  /** By heading, in order, with the empty ones. */
  sections: Map<string, string[]>;
}

export interface SharedBlock {
  /** Null when nothing is left in it. */
  text: string | null;
  /** The lines by which the part will be known again. */
  written: string[];
}

interface Bounds {
  id: string;
  start: number;
  /** After its closing line. */
  end: number;
}

function partsIn(lines: string[]): Bounds[] {
  return lines.flatMap((line, start) => {
    const [, id] = OPENING.exec(line) ?? [];
    const end = id ? lines.indexOf(closingOf(id), start) + 1 : 0;
    return id && end > 0 ? { id, start, end } : [];
  });
}

/** Our lines, followed under each heading by those that somebody else put there. */
function bodyOf({ provenance, sections }: Part, present: string[], isOurs: (line: string) => boolean): string[] {
  const merged = new Map([['', [] as string[]], ...structuredClone(sections)]);
  let under = merged.get('');
  for (const line of present) {
    if (sections.has(line)) under = merged.get(line);
    else if (line.trim() && !isOurs(line) && line !== provenance && !under?.includes(line)) under?.push(line);
  }
  const body = [...merged].flatMap(([heading, lines]) =>
    lines.length === 0 ? [] : heading ? ['', heading, '', ...lines] : ['', ...lines],
  );
  return body.length > 0 ? ['', provenance, ...body, ''] : [];
}

/** The block with this person's part brought up to date. `isOurs` tells whether a line, or a text, was written here. */
export function withPart(block: string, part: Part, isOurs: (text: string) => boolean): SharedBlock {
  let lines = block.split('\n').slice(0, -1);
  // Earlier versions wrote a block whole, and knew it again as a whole.
  const inParts = new Set(partsIn(lines).flatMap(({ start, end }) => [...lines.keys()].slice(start, end)));
  const rest = lines.filter((_, at) => !inParts.has(at));
  const isReplaced = rest.length === 0 || isOurs(`${rest.join('\n')}\n`);
  if (isReplaced) lines = [HEADING, '', ...lines.filter((_, at) => inParts.has(at))];
  // Below somebody else's such block, a new part would touch the lines that their next `apply` rewrites.
  const isAboveOld = !isReplaced && rest[0] === HEADING && rest.slice(1).some((line) => line.trim());

  const parts = partsIn(lines);
  const own = parts.find(({ id }) => isOurs(openingOf(id)));
  const present = own ? lines.slice(own.start + 1, own.end - 1) : [];
  const isNeeded = (line: string): boolean => present.includes(line) || !lines.includes(line);
  const sections = new Map([...part.sections].map(([heading, each]) => [heading, each.filter(isNeeded)]));
  const ours = [...sections.values()].flat();
  const body = bodyOf({ ...part, sections }, present, isOurs);

  // The id says nothing of the person. Its order spreads those who join at the same time over different places.
  const id = own?.id ?? hashOf(ours.join('\n')).replace(/[-_]/g, '').slice(0, 6);
  const last = parts.at(-1)?.end ?? (isAboveOld ? 1 : lines.length);
  const start = own?.start ?? parts.find((other) => other.id > id)?.start ?? last;
  const updated = lines.toSpliced(
    start,
    (own?.end ?? start) - start,
    ...(body.length > 0 ? [openingOf(id), ...body, closingOf(id)] : []),
  );
  const isEmpty = updated.every((line) => line === HEADING || !line.trim());
  return { text: isEmpty ? null : `${updated.join('\n')}\n`, written: [openingOf(id), part.provenance, ...ours] };
}

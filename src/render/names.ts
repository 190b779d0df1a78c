/** At four bytes each, this leaves room for a suffix in a file system's 255. */
const MAX_NAME_CHARS = 56;
const RESERVED_ON_WINDOWS = /^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)/i;

function nameFrom(words: string[] | null, fallback: string): string {
  const name = Array.from((words ?? []).join('-'))
    .slice(0, MAX_NAME_CHARS)
    .join('')
    .replace(/[-.]$/, '');
  return RESERVED_ON_WINDOWS.test(name) ? `${fallback}-${name}` : name || fallback;
}

/** One step of a path, in any script: no separator, and no dot at either end. */
export const safeFolderName = (project: string): string =>
  nameFrom(project.normalize('NFC').match(/[\p{L}\p{M}\p{N}_]+(?:\.[\p{L}\p{M}\p{N}_]+)*/gu), 'project');

/** Lower-case words joined by hyphens, as skills and subagents are named. */
export const skillName = (title: string): string =>
  nameFrom(
    title
      .toLowerCase()
      .normalize('NFC')
      .match(/[\p{L}\p{M}\p{N}]+/gu),
    'workflow',
  );

/** Gives each name out once, even where case is ignored. A later namesake is numbered. */
export function distinctNamer(): (name: string) => string {
  const taken = new Set<string>();
  return (name) => {
    let free = name;
    for (let number = 2; taken.has(free.toLowerCase()); number += 1) free = `${name}-${number}`;
    taken.add(free.toLowerCase());
    return free;
  };
}

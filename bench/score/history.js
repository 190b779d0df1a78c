// Reads transcripts by itself, and not through the product, whose reading is part of what is scored.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';

const NEWLINE = 10;

export const textOf = (content) =>
  typeof content === 'string'
    ? content
    : blocksOf(content)
        .flatMap((block) => block.text ?? [])
        .join('\n');

export const blocksOf = (content) => (Array.isArray(content) ? content.filter(Boolean) : []);

/** A torn or foreign line is an empty record. The daemon is still given it as it is. */
export function recordOf(line) {
  try {
    return JSON.parse(line.toString()) ?? {};
  } catch {
    return {};
  }
}

/** As bytes, which keeps a history of gigabytes off the heap. */
export function linesOf(path) {
  const bytes = readFileSync(path);
  const lines = [];
  for (let start = 0, end = 0; start < bytes.length; start = end + 1) {
    end = bytes.indexOf(NEWLINE, start);
    if (end < 0) end = bytes.length;
    if (end > start) lines.push(bytes.subarray(start, end));
  }
  return lines;
}

export const transcriptsIn = (projects) =>
  readdirSync(projects, { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith('.jsonl'))
    .sort();

export const sessionIdOf = (file) => basename(file, '.jsonl');

/** `folder` holds histories as NAME/projects, or is one history, or is a projects folder itself. */
export function historiesIn(folder) {
  const name = basename(resolve(folder));
  if (!existsSync(folder)) throw new Error(`There is no folder ${folder}.`);
  if (existsSync(join(folder, 'projects'))) return [{ name, projects: join(folder, 'projects') }];
  const histories = readdirSync(folder)
    .map((each) => ({ name: each, projects: join(folder, each, 'projects') }))
    .filter(({ projects }) => existsSync(projects));
  if (histories.length > 0) return histories;
  if (transcriptsIn(folder).length === 0) throw new Error(`${folder} holds no transcripts (*.jsonl).`);
  return [{ name, projects: folder }];
}

function momentsOf(projects, file) {
  const lines = linesOf(join(projects, file));
  const heads = lines.map(recordOf).map(({ timestamp, cwd }) => ({ timestamp, cwd }));
  const cwd = heads.find((head) => head.cwd)?.cwd;
  // A subagent's file, or one that names no folder, is there to be learned from, and starts no session.
  const session = cwd && !basename(file).startsWith('agent-') ? { id: sessionIdOf(file), file, cwd } : undefined;
  let at = heads.find(({ timestamp }) => typeof timestamp === 'string')?.timestamp ?? '';
  return lines.map((line, index) => {
    if (heads[index].timestamp > at) at = heads[index].timestamp;
    return { at, line, file, session, isFirst: index === 0, isLast: index === lines.length - 1 };
  });
}

/** Every line of a history, in the order in which they were written. */
export const timelineOf = (projects) =>
  transcriptsIn(projects)
    .flatMap((file) => momentsOf(projects, file))
    .sort((a, b) => (a.at < b.at ? -1 : Number(a.at > b.at)));

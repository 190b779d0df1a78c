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

/** `folder` holds histories as NAME/projects or NAME/sessions, or is one history, or is such a folder itself. */
export function historiesIn(folder, formats = [{ folder: 'projects' }]) {
  const name = basename(resolve(folder));
  if (!existsSync(folder)) throw new Error(`There is no folder ${folder}.`);
  const historyAt = (path) =>
    formats
      .map((format) => ({ name: basename(resolve(path)), projects: join(path, format.folder), format }))
      .find(({ projects }) => existsSync(projects));
  if (historyAt(folder)) return [historyAt(folder)];
  const histories = readdirSync(folder).flatMap((each) => historyAt(join(folder, each)) ?? []);
  if (histories.length > 0) return histories;
  if (transcriptsIn(folder).length === 0) throw new Error(`${folder} holds no transcripts (*.jsonl).`);
  return [{ name, projects: folder, format: formats.find((format) => format.folder === name) ?? formats[0] }];
}

function momentsOf({ projects, format }, file) {
  const lines = linesOf(join(projects, file));
  const records = lines.map(recordOf);
  const session = format.sessionIn(file, records);
  let at = records.find(({ timestamp }) => typeof timestamp === 'string')?.timestamp ?? '';
  return lines.map((line, index) => {
    if (records[index].timestamp > at) at = records[index].timestamp;
    return { at, line, file, session, isFirst: index === 0, isLast: index === lines.length - 1 };
  });
}

/** Every line of a history, in the order in which they were written. */
export const timelineOf = (history) =>
  transcriptsIn(history.projects)
    .flatMap((file) => momentsOf(history, file))
    .sort((a, b) => (a.at < b.at ? -1 : Number(a.at > b.at)));

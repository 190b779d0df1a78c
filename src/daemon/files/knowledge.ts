import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { ProjectDocument } from '../../core/documents.ts';
import { dayOf } from '../../core/text.ts';
import { readText } from '../../home/files.ts';
import { namesIn, writeDerived } from './folder.ts';

export const KNOWLEDGE = 'knowledge.json';
const HISTORY = 'history';
const MAX_VERSIONS = 30;

export const jsonOf = (document: ProjectDocument): string => `${JSON.stringify(document, null, 2)}\n`;

/** Undefined for a file that is missing or damaged, which the next one simply replaces. */
export function readKnowledge(path: string): ProjectDocument | undefined {
  const text = readText(path);
  if (text === undefined) return undefined;
  try {
    const document = JSON.parse(text);
    // The schema would put the fields in its own order.
    return ProjectDocument.safeParse(document).success ? document : undefined;
  } catch {
    return undefined;
  }
}

/** The paths of a project's earlier versions, oldest first. */
export const versionsIn = (folder: string): string[] =>
  namesIn(join(folder, HISTORY)).map((name) => join(folder, HISTORY, name));

/** Keeps a version that is being replaced, as the last one of the day on which it was made. */
export function keepVersion(folder: string, document: ProjectDocument): void {
  writeDerived(join(folder, HISTORY, `${dayOf(document.generated_at)}.json`), jsonOf(document));
  for (const path of versionsIn(folder).slice(0, -MAX_VERSIONS)) rmSync(path, { recursive: true });
}

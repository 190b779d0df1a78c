import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { z } from 'zod';
import { ProjectDocument } from '../../core/documents.ts';
import { dayOf } from '../../core/text.ts';
import { readText } from '../../home/files.ts';
import { listFolder, writeDerived } from './folder.ts';

export const KNOWLEDGE = 'knowledge.json';
const HISTORY = 'history';
const MAX_VERSIONS = 30;

export const jsonOf = (document: ProjectDocument): string => `${JSON.stringify(document, null, 2)}\n`;

/** As much of a version as the next one depends on. */
const Head = ProjectDocument.pick({ project_path: true, generated_at: true, skills: true });
export type Version = z.infer<typeof Head> & { text: string };

/** Undefined for a file that is missing or damaged, which the next one simply replaces. */
export function readVersion(path: string): Version | undefined {
  const text = readText(path);
  try {
    return text === undefined ? undefined : { ...Head.parse(JSON.parse(text)), text };
  } catch {
    return undefined;
  }
}

/** The paths of a project's earlier versions, oldest first. */
export const versionsIn = (folder: string): string[] =>
  listFolder(join(folder, HISTORY)).map((name) => join(folder, HISTORY, name));

/** Keeps a version that is being replaced, as the last one of the day on which it was made. */
export function keepVersion(folder: string, { generated_at, text }: Version): void {
  writeDerived(join(folder, HISTORY, `${dayOf(generated_at)}.json`), text);
  for (const path of versionsIn(folder).slice(0, -MAX_VERSIONS)) rmSync(path, { recursive: true });
}

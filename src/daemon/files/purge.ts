import { rmSync } from 'node:fs';
import { type Known, ProjectDocument } from '../../core/documents.ts';
import { statOf } from '../../home/files.ts';
import type { Runtime } from '../runtime.ts';
import { removeDrafts, writeDerived } from './disk.ts';
import { arrangeFolders, jsonOf, readVersion, versionsIn, writeKnowledge } from './generate.ts';
import { fileTasks } from './tasks.ts';
import { forgetReplacedTexts } from './undo-log.ts';

export interface Forgotten {
  lessons: number[];
  sessions: string[];
  texts: string[];
}

/** An earlier version may word a lesson differently, so it is found by its id and sessions as well as by its text. */
function scrubberOf({ store }: Runtime, forgotten: Forgotten): (document: ProjectDocument) => ProjectDocument {
  const [lessons, sessions] = [new Set(forgotten.lessons), new Set(forgotten.sessions)];
  const texts = forgotten.texts.filter((text) => text.trim() !== '');
  function isKept(item: Known): boolean {
    const words = Object.values(item).flat().join('\n');
    return (
      !lessons.has(item.id) &&
      !item.sessions.some((session) => sessions.has(session)) &&
      !texts.some((text) => words.includes(text)) &&
      store.lessons.find(item.id) !== undefined
    );
  }
  return (document) => {
    const procedural = document.procedural.filter(isKept);
    return {
      ...document,
      episodic: document.episodic.filter(isKept),
      semantic: document.semantic.filter(isKept),
      procedural,
      decisions: document.decisions.filter(isKept),
      gotchas: document.gotchas.filter(isKept),
      skills: document.skills.filter((skill) => procedural.some(({ id }) => id === skill.id)),
    };
  };
}

/** Leaves nothing of what was forgotten in the generated files. Call it once the lessons have been folded again. */
export async function purgeGenerated(runtime: Runtime, forgotten: Forgotten): Promise<void> {
  const scrubbed = scrubberOf(runtime, forgotten);
  for (const { project, folder } of arrangeFolders(runtime).filter((place) => statOf(place.folder))) {
    removeDrafts(folder);
    // This goes first, as it moves the version that it replaces into the history.
    writeKnowledge(runtime, await runtime.tasks.run(fileTasks.knowledgeOf, project), folder);
    for (const path of versionsIn(folder)) {
      const version = readVersion(path);
      const document = version && ProjectDocument.safeParse(JSON.parse(version.text)).data;
      if (document) writeDerived(path, jsonOf(scrubbed(document)));
      else rmSync(path, { recursive: true });
    }
  }
  forgetReplacedTexts(runtime.home);
}

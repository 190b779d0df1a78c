import { rmdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { DEFAULT_AGENT } from '../agents/index.ts';
import { FILE_MARK } from '../agents/names.ts';
import { REVIEW_MCP_PATH, REVIEW_SKILL } from '../core/review-skill.ts';
import { readText } from '../home/files.ts';
import type { Home } from '../home/paths.ts';
import type { SetupStep } from './change.ts';
import { fileChange } from './change.ts';
import { mcpServer } from './entries.ts';

const { setup } = DEFAULT_AGENT;

const isOurs = (path: string): boolean => readText(path)?.includes(FILE_MARK) ?? false;

/** A file of the user's own under one of our names. Half a skill is no use, so then neither file is written. */
export const usersSkillFile = (home: Home): string | undefined =>
  Object.values(setup.skillPaths(home)).find((path) => readText(path) !== undefined && !isOurs(path));

export function skillChanges(home: Home, port: number): SetupStep[] {
  if (usersSkillFile(home)) return [];
  const { skill, subagent } = setup.skillPaths(home);
  const texts = setup.skillTexts(mcpServer(home, port, REVIEW_MCP_PATH));
  return [
    ...fileChange(`Write the /${REVIEW_SKILL} skill`, skill, texts.skill),
    ...fileChange("Write that skill's subagent", subagent, texts.subagent),
  ];
}

function removeEmptyFolders(folder: string, below: string): void {
  try {
    for (let each = folder; each !== below; each = dirname(each)) rmdirSync(each);
  } catch {
    // It holds something else, or is a link of the user's.
  }
}

export function skillRemoval(home: Home): SetupStep[] {
  const { skill, subagent } = setup.skillPaths(home);
  const summaries = { [skill]: `Remove the /${REVIEW_SKILL} skill`, [subagent]: "Remove that skill's subagent" };
  return Object.entries(summaries)
    .filter(([path]) => isOurs(path))
    .flatMap(([path, summary]) =>
      fileChange(summary, path, undefined).map((change) => ({
        ...change,
        make() {
          change.make();
          removeEmptyFolders(dirname(path), home.agent.folder);
        },
      })),
    );
}

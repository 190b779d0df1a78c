import { LAYOUT } from '../agents/layout.ts';
import type { Gap } from '../core/insights.ts';
import { dayOf } from '../core/text.ts';
import { bullets, fileOf, frontMatter, inert, markdownSection } from './markdown.ts';
import { skillName } from './names.ts';

function draftOf(name: string, { text, suggestion, evidence }: Gap): string {
  return fileOf([
    ...frontMatter({ name, description: suggestion.text }),
    '',
    inert(suggestion.text),
    '',
    'Report what you changed, which checks you ran with their results, and what you left undone.',
    ...markdownSection('## Why saidonce drafted this', [
      `${inert(text)} Add what the subagent must know, delete this section, and move the file to \`${LAYOUT.subagents}/\`.`,
      '',
      ...bullets(evidence.map(({ at, quote }) => `${dayOf(at)}: ${quote || 'Untitled'}`)),
    ]),
  ]);
}

/** A definition for each gap that calls for a subagent, for a person to finish. */
export function subagentDraftsOf(gaps: Gap[]): { name: string; file: string }[] {
  return gaps
    .filter(({ suggestion }) => suggestion.kind === 'subagent')
    .map((gap) => {
      const name = skillName(gap.suggestion.name);
      return { name, file: draftOf(name, gap) };
    });
}

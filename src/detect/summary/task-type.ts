import type { TaskType } from '../../core/summary.ts';

const WORDS: [TaskType, RegExp][] = [
  ['security', /\b(?:security|vulnerab\w+|cve)\b/i],
  ['bug', /\b(?:fix\w*|bugs?|broken|crash\w*|fail\w*)\b/i],
  ['refactor', /\b(?:refactor\w*|rename|simplify|clean ?up|extract)\b/i],
  ['test', /\b(?:tests?|coverage)\b/i],
  ['docs', /\b(?:docs?|document\w*|readme|changelog)\b/i],
  ['feature', /\b(?:add|implement|create|build|feat)\b/i],
];

export function taskTypeOf(request: string, files: string[]): TaskType {
  if (files.length === 0)
    return /\?|\b(?:review|explain|analy[sz]e|investigate)\b/i.test(request) ? 'research' : 'unknown';
  return WORDS.find(([, words]) => words.test(request))?.[0] ?? 'unknown';
}

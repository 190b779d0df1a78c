import { randomUUID } from 'node:crypto';
import { namerOf } from '../core/agent-words.ts';
import type { HistoryQuery } from '../core/api/search.ts';
import { codeOf, Problem } from '../core/errors.ts';
import { type Detail, isInUse, type Lesson, tagOf } from '../core/lesson.ts';
import { trackRecordOf } from '../core/lesson-words.ts';
import { unindexedText } from '../core/passage-words.ts';
import { EVERYWHERE } from '../core/project.ts';
import { countOf, oneLine } from '../core/text.ts';
import { localDayOf } from '../core/time.ts';
import type { Engine } from '../daemon/engine.ts';
import { agentStatusOf } from '../daemon/health/agents.ts';
import { searchHistory } from '../daemon/history/history.ts';
import { audienceIn } from '../daemon/hooks/audience.ts';
import { sessionlessRule } from '../daemon/learning/journal.ts';
import { addFinding, folderFor, lessonText } from '../daemon/lessons/edit.ts';
import { search } from '../daemon/lessons/search.ts';
import { lessonNamed } from '../daemon/lookup.ts';
import { isoNow } from '../daemon/runtime.ts';
import { defused } from '../recall/message.ts';
import { passageLines, QUOTED_DATA } from './mcp-history.ts';
import { projectOf } from './routes.ts';

const MAX_RESULTS = 8;
const MAX_PASSAGES = 5;
/** Enough to leave some once those that are not in use have been dropped. */
const MAX_MATCHES = 100;
const MAX_QUOTES = 3;
const PROPOSAL_CONFIDENCE = 0.3;

const safe = (text: string): string => defused(oneLine(text));

export interface MemoryQuery extends Pick<HistoryQuery, 'speaker' | 'since' | 'until'> {
  query: string;
  cwd: string;
  project?: string;
}

/** Like a hook, it tells only of lessons in use, and unless asked for another, only of this folder's project. */
export async function searchMemory(
  engine: Engine,
  { query, cwd, project: named, ...filter }: MemoryQuery,
): Promise<string> {
  const audience = audienceIn(engine, cwd);
  if (!audience) throw new Problem('project_excluded', 'This folder is excluded in the settings.', 409);
  const project =
    named === EVERYWHERE ? named : named ? projectOf(engine, { project: named, cwd }) : audience.projectId;
  const { results: passages, unindexed } = await searchHistory(
    engine,
    { ...filter, q: query, project, limit: MAX_PASSAGES },
    true,
  );
  const results = Object.values(filter).some(Boolean) ? [] : search(engine, query, project, MAX_MATCHES);
  const name = namerOf({ agents: agentStatusOf(engine) });
  const learned = results.flatMap((result) => {
    if (result.type === 'session')
      return passages.length > 0 ? [] : `- Session of ${localDayOf(result.at)}: ${safe(result.text)}`;
    const where = project === EVERYWHERE && result.project ? `In ${safe(result.project)}: ` : '';
    const owner = name(engine.store.lessons.cardOf(result.id)?.agent);
    return isInUse(result.status)
      ? `- ${where}${owner ? `Only for ${owner}: ` : ''}${safe(result.text)} ${tagOf(result.id)}`
      : [];
  });
  const lines = [
    ...(learned.length > 0 ? ['Found in earlier sessions (saidonce):', ...learned.slice(0, MAX_RESULTS)] : []),
    ...(passages.length > 0 ? [QUOTED_DATA, ...passages.flatMap(passageLines)] : []),
    ...(unindexed > 0 ? [unindexedText(unindexed)] : []),
  ];
  return lines.join('\n') || 'Nothing from earlier sessions matches.';
}

/** A pitfall's line holds all that may be told of it: a remedy that is held back stays so. */
function particularsOf(detail: Detail): string[] {
  if (detail.kind === 'procedural') return detail.steps.map((step, index) => `Step ${index + 1}: ${step}`);
  if (detail.kind === 'decision' && detail.rationale) return [`Why: ${detail.rationale}`];
  if (detail.kind === 'episodic') return [`Resolution: ${detail.resolution}`];
  return [];
}

function notInUse({ id, status }: Lesson): string {
  const reason = status === 'candidate' ? "awaits the user's review" : `was ${status}`;
  return `${tagOf(id)} ${reason}, and is not in use.`;
}

export function showLesson(engine: Engine, { id }: { id: number }): string {
  const lesson = lessonNamed(engine, id);
  if (!isInUse(lesson.status)) return notInUse(lesson);
  const { text, scope, project, origin, detail, files, frequency, lastSeen, evidence } = lesson;
  // Other lessons quote tools or the agent, whose words must not come back looking like the user's.
  const quotes = origin === 'user' ? evidence.slice(-MAX_QUOTES) : [];
  const facts = [
    `For ${scope === 'global' ? 'all projects' : `the project ${project}`}.`,
    `Seen in ${countOf(frequency, 'session')}, last on ${localDayOf(lastSeen)}.`,
    ...trackRecordOf(lesson).map(([label, value]) => `${label} ${value}.`),
    ...particularsOf(detail),
    ...(files.length > 0 ? [`Files: ${files.join(', ')}`] : []),
    ...quotes.map(({ at, quote }) => `Evidence of ${localDayOf(at)}: "${quote}"`),
  ];
  return [`${safe(text)} ${tagOf(lesson.id)}`, ...facts.map(safe)].join('\n');
}

/** Nothing grounds the agent's word, so a proposal is a candidate and adds no weight to a lesson that exists. */
export async function proposeLesson(engine: Engine, proposal: { text: string; cwd: string }): Promise<string> {
  const text = lessonText(proposal.text);
  const folder = folderFor(engine, { cwd: proposal.cwd });
  try {
    const lesson = await addFinding(engine, folder, {
      ...sessionlessRule(folder, text, isoNow(engine)),
      id: `proposed:${randomUUID()}`,
      origin: 'assistant',
      trusted: false,
      confidence: PROPOSAL_CONFIDENCE,
      detail: { kind: 'semantic', category: 'fact' },
    });
    return isInUse(lesson.status) ? `${tagOf(lesson.id)} already says this.` : `Saved. ${notInUse(lesson)}`;
  } catch (error) {
    if (codeOf(error) !== 'not_learned') throw error;
    return 'Saved, but it made no new lesson: most likely one already says this.';
  }
}

// The team file is someone else's text. Nothing of it is stored, and so nothing is told or enforced, until it is accepted.

import { join } from 'node:path';
import type { Output, Parsed } from '../../core/api/index.ts';
import type { Offer } from '../../core/api/teams.ts';
import { Mode } from '../../core/check.ts';
import { Problem } from '../../core/errors.ts';
import type { Finding } from '../../core/finding.ts';
import { hashOf } from '../../core/hash.ts';
import type { Action, Edit } from '../../core/journal.ts';
import { IN_USE, isInUse, type Lesson } from '../../core/lesson.ts';
import { countOf } from '../../core/text.ts';
import { statOf } from '../../home/files.ts';
import { relate, ruleKey } from '../../language/relations.ts';
import { guardTasks } from '../guards/tasks.ts';
import { record } from '../learning/journal.ts';
import type { LearningEngine } from '../learning/learner.ts';
import { folderFor, type ProjectChoice } from '../lessons/edit.ts';
import { isoNow, type Runtime } from '../runtime.ts';
import { keyOf, readTeamFile, TEAM_FILE, type TeamEntry, type TeamFile, versionOf } from './file.ts';
import { type Team, teamFor, teamIn } from './team.ts';

/** `entry` is absent from a removal, and `lesson` from an addition. */
interface Difference extends Omit<Offer, 'guard' | 'contradicts'> {
  key: string;
  entry?: TeamEntry;
  lesson?: Lesson;
}

const MAX_ANNOUNCED = 1000;

const idOf = (subject: string): string => Buffer.from(hashOf(subject), 'base64url').toString('hex', 0, 5);

function differencesOf({ store }: Runtime, { settled, projectId }: Team, file: TeamFile): Difference[] {
  const inUse = (id?: number): Lesson | undefined => {
    const lesson = id === undefined ? undefined : store.lessons.find(id);
    return lesson && isInUse(lesson.status) ? lesson : undefined;
  };
  const unsettled = [...file.entries].filter(([key, entry]) => settled[key]?.version !== versionOf(entry));
  const lessons = unsettled.length > 0 ? store.lessons.list({ project: projectId, statuses: IN_USE }) : [];
  const byKey = new Map(lessons.map((lesson) => [keyOf(lesson), lesson]));

  const arrivals = unsettled.flatMap(([key, entry]): Difference | [] => {
    const { kind, text, guard } = entry;
    const lesson = inUse(settled[key]?.lesson) ?? byKey.get(key);
    // A line that enforces nothing is no news to someone who had the lesson before they met it.
    const addsNothing = !settled[key] && (guard?.mode ?? 'watch') === 'watch';
    const own = lesson?.guard && { mode: lesson.guard.mode, check: lesson.guard.check };
    if (lesson && (addsNothing || versionOf({ ...entry, guard: own }) === versionOf(entry))) return [];
    return { id: idOf(versionOf(entry)), change: lesson ? 'change' : 'add', kind, text, key, entry, lesson };
  });
  // A line that cannot be read may be the very one that seems to be gone.
  const gone = file.mistakes.length > 0 ? [] : Object.entries(settled).filter(([key]) => !file.entries.has(key));
  const staying = new Set([...file.entries.keys()].map((key) => settled[key]?.lesson));
  const removals = gone.flatMap(([key, { lesson: id }]): Difference | [] => {
    const lesson = staying.has(id) ? undefined : inUse(id);
    // What the user said themselves, or keeps in a file, is not the team's to take away.
    if (lesson?.origin !== 'imported' || lesson.source) return [];
    return { id: idOf(`remove ${key}`), change: 'remove', kind: lesson.kind, text: lesson.text, key, lesson };
  });
  return [...removals, ...arrivals];
}

export async function offersIn(runtime: Runtime, place: ProjectChoice): Promise<Output<'GET /v1/team'>> {
  const team = teamFor(runtime, place);
  const file = readTeamFile(team.root);
  const rules = runtime.store.lessons
    .list({ project: team.projectId, statuses: IN_USE, kind: 'semantic' })
    .filter(({ scope, source }) => scope === 'project' && !source);
  const offers: Offer[] = [];
  for (const { id, change, kind, text, entry } of differencesOf(runtime, team, file)) {
    const guard = entry?.guard && {
      mode: entry.guard.mode,
      backtest: await runtime.tasks.run(guardTasks.tryOut, {
        ids: [],
        check: entry.guard.check,
        text,
        project: team.projectId,
      }),
    };
    const contradicts = rules
      .filter((rule) => change === 'add' && kind === 'semantic' && relate(text, rule.text) === 'opposite')
      .map((rule) => ({ id: rule.id, text: rule.text }));
    offers.push({ id, change, kind, text, agent: entry?.agent, contradicts, guard: guard ?? null });
  }
  return { file: file.path, exists: file.exists, offers, mistakes: file.mistakes };
}

/** What there is to tell of the file, and the ids by which it is told only once. It quotes no line. */
function newsOf(runtime: Runtime, team: Team): { ids: string[]; notice: string } {
  try {
    const file = readTeamFile(team.root);
    const offers = differencesOf(runtime, team, file).map(({ id }) => id);
    const unread = file.lines.filter(({ text, entry }) => text.trim() && !entry).map(({ text }) => idOf(text));
    const states = [
      offers.length > 0 && `offers ${countOf(offers.length, 'change')} to your lessons`,
      unread.length > 0 && `has ${countOf(unread.length, 'line')} that cannot be read`,
    ];
    return { ids: [...offers, ...unread], notice: states.filter(Boolean).join(', and ') };
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    return { ids: [`${error.code} ${statOf(join(team.root, TEAM_FILE))?.size}`], notice: 'cannot be read' };
  }
}

/** Tells the user of each offer or fault once, as a session starts. */
export function announceOffers(runtime: Runtime, folder: string): string[] {
  const team = teamIn(runtime, folder);
  // A branch from before the team file says nothing of it.
  if (!team || !statOf(join(team.root, TEAM_FILE))) return [];
  const { ids, notice } = newsOf(runtime, team);
  const news = ids.filter((id) => !team.announced.includes(id));
  if (news.length === 0) return [];
  team.save({ announced: [...team.announced.slice(-MAX_ANNOUNCED), ...news] });
  return [`saidonce: ${TEAM_FILE} ${notice} (\`saidonce team\` says more)`];
}

/** Only the line that the user saw is ever told, so a pitfall's detail is that line too. */
function findingOf(runtime: Runtime, folder: string | null, entry: TeamEntry): Finding {
  const { kind, text, answers, agent } = entry;
  return {
    id: `team:${hashOf(`${folder} ${keyOf(entry)} ${answers}`)}`,
    key: kind === 'semantic' ? ruleKey(text) : (answers ?? text),
    origin: 'imported',
    scope: 'project',
    text,
    trusted: true,
    confidence: 1,
    detail:
      kind === 'semantic' ? { kind, category: 'rule' } : { kind, issue: text, cause: '', solution: text, cost: 0 },
    evidence: { session: null, uuid: null, at: isoNow(runtime), quote: text },
    events: [],
    agent,
  };
}

const strictnessOf = ({ guard }: Pick<TeamEntry, 'guard'>): number => Mode.options.indexOf(guard?.mode ?? 'watch');

function editFor({ entry, change }: Difference, lesson: Lesson): Edit {
  if (!entry) return { status: 'retired' };
  // A new line may turn out to be the user's own rule in other words, whose guard it must not weaken.
  if (change === 'add' && strictnessOf(entry) < strictnessOf(lesson)) return { status: 'active' };
  // A rule that has lost its guard in the file is no longer enforced.
  const guard = entry.guard ?? (change === 'change' && lesson.guard ? { mode: 'watch' as const } : undefined);
  return { status: 'active', ...(guard && { guard: { ...guard, wording: lesson.text } }) };
}

export async function settleOffers(
  engine: LearningEngine,
  request: Parsed<'POST /v1/team'>,
): Promise<Output<'POST /v1/team'>> {
  const { store, learner } = engine;
  const team = teamFor(engine, request);
  const differences = differencesOf(engine, team, readTeamFile(team.root));
  const named = (id: string): Difference => {
    const difference = differences.find((each) => each.id === id);
    if (difference) return difference;
    throw new Problem(
      'no_such_offer',
      `${TEAM_FILE} makes no offer "${id}" now, so nothing was changed. Look again.`,
      409,
    );
  };
  const [accepted, declined] = [request.accept.map(named), request.decline.map(named)];

  // A global rule of the user's is left as it is: the team's guard is for this project alone.
  const arriving = accepted.filter(({ entry, lesson }) => entry && (!lesson || lesson.scope === 'global'));
  const folder = folderFor(engine, { cwd: team.root });
  const findings = new Map(
    arriving.flatMap(({ key, entry }) => (entry ? [[key, findingOf(engine, folder, entry)] as const] : [])),
  );
  const fresh = [...findings.values()].filter(({ id }) => store.anchors.holderOf(id) === undefined);
  if (fresh.length > 0) await learner.change(() => record(engine, { type: 'findings', folder, findings: fresh }));

  const lessonOf = ({ key, lesson }: Difference): Lesson | undefined =>
    store.lessons.find(store.anchors.holderOf(findings.get(key)?.id ?? '') ?? lesson?.id ?? 0);
  await learner.change(() => {
    const { settled } = teamFor(engine, request);
    const edits = accepted.flatMap((difference): Action | [] => {
      const lesson = lessonOf(difference);
      return lesson ? { type: 'edit', lesson: lesson.id, edit: editFor(difference, lesson) } : [];
    });
    record(engine, ...edits);
    for (const difference of [...declined, ...accepted]) {
      const { key, entry } = difference;
      const isAccepted = accepted.includes(difference);
      const lesson = isAccepted ? lessonOf(difference)?.id : settled[key]?.lesson;
      // A declined change makes the line somebody else's, which the next export must not put back.
      const wasWrittenHere = isAccepted && settled[key]?.wasWrittenHere;
      if (entry) settled[key] = { version: versionOf(entry), lesson, wasWrittenHere };
      else delete settled[key];
    }
    const done = new Set([...request.accept, ...request.decline]);
    team.save({ settled, announced: team.announced.filter((id) => !done.has(id)) });
  });
  return { accepted: accepted.flatMap((difference) => lessonOf(difference) ?? []), declined: declined.length };
}

import { lstatSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Output, Parsed } from '../../core/api/index.ts';
import type { TeamKind } from '../../core/api/teams.ts';
import { notationOf } from '../../core/check-notation.ts';
import { Problem } from '../../core/errors.ts';
import { hashOf } from '../../core/hash.ts';
import { IN_USE, isInUse, type Lesson } from '../../core/lesson.ts';
import { pathWithin } from '../../core/paths.ts';
import { redact } from '../../core/redact.ts';
import { writeAtomically } from '../../home/files.ts';
import { inBreaksOf } from '../../render/block.ts';
import { namesLocalPath } from '../../render/knowledge.ts';
import { lessonNamed } from '../lookup.ts';
import type { Runtime } from '../runtime.ts';
import { keyOf, lineOf, readTeamFile, type TeamEntry, type TeamFile, versionOf } from './file.ts';
import { type Team, teamFor } from './team.ts';

type Request = Parsed<'POST /v1/team/export'>;

/** Two people who each add a line at the end both keep theirs. */
const ATTRIBUTES = 'team.jsonl merge=union\n';

const isEnforced = ({ guard }: Lesson): boolean => guard !== undefined && guard.mode !== 'watch';

const IS_OF_KIND: Record<TeamKind, (lesson: Lesson) => boolean> = {
  // A teammate has the repository's own instructions already, but not what is enforced of them.
  rules: (lesson) => lesson.kind === 'semantic' && (!lesson.source || isEnforced(lesson)),
  pitfalls: ({ kind }) => kind === 'gotcha',
  guards: isEnforced,
};

/** Two agents that met the same pitfall have a lesson each, and one line between them. */
function onlyAgentOf({ store }: Runtime, { id, kind, text, agent }: Lesson): Lesson['agent'] {
  const project = agent && store.lessons.placeOf(id)?.project;
  const peers = project ? store.lessons.list({ project, kind, statuses: IN_USE }) : [];
  return peers.some((peer) => peer.text === text && peer.agent !== agent) ? undefined : agent;
}

function entryOf(runtime: Runtime, lesson: Lesson): TeamEntry {
  const { id, kind, text, guard } = lesson;
  const agent = onlyAgentOf(runtime, lesson);
  if (kind === 'gotcha') return { kind, text, agent, answers: runtime.store.lessons.cardOf(id)?.keys[0] };
  return { kind: 'semantic', text, agent, guard: guard && { mode: guard.mode, check: guard.check } };
}

/** A checkout at `/app` is not named by `src/app/page.tsx`, nor by `/application`. */
function namesFolder(line: string, folder: string): boolean {
  const pieces = line.split(folder);
  return pieces.slice(1).some((after, at) => !/[\w.]$/.test(pieces[at] ?? '') && !/^\w/.test(after));
}

function whyWithheld(runtime: Runtime, { root, projectId }: Team, lesson: Lesson): string | undefined {
  const { id, kind, status, scope, source, guard } = lesson;
  const { store, home } = runtime;
  if (kind !== 'semantic' && kind !== 'gotcha') return 'only rules and pitfalls are shared';
  if (!isInUse(status)) return `it is ${status}`;
  if (scope === 'global') return 'it is about you or your machine, and not this project';
  if (store.lessons.placeOf(id)?.project !== projectId) return 'it belongs to another project';
  const checkouts = [root, ...store.folders.pathsOf(projectId)];
  if (source && (source.endsWith('.local.md') || !checkouts.some((folder) => pathWithin(folder, source))))
    return 'it comes from a private file';
  const check = guard ? notationOf(guard.check) : '';
  if (redact(check) !== check) return 'its check seems to hold a secret';
  const line = lineOf(entryOf(runtime, lesson));
  const isLocal = namesLocalPath(line) || [home.user, ...checkouts].some((folder) => namesFolder(line, folder));
  return isLocal ? 'it names a path on your machine' : undefined;
}

/**
 * A line never moves, and each is followed by a blank one, which stays when it goes. So git sees no two people's
 * changes as neighbours, and a merge does not bring a removed line back.
 */
function linesWith({ lines, entries }: TeamFile, changes: Map<string, TeamEntry | null>): string[] {
  const kept = lines.flatMap(({ text, entry }) => {
    const change = entry && changes.get(keyOf(entry));
    return change === undefined ? text : change === null ? [] : lineOf(change);
  });
  const added = [...changes].flatMap(([key, entry]) => (entry && !entries.has(key) ? [lineOf(entry), ''] : []));
  return [...kept, ...(kept.at(-1) && added.length > 0 ? [''] : []), ...added];
}

/** Adds the picked lessons, brings the lines that were written here up to date, and leaves all others alone. */
export function exportToTeam(runtime: Runtime, request: Request): Output<'POST /v1/team/export'> {
  const { store } = runtime;
  const team = teamFor(runtime, request);
  const file = readTeamFile(team.root);
  const { settled } = team;
  const own = [...file.entries].flatMap(([key, entry]) => {
    const { wasWrittenHere, version, lesson = 0 } = settled[key] ?? {};
    return wasWrittenHere && version === versionOf(entry) ? { key, lesson: store.lessons.find(lesson) } : [];
  });
  if (own.length + request.ids.length + request.kinds.length === 0)
    throw new Problem('nothing_picked', 'Pick what to share: `--kind rules,pitfalls,guards`, or `--id 41,42`.', 400);

  const fromTeam = new Set(
    Object.values(settled).flatMap(({ lesson, wasWrittenHere }) => (wasWrittenHere ? [] : lesson)),
  );
  const ofKinds = store.lessons
    .list({ project: team.projectId, statuses: ['active'] })
    .filter((lesson) => request.kinds.some((kind) => IS_OF_KIND[kind](lesson)))
    // A pitfall that is not worth the briefing here would be in every teammate's.
    .filter(({ id, kind }) => kind !== 'gotcha' || store.lessons.cardOf(id)?.rank)
    .filter((lesson) => lesson.scope === 'project' && !fromTeam.has(lesson.id) && !file.entries.has(keyOf(lesson)));
  const picked = [...ofKinds, ...request.ids.map((id) => lessonNamed(runtime, id))];
  const withheld = picked.flatMap((lesson) => {
    const reason = whyWithheld(runtime, team, lesson);
    return reason ? { id: lesson.id, reason } : [];
  });

  const changes = new Map<string, TeamEntry | null>(own.map(({ key }) => [key, null]));
  for (const lesson of [...own.flatMap((each) => each.lesson ?? []), ...picked]) {
    if (whyWithheld(runtime, team, lesson)) continue;
    const entry = entryOf(runtime, lesson);
    changes.set(keyOf(entry), entry);
    settled[keyOf(entry)] = { version: versionOf(entry), lesson: lesson.id, wasWrittenHere: true };
  }
  for (const [key, entry] of changes) if (!entry) delete settled[key];

  const [before, after] = [file.lines.map(({ text }) => text), linesWith(file, changes)];
  const added = after.filter((line) => line && !before.includes(line));
  const removed = before.filter((line) => line && !after.includes(line));
  const digest = hashOf(JSON.stringify([file.path, before, after]));
  if (request.confirm !== undefined && request.confirm !== digest)
    throw new Problem('changed_since', 'The file or a lesson changed since it was shown, so nothing was written.', 409);

  const written = request.confirm !== undefined && added.length + removed.length > 0;
  if (written) {
    const attributes = join(dirname(file.path), '.gitattributes');
    writeAtomically(file.path, file.encode(inBreaksOf(file.text, `${after.join('\n')}\n`)));
    if (!lstatSync(attributes, { throwIfNoEntry: false })) writeAtomically(attributes, ATTRIBUTES);
    team.save({ settled });
  }
  return { file: file.path, added, removed, withheld, digest, written };
}

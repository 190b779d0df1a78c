import type { Output, Parsed } from '../../core/api/index.ts';
import { groupBy, unique } from '../../core/collections.ts';
import { Problem } from '../../core/errors.ts';
import type { Finding } from '../../core/finding.ts';
import type { Lesson } from '../../core/lesson.ts';
import { EVERYWHERE } from '../../core/project.ts';
import { statOf } from '../../home/files.ts';
import { blanked, patternOf, sealOf } from '../../memory/blanking.ts';
import { removeBackups } from '../../store/backup.ts';
import { purgeGenerated } from '../files/purge.ts';
import { record } from '../learning/journal.ts';
import type { LearningEngine } from '../learning/learner.ts';
import { lessonNamed, sessionNamed } from '../lookup.ts';
import { lessonTasks } from './tasks.ts';

interface Target {
  lesson?: Lesson;
  findings: Finding[];
  sessions: string[];
  folders: string[];
}

function findingsOf({ store }: LearningEngine, { id, aliases, evidence }: Lesson): Finding[] {
  const ids = [id, ...aliases];
  const own = new Set(ids.flatMap((each) => store.anchors.findingsOf(each)));
  const current = [
    ...evidence.flatMap(({ session }) => (session ? store.sessions.findingsOf(session) : [])),
    ...store.journal.findingsIn(EVERYWHERE).flatMap(({ findings }) => findings),
  ].filter((finding) => own.has(finding.id));
  return [...current, ...ids.flatMap((each) => store.legacies.of(each)?.findings ?? [])];
}

function targetOf(engine: LearningEngine, { lesson: id, session, project, cwd }: Parsed<'POST /v1/forget'>): Target {
  if ([id, session, project].filter((given) => given !== undefined).length !== 1) {
    throw new Problem('invalid_request', 'Name exactly one lesson, session or project to forget.', 400);
  }
  if (id !== undefined) {
    const lesson = lessonNamed(engine, id);
    return { lesson, findings: findingsOf(engine, lesson), sessions: [], folders: [] };
  }
  if (session !== undefined) return { findings: [], sessions: [sessionNamed(engine, session).id], folders: [] };
  const folders = engine.store.folders.pathsOf(engine.projects.choose({ project, cwd })?.id ?? '');
  return { findings: [], sessions: folders.flatMap((folder) => engine.store.sessions.idsIn(folder)), folders };
}

/** Every wording that the lesson has had. */
function textsOf({ store }: LearningEngine, { lesson, findings }: Target): string[] {
  if (!lesson) return [];
  const ids = [lesson.id, ...lesson.aliases];
  const edits = store.journal
    .aboutLessons()
    .flatMap((entry) => (entry.type === 'edit' && ids.includes(entry.lesson) && entry.edit.text) || []);
  const earlier = ids.flatMap((id) => store.legacies.of(id)?.lesson.text ?? []);
  // A model's wording is not what the person typed, and their words must go too.
  const quotes = findings.flatMap(({ heard, evidence }) => (heard ? evidence.quote : []));
  return unique([lesson.text, ...earlier, ...quotes, ...findings.map(({ text }) => text), ...edits]);
}

async function erase(engine: LearningEngine, target: Target, texts: string[]): Promise<void> {
  const { store } = engine;
  const { erasure, jobs } = store;
  const { findings, sessions, folders } = target;
  const request = {
    texts,
    sessions,
    folders,
    events: findings.flatMap(({ events }) => events),
    findings: findings.map(({ id }) => id),
  };
  const { events, archives, entries, legacies } = await engine.tasks.run(lessonTasks.sweep, request);

  store.durably(() => {
    const touched = [
      ...events.flatMap(([id, body]) => erasure.replaceEvent(id, body)),
      ...sessions.flatMap((session) => erasure.eventIdsOf(session)).flatMap((id) => erasure.replaceEvent(id, null)),
      ...archives.map(([session]) => session),
      ...findings.flatMap(({ evidence }) => evidence.session ?? []),
    ];
    for (const [session, body] of archives) erasure.replaceArchive(session, body);
    for (const [id, body] of entries) erasure.replaceEntry(id, body);
    for (const [id, row] of legacies) {
      if (row) store.legacies.save(row);
      else store.legacies.remove(id);
    }
    for (const session of sessions) erasure.dropSession(session);
    for (const finding of findings) {
      const { session } = finding.evidence;
      if (session) erasure.bury(session, sealOf(finding), store.sessions.find(session)?.endedAt ?? finding.evidence.at);
    }
    if (target.lesson) for (const id of [target.lesson.id, ...target.lesson.aliases]) erasure.dropLesson(id);
    for (const session of unique([...touched, ...sessions])) jobs.add('extract', session);
    for (const id of [...store.folders.projects().map((project) => project.id), EVERYWHERE]) jobs.add('fold', id);
  });
}

/** What the sessions behind a lesson gave to other lessons. */
function bystandersOf({ store }: LearningEngine, { findings }: Target): Finding[] {
  const own = new Set(findings.map(({ id }) => id));
  return unique(findings.flatMap(({ evidence }) => evidence.session ?? []))
    .flatMap((session) => store.sessions.findingsOf(session))
    .filter(({ id }) => !own.has(id) && store.anchors.holderOf(id) !== undefined);
}

/** An erased message or call may have taught other lessons too. The journal keeps those, without the forgotten `words`. */
function rescue(engine: LearningEngine, bystanders: Finding[], words: string[]): void {
  const { sessions } = engine.store;
  const pattern = patternOf(words);
  for (const [session, findings] of groupBy(bystanders, ({ evidence }) => evidence.session ?? '')) {
    const left = new Set(sessions.findingsOf(session).map(({ id }) => id));
    const lost = findings.filter(({ id, text }) => !left.has(id) && blanked(text, pattern) === text);
    const folder = sessions.folderOf(session) ?? null;
    if (lost.length > 0) record(engine, { type: 'findings', folder, findings: blanked(lost, pattern) });
  }
}

/** Removes what was erased from the backups and the write-ahead log, or says that it could not. */
function wipeCopies({ store, home }: LearningEngine): void {
  store.erasure.scrub();
  removeBackups(home.database);
  if (!statOf(`${home.database}-wal`)?.size) return;
  throw new Problem(
    'database_in_use',
    `It is forgotten, but its text stays in the files of ${home.database} while another program reads them. ` +
      'Close that program, then run `saidonce stop` and `saidonce start`.',
    409,
  );
}

/** The one action that erases. What stays is ids and hashes: just enough for it to stay forgotten after a rescan. */
export async function forget(
  engine: LearningEngine,
  request: Parsed<'POST /v1/forget'>,
): Promise<Output<'POST /v1/forget'>> {
  const { store, learner } = engine;
  // Lines that are on disk and still unread would otherwise teach it again.
  await learner.sync();
  const { before, sessions, findings, texts, bystanders } = await learner.change(async () => {
    const target = targetOf(engine, request);
    const wordings = textsOf(engine, target);
    const lessons = target.lesson ? [target.lesson] : store.lessons.list({ project: EVERYWHERE });
    const others = bystandersOf(engine, target);
    await erase(engine, target, wordings);
    return { ...target, before: lessons, texts: wordings, bystanders: others };
  });
  await learner.change(() => rescue(engine, bystanders, [...texts, ...findings.map(({ evidence }) => evidence.quote)]));

  return learner.change(async () => {
    const gone = before.filter(({ id }) => !store.lessons.find(id));
    store.durably(() => {
      for (const id of gone.flatMap((lesson) => [lesson.id, ...lesson.aliases])) store.erasure.dropLesson(id);
    });
    await purgeGenerated(engine, {
      lessons: gone.map(({ id }) => id),
      sessions,
      texts: [...texts, ...gone.map(({ text }) => text)],
    });
    wipeCopies(engine);
    return { lessons: gone.length, sessions: sessions.length };
  });
}

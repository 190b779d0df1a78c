import type { Output, Parsed } from '../../core/api/index.ts';
import { BUNDLE_FORMAT, BUNDLE_VERSION, type Bundle, type BundledLesson } from '../../core/bundle.ts';
import { groupBy, mapStrings, unique, uniqueBy } from '../../core/collections.ts';
import { Problem } from '../../core/errors.ts';
import type { Finding } from '../../core/finding.ts';
import { hashOf } from '../../core/hash.ts';
import type { Action } from '../../core/journal.ts';
import { type Detail, IN_USE, type Lesson } from '../../core/lesson.ts';
import { baseName, expandHome, isAbsolutePath, pathWithin, portablePath } from '../../core/paths.ts';
import { EVERYWHERE, type Project } from '../../core/project.ts';
import { redact } from '../../core/redact.ts';
import { compareText, plain } from '../../core/text.ts';
import { ruleKey } from '../../language/relations.ts';
import { record } from '../learning/journal.ts';
import type { LearningEngine } from '../learning/learner.ts';
import { checkoutOf } from '../projects/checkout.ts';
import { isoNow, type Runtime } from '../runtime.ts';
import { folderFor, lessonText } from './edit.ts';

/** Without what quotes a transcript beyond the lesson's own line, and without counts, which would change with every session. */
function bareDetail(detail: Detail): Detail {
  switch (detail.kind) {
    case 'gotcha':
      return { kind: 'gotcha', issue: detail.issue, cause: detail.cause, solution: detail.solution, cost: 0 };
    case 'episodic':
      return { ...detail, incident: '', context: '', resolution: '' };
    case 'procedural':
      return { ...detail, runs: 0, successes: 0 };
    case 'decision':
      return { ...detail, rationale: '', alternatives: [] };
    case 'semantic':
      return detail;
  }
}

/** A remote is the same on every machine. A path is more likely to be when it starts from the home folder. */
function repositoryOf({ id, path }: Project, userHome: string): string {
  if (!isAbsolutePath(id)) return id;
  const inHome = pathWithin(userHome, path);
  return inHome === undefined ? path : `~/${inHome}`;
}

export function exportLessons({ store, home }: Runtime, project: string, withEvidence: boolean): Bundle {
  function bundled({ id, text, detail, agent, tags, files, commands, snippet, evidence }: Lesson): BundledLesson {
    const listed = (items: string[]): string[] | undefined => (items.length > 0 ? items.toSorted() : undefined);
    const lists = { tags: listed(tags), files: listed(files), commands: listed(commands) };
    const key = store.lessons.cardOf(id)?.keys[0];
    return withEvidence
      ? { text, key, detail, agent, ...lists, snippet, evidence }
      : { text, key, detail: bareDetail(detail), agent, ...lists };
  }

  const lessons = store.lessons
    .list({ project, statuses: IN_USE })
    .filter(({ source }) => !source)
    .sort((a, b) => compareText(a.kind, b.kind) || compareText(a.text, b.text));
  const byProject = groupBy(lessons, (lesson) => (lesson.scope === 'global' ? null : lesson.project));
  return {
    format: BUNDLE_FORMAT,
    version: BUNDLE_VERSION,
    global: project === EVERYWHERE ? (byProject.get(null) ?? []).map(bundled) : [],
    projects: store.folders.projects().flatMap((each) => {
      const own = byProject.get(each.name);
      return own ? { name: each.name, repository: repositoryOf(each, home.user), lessons: own.map(bundled) } : [];
    }),
  };
}

type Request = Parsed<'POST /v1/import'>;

interface Arrival {
  folder: string | null;
  finding: Finding;
}

const IMPORTED_CONFIDENCE = 0.6;

/**
 * The folder that stands for an exported project here. One that is not here yet gets its remote or path as a
 * stand-in, and joins the real project once a session is launched in that.
 */
function folderOfProject(
  engine: LearningEngine,
  { name, repository }: Bundle['projects'][number],
  request: Request,
): string | null {
  if (request.project) return folderFor(engine, request);
  const place = portablePath(plain(expandHome(repository, engine.home.user)));
  const { folders } = engine.store;
  if (!isAbsolutePath(place)) return folders.pathsOf(place)[0] ?? place;

  // Without a remote, only its name can say that the repository in hand is the same one in another place.
  const here = request.cwd ? checkoutOf(request.cwd, engine.home.user)?.root : undefined;
  const isHere = here !== undefined && baseName(here) === name && !engine.projects.locate(place).project;
  return folderFor(engine, { project: isHere ? here : place });
}

function arrivalOf(engine: LearningEngine, folder: string | null, bundled: BundledLesson): Arrival {
  const { key, detail, evidence, tags, files, commands, snippet } = mapStrings(bundled, (value) =>
    redact(plain(value)),
  );
  const text = lessonText(bundled.text);
  const finding: Finding = {
    id: `imported:${hashOf(`${folder} ${detail.kind} ${text}`)}`,
    key: detail.kind === 'semantic' ? ruleKey(text) : (key ?? text),
    origin: 'imported',
    scope: folder === null ? 'global' : 'project',
    text,
    trusted: false,
    confidence: IMPORTED_CONFIDENCE,
    detail,
    evidence: { session: null, uuid: null, at: isoNow(engine), quote: evidence?.[0]?.quote ?? text },
    events: [],
    agent: bundled.agent,
    tags,
    files,
    commands,
    snippet,
  };
  return { folder, finding };
}

/** Finds the lesson that an arrival already is: by an earlier import, or by its text. */
function finderIn({ store, projects }: LearningEngine): (arrival: Arrival) => Lesson | undefined {
  const byText = groupBy(store.lessons.list({ project: EVERYWHERE }), ({ text }) => text);
  return ({ folder, finding }) => {
    const holder = store.anchors.holderOf(finding.id);
    const project = folder === null ? undefined : projects.locate(folder).project?.name;
    const sameText = byText
      .get(finding.text)
      ?.find((lesson) => lesson.scope === 'global' || lesson.project === project);
    return (holder === undefined ? undefined : store.lessons.find(holder)) ?? sameText;
  };
}

function arrivalsOf(engine: LearningEngine, request: Request): Arrival[] {
  const { global, projects } = request.bundle;
  const groups = [
    { name: 'global', folder: null, lessons: global },
    ...projects.map((project) => ({ ...project, folder: folderOfProject(engine, project, request) })),
  ];
  const arrivals = groups.flatMap(({ name, folder, lessons }) =>
    lessons.map((lesson, index) => {
      try {
        return arrivalOf(engine, folder, lesson);
      } catch (error) {
        if (!(error instanceof Problem)) throw error;
        throw new Problem(error.code, `Nothing was imported. Lesson ${index + 1} of "${name}": ${error.message}`, 422);
      }
    }),
  );
  return uniqueBy(arrivals, ({ finding }) => finding.id);
}

/** Imports arrive as candidates. What is already known, even as rejected, is left as it is. */
export async function importLessons(engine: LearningEngine, request: Request): Promise<Output<'POST /v1/import'>> {
  const arrivals = arrivalsOf(engine, request);
  const added = await engine.learner.change(() => {
    const find = finderIn(engine);
    const unknown = arrivals.filter((arrival) => !find(arrival));
    const entries = [...groupBy(unknown, ({ folder }) => folder)];
    record(
      engine,
      ...entries.map(
        ([folder, group]): Action => ({ type: 'findings', folder, findings: group.map(({ finding }) => finding) }),
      ),
    );
    return unknown.length;
  });

  const activated = await engine.learner.change(() => {
    const lessons = request.activate ? arrivals.map(finderIn(engine)) : [];
    const waiting = unique(lessons.flatMap((lesson) => (lesson?.status === 'candidate' ? lesson.id : [])));
    record(engine, ...waiting.map((lesson): Action => ({ type: 'edit', lesson, edit: { status: 'active' } })));
    return waiting.length;
  });
  return { added, known: arrivals.length - added, activated };
}

import type { IncomingHttpHeaders } from 'node:http';
import { agentNamed } from '../agents/index.ts';
import { ENDPOINTS, type Output, type Parsed, type Route } from '../core/api/index.ts';
import { EVERYWHERE } from '../core/project.ts';
import type { ReportCard } from '../core/report.ts';
import type { Engine } from '../daemon/engine.ts';
import { apply } from '../daemon/files/apply.ts';
import { generate } from '../daemon/files/generate.ts';
import { sessionDocument } from '../daemon/files/session-document.ts';
import { fileTasks } from '../daemon/files/tasks.ts';
import { forget, previewForget } from '../daemon/forgetting/forget.ts';
import { audit } from '../daemon/guards/audit.ts';
import { backtestOf, reportOn, reportsOn, setGuard } from '../daemon/guards/guards.ts';
import { checkupOf, statusOf } from '../daemon/health/status.ts';
import { sceneOf, searchHistory } from '../daemon/history/history.ts';
import { answerHook } from '../daemon/hooks/answer.ts';
import { previewContext } from '../daemon/hooks/preview.ts';
import { deriveAgain } from '../daemon/learning/renewal.ts';
import { exportLessons, importLessons } from '../daemon/lessons/bundles.ts';
import { addRule, editLesson, previewUndo, undoChange } from '../daemon/lessons/edit.ts';
import { search } from '../daemon/lessons/search.ts';
import { lessonTasks } from '../daemon/lessons/tasks.ts';
import { lessonNamed, sessionNamed } from '../daemon/lookup.ts';
import { MODEL_OFF, termsOfUse } from '../daemon/reflection/call.ts';
import { answerRequest, handOut } from '../daemon/reflection/queue.ts';
import { backlogOf, modelReportOf, unheardOf } from '../daemon/reflection/status.ts';
import { isoNow } from '../daemon/runtime.ts';
import { sessionTasks } from '../daemon/sessions/tasks.ts';
import { inTurns } from '../daemon/tasks/turns.ts';
import { exportToTeam } from '../daemon/teams/export.ts';
import { offersIn, settleOffers } from '../daemon/teams/offers.ts';
import { changeSettings } from '../home/settings.ts';

/** The endpoints, with each agent's own schemas for its hooks. */
export const SERVED = {
  ...ENDPOINTS,
  'POST /v1/hook': { ...ENDPOINTS['POST /v1/hook'], ...agentNamed('claude').hooks.schemas },
  'POST /v1/hook/codex': { ...ENDPOINTS['POST /v1/hook/codex'], ...agentNamed('codex').hooks.schemas },
};

export type Handler<Of extends Route> = (
  engine: Engine,
  input: Parsed<Of>,
  headers: IncomingHttpHeaders,
) => Output<Of> | Promise<Output<Of>>;

/** The id of the project that a request is about, or `EVERYWHERE`. */
export function projectOf({ projects }: Engine, input: { project?: string; cwd?: string }): string {
  return projects.choose(input)?.id ?? EVERYWHERE;
}

function withUnheard(engine: Engine, card: ReportCard): ReportCard {
  const totals = engine.store.messages.unheardInSession(card.id);
  return totals.length > 0 ? { ...card, unheard: unheardOf(engine, totals) } : card;
}

export const HANDLERS: { [Of in Route]: Handler<Of> } = {
  'POST /v1/hook': (engine, payload, headers) => answerHook(engine, 'claude', payload, headers),
  'POST /v1/hook/codex': (engine, payload, headers) => answerHook(engine, 'codex', payload, headers),
  'POST /v1/sync': async (engine) => {
    await engine.learner.sync();
    return statusOf(engine);
  },
  'POST /v1/refold': async (engine) => {
    await engine.learner.change(() => engine.store.transaction(() => deriveAgain(engine)));
    return statusOf(engine);
  },
  'GET /v1/status': statusOf,
  'GET /v1/progress': ({ learner }) => learner.progress(),
  'GET /v1/projects': ({ store }) => ({ projects: store.folders.listed() }),
  'POST /v1/projects/merge': ({ learner, projects }, { project, into, cwd }) =>
    learner.change(() => projects.merge(projects.named(project, cwd), projects.named(into, cwd))),
  'POST /v1/projects/unmerge': async ({ learner, projects }, { project, cwd }) => ({
    projects: await learner.change(() => projects.unmerge(projects.named(project, cwd))),
  }),
  'GET /v1/context': previewContext,
  'GET /v1/checkup': checkupOf,

  'GET /v1/extraction': (engine, { session }) => sessionDocument(engine, session),
  // Whatever writes takes its turn with the learner, so that it sees no fold, and no `forget`, half done.
  'POST /v1/consolidate': (engine, place) =>
    engine.learner.change(async () => {
      const { store, tasks } = engine;
      const { changes, marks, gone } = await tasks.run(fileTasks.news, {
        project: projectOf(engine, place),
        now: isoNow(engine),
      });
      await inTurns(store, marks, (mark) => store.reported.save(mark));
      await inTurns(store, gone, (id) => store.reported.remove(id));
      return { changes };
    }),
  'POST /v1/generate': (engine, place) =>
    engine.learner.change(async () => ({
      folder: engine.home.generated,
      projects: await generate(engine, engine.projects.choose(place), place.cwd),
    })),
  'POST /v1/apply': (engine, request) => engine.learner.change(() => apply(engine, request)),

  'GET /v1/guards': async (engine, place) => ({
    guards: await reportsOn(engine, engine.store.lessons.guardedIn(projectOf(engine, place))),
  }),
  'GET /v1/guards/:id': (engine, { id }) => reportOn(engine, id),
  'GET /v1/guards/:id/backtest': backtestOf,
  'PATCH /v1/guards/:id': setGuard,
  'POST /v1/audit': audit,

  'GET /v1/lessons': (engine, { status, kind, origin, cursor, limit, ...place }) => {
    const statuses = status === 'all' ? undefined : [status];
    const filter = { project: projectOf(engine, place), statuses, kind, origin };
    const lessons = engine.store.lessons.list(filter, cursor, limit + 1);
    return { lessons: lessons.slice(0, limit), next: lessons.length > limit ? String(lessons[limit - 1]?.id) : null };
  },
  'GET /v1/lessons/:id': (engine, { id }) => lessonNamed(engine, id),
  'POST /v1/lessons': addRule,
  'GET /v1/overview': (engine, place) => engine.tasks.run(lessonTasks.overview, projectOf(engine, place)),
  'GET /v1/browse': (engine, input) =>
    engine.tasks.run(lessonTasks.browse, { ...input, project: projectOf(engine, input) }),
  'GET /v1/export': (engine, { evidence, ...place }) =>
    exportLessons(engine, projectOf(engine, place), evidence === 'true'),
  'POST /v1/import': importLessons,

  'GET /v1/team': offersIn,
  'POST /v1/team': settleOffers,
  'POST /v1/team/export': (engine, request) => engine.learner.change(() => exportToTeam(engine, request)),

  'GET /v1/model': modelReportOf,
  'POST /v1/model': async (engine, { enabled }) => {
    if (enabled) termsOfUse(engine.home, engine.settings().model);
    changeSettings(engine.home, { 'model.enabled': enabled });
    await engine.reflector.restart();
    return modelReportOf(engine);
  },
  'GET /v1/model/backlog': backlogOf,
  'GET /v1/model/requests': (engine, { kind, limit, ...place }) =>
    handOut(engine, { kind, limit, project: projectOf(engine, place) }),
  'POST /v1/model/requests/:id': (engine, { id, reply }) => answerRequest(engine, id, reply),
  'POST /v1/model/try': (engine, { session }) => {
    if (!engine.settings().model.enabled) throw MODEL_OFF;
    return engine.reflector.try(sessionNamed(engine, session).id);
  },
  'POST /v1/reflect': (engine, { session, ...place }) =>
    engine.reflector.reflect(
      session ? { session: sessionNamed(engine, session).id } : { project: projectOf(engine, place) },
    ),

  // These read every lesson, so they run as tasks, away from the hooks.
  'GET /v1/sessions': async (engine, { since, until, cursor, limit, ...place }) => {
    const sessions = engine.store.sessions.latest(projectOf(engine, place), limit + 1, cursor, { since, until });
    const next = sessions.length > limit ? String(cursor + limit) : null;
    const cards = await engine.tasks.run(sessionTasks.reportCards, sessions.slice(0, limit));
    return { sessions: cards.map((card) => withUnheard(engine, card)), next };
  },
  'GET /v1/sessions/:id': async (engine, { id }) =>
    withUnheard(engine, await engine.tasks.run(sessionTasks.reportCard, sessionNamed(engine, id))),
  'GET /v1/insights': (engine, place) => engine.tasks.run(sessionTasks.insights, projectOf(engine, place)),

  'GET /v1/search': (engine, { q, limit, ...place }) => ({
    results: search(engine, q, projectOf(engine, place), limit),
  }),
  'GET /v1/history': (engine, input) => searchHistory(engine, { ...input, project: projectOf(engine, input) }),
  'GET /v1/history/:id': (engine, { id }) => sceneOf(engine, id),

  'PATCH /v1/lessons/:id': editLesson,
  'POST /v1/lessons/:id/undo': undoChange,
  'GET /v1/lessons/:id/undo': previewUndo,
  'POST /v1/forget/preview': previewForget,
  'POST /v1/forget': forget,
  'GET /v1/review': async (engine, { limit, ...place }) => ({
    ...(await engine.tasks.run(lessonTasks.reviewItems, { project: engine.projects.choose(place)?.name, limit })),
    leftOut: previewContext(engine, place).leftOut,
  }),
};

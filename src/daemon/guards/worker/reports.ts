import { type Backtest, type Breach, type GuardReport, Stated } from '../../../core/api/guards.ts';
import { type Check, type Guard, isSameCheck } from '../../../core/check.ts';
import { meaningOf } from '../../../core/check-meaning.ts';
import { notationOf } from '../../../core/check-notation.ts';
import { groupBy } from '../../../core/collections.ts';
import type { Lesson } from '../../../core/lesson.ts';
import { EVERYWHERE } from '../../../core/project.ts';
import { type Session, stepsOf } from '../../../core/session.ts';
import { clip, compareText, oneLine } from '../../../core/text.ts';
import { pathInSession } from '../../../detect/work/edits.ts';
import { compile, compilesInPart } from '../../../guard/compile/index.ts';
import { exampleOf } from '../../../guard/example.ts';
import { type Chance, replay, type Watched } from '../../../guard/replay.ts';
import { type Scored, scorecardOf, suggestionFor } from '../../../guard/scorecard.ts';
import { unguardedIn } from '../../../guard/unguarded.ts';
import type { ScoreSheet } from '../../../store/scores.ts';
import type { Store } from '../../../store/store.ts';
import { Scorer } from '../../learning/worker/scores.ts';
import { loadTrace } from '../../sessions/worker/trace.ts';

const MAX_CALLS = 50;
const MAX_CALL_CHARS = 300;

const idsOf = ({ id, aliases }: Lesson): number[] => [id, ...aliases];

function meaningFor({ text }: Pick<Lesson, 'text'>, check: Check): string {
  const isPartial = compilesInPart(text) && isSameCheck(check, compile(text));
  return `${meaningOf(check)}${isPartial ? ' (the rest of the rule is not checked)' : ''}`;
}

/** The project whose history a lesson is held against. */
const reachOf = (store: Store, { id, scope }: Lesson): string =>
  (scope === 'global' ? undefined : store.lessons.placeOf(id)?.project) ?? EVERYWHERE;

function guardedAmong(store: Store, ids: number[]): (Guard & Scored & { lesson: Lesson })[] {
  const lessons = ids.flatMap((id) => store.lessons.find(id) ?? []);
  return lessons.flatMap((lesson) =>
    lesson.guard
      ? { lesson, ...lesson.guard, ids: idsOf(lesson), since: lesson.firstSeen, isGlobal: lesson.scope === 'global' }
      : [],
  );
}

/** Reports on those of the lessons that have a guard, by id. */
export function guardReports(store: Store, ids: number[]): { guards: GuardReport[]; sheets: ScoreSheet[] } {
  const scorer = new Scorer(store);
  const rules = guardedAmong(store, ids);
  const stops = groupBy(store.deliveries.stoppedBy(), (id) => id);
  const guards = [...groupBy(rules, ({ lesson }) => reachOf(store, lesson))].flatMap(([project, group]) => {
    const scored = scorer.score(project, group);
    return group.map(({ lesson, mode, check, author, ids: known, since }, index): GuardReport => {
      const scores = [...(scored[index]?.values() ?? [])];
      return {
        ...Stated.parse(lesson),
        mode,
        check,
        author,
        notation: notationOf(check),
        meaning: meaningFor(lesson, check),
        example: exampleOf(check) ?? null,
        scorecard: scorecardOf(scores, since, known.flatMap((id) => stops.get(id) ?? []).length),
        suggestion: suggestionFor(mode, scores, lesson.source !== undefined),
      };
    });
  });
  return { guards: guards.sort((a, b) => a.id - b.id), sheets: scorer.fresh };
}

function breachOf(session: Session, { call, reaction, quote, command }: Chance): Breach {
  const { tool, input, at } = call;
  const file = input.path && (pathInSession(session, input.path) ?? input.path);
  const line = oneLine(input.command ?? `${tool} ${file}`);
  // In a long line, the command that broke the rule could lie beyond the cut.
  const shown = line.length > MAX_CALL_CHARS / 2 && command ? `… ${oneLine(command)}` : line;
  return { session: session.id, at, call: clip(shown, MAX_CALL_CHARS), reaction: reaction ?? null, quote };
}

const latestOf = (calls: Breach[]): Breach[] => calls.toSorted((a, b) => compareText(b.at, a.at)).slice(0, MAX_CALLS);

function* sessionsIn(store: Store, project: string): Generator<Session> {
  for (const { id } of store.sessions.past(project)) yield loadTrace(store, id).session;
}

/** A check that no lesson need have yet, and the project whose history it is held against. */
interface Trial extends Watched {
  text: string;
  project: string;
}

export function backtest(store: Store, { lesson, check }: { lesson: Lesson; check: Check }): Backtest {
  // What another check once stopped says nothing of this one.
  const ids = isSameCheck(check, lesson.guard?.check) ? idsOf(lesson) : [];
  return tryOut(store, { ids, check, text: lesson.text, project: reachOf(store, lesson) });
}

export function tryOut(store: Store, { ids, check, text, project }: Trial): Backtest {
  const calls: Breach[] = [];
  const others: string[] = [];
  let [sessions, chances] = [0, 0];
  for (const session of sessionsIn(store, project)) {
    const found = replay(
      session,
      store.deliveries.toSession(session.id),
    )({ ids, check, isGlobal: project === EVERYWHERE });
    sessions += 1;
    chances += found.length;
    for (const chance of found) if (chance.outcome !== 'kept') calls.push(breachOf(session, chance));
    for (const call of stepsOf(session, 'call')) others.push(unguardedIn(check, call) ?? '');
  }
  return {
    notation: notationOf(check),
    meaning: meaningFor({ text }, check),
    example: exampleOf(check) ?? null,
    sessions,
    chances,
    stopped: calls.length,
    objected: calls.filter(({ reaction }) => reaction === 'objected').length,
    asked: calls.filter(({ reaction }) => reaction === 'asked').length,
    calls: latestOf(calls),
    unguarded: [...groupBy(others.filter(Boolean), (tool) => tool)]
      .map(([tool, { length }]) => ({ tool, calls: length }))
      .sort((a, b) => b.calls - a.calls),
  };
}

/** The latest calls that broke each lesson's rule. Only the sessions that the scores point to are read. */
export function breaches(store: Store, ids: number[]): Breach[][] {
  const rules = guardedAmong(store, ids).map((rule) => ({ ...rule, calls: [] as Breach[] }));
  const wanted = [...groupBy(rules, ({ lesson }) => reachOf(store, lesson))].flatMap(([project, group]) => {
    const scored = new Scorer(store).score(project, group);
    return group.flatMap((rule, index) => {
      const broken = [...(scored[index] ?? [])].filter(([, { lastBroken }]) => lastBroken);
      return broken.slice(-MAX_CALLS).map(([session]) => ({ session, rule }));
    });
  });
  for (const [id, group] of groupBy(wanted, ({ session }) => session)) {
    const { session } = loadTrace(store, id);
    const chancesOf = replay(session, store.deliveries.toSession(id));
    for (const { rule } of group) {
      for (const chance of chancesOf(rule)) if (chance.outcome === 'broken') rule.calls.push(breachOf(session, chance));
    }
  }
  return ids.map((id) => latestOf(rules.find((rule) => rule.ids.includes(id))?.calls ?? []));
}

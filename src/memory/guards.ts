import { type Check, type Guard, isSameCheck } from '../core/check.ts';
import type { Edit } from '../core/journal.ts';
import { NAMES, seeks, shares } from '../core/ties.ts';
import { compile } from '../guard/compile/index.ts';
import { heldIn, type Scored, type SessionScore } from '../guard/scorecard.ts';
import { relate } from '../language/relations.ts';
import { wordingOf } from './dismissals.ts';
import type { PastSession, Use } from './draft.ts';
import { editsOf, type Timeline } from './reversals.ts';

/** For each rule, how the sessions went in which it had occasion. */
export type ScoreLookup = (rules: Scored[]) => Map<string, SessionScore>[];

/** Every check is held against every call, so a fold judges only the oldest rules. */
const MAX_JUDGED = 200;

/** What a model proposed for the rule as it reads now: when asked for a check, or else as it worded the rule. */
function proposalFor({ draft, happenings }: Timeline, text: string | undefined): Check | undefined {
  const asked = happenings
    .filter((happening) => happening.type === 'proposal')
    .findLast(({ entry }) => entry.wording === wordingOf(text ?? draft.text));
  return asked?.entry.check ?? (text ? undefined : draft.findings.findLast(({ check }) => check)?.check);
}

function isSameRule(a: string, b: string): boolean {
  return a === b || relate(a, b) === 'same' || (compile(a) !== undefined && isSameCheck(compile(a), compile(b)));
}

/** The user's choice lapses when they reword the rule into another, which they have not seen the backtest of. */
export function guardOf(timeline: Timeline, edits: Edit): Guard | undefined {
  const { draft } = timeline;
  if (draft.detail.kind !== 'semantic') return undefined;
  const { text, guard: choice } = edits;
  const compiled = compile(text ?? draft.text);
  const proposed = proposalFor(timeline, text);
  const stands = choice && (!text || isSameRule(text, choice.wording));
  const check = stands && choice.check !== undefined ? choice.check : (compiled ?? proposed);
  if (!check) return undefined;
  const author = isSameCheck(check, compiled) ? 'compiler' : isSameCheck(check, proposed) ? 'model' : 'user';
  return { mode: stands ? choice.mode : 'watch', check, author };
}

/** Adds a use to each checked rule for every later session that put it to the test. */
export function judgeByChecks(timelines: Timeline[], sessions: PastSession[], scoresOf: ScoreLookup): void {
  const latestStart = sessions.at(-1)?.startedAt ?? '';
  const checked = timelines
    .flatMap((timeline) => {
      const since = timeline.draft.findings[0].evidence.at;
      const guard = guardOf(timeline, Object.assign({}, ...editsOf(timeline)));
      if (!guard) return [];
      const isDue = since < latestStart;
      timeline.ties.push(isDue ? shares(NAMES.checks) : seeks(NAMES.newSession));
      return isDue ? { timeline, rule: { ids: [timeline.id, ...timeline.aliases], check: guard.check, since } } : [];
    })
    .slice(0, MAX_JUDGED);
  if (checked.length === 0) return;

  const byId = new Map(sessions.map((session) => [session.id, session]));
  const scores = scoresOf(checked.map(({ rule }) => rule));
  for (const [index, { timeline, rule }] of checked.entries()) {
    for (const [id, held] of heldIn(scores[index] ?? new Map(), (session) => byId.get(session)?.endedAt ?? '')) {
      const session = byId.get(id);
      if (!session || session.headless || session.startedAt <= rule.since) continue;
      const use: Use = { session: id, at: session.endedAt, held };
      timeline.happenings.push({ type: 'use', at: use.at, use });
    }
  }
}

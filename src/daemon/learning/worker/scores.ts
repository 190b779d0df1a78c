import { hashOf } from '../../../core/hash.ts';
import { EVERYWHERE } from '../../../core/project.ts';
import { replay } from '../../../guard/replay.ts';
import { type Scored, type SessionScore, scoreOf } from '../../../guard/scorecard.ts';
import type { ScoreSheet } from '../../../store/scores.ts';
import type { Store } from '../../../store/store.ts';
import { loadTrace } from '../../sessions/worker/trace.ts';

/** Scores rules within a task. A trace is read only for what the cache lacks, which is then in `fresh` to be stored. */
export class Scorer {
  readonly fresh: ScoreSheet[] = [];
  readonly #store: Store;

  constructor(store: Store) {
    this.#store = store;
  }

  /** For each rule, the sessions of the project in which it had occasion, oldest first. */
  score(project: string, rules: Scored[]): Map<string, SessionScore>[] {
    const isGlobal = project === EVERYWHERE;
    const keyOf = ({ ids, check, since }: Scored): string => hashOf(JSON.stringify([ids, check, since, isGlobal]));
    const keyed = rules.map((rule) => ({ ...rule, isGlobal, key: keyOf(rule) }));
    const sheets = this.#store.scores.sheetsIn(project);
    for (const sheet of sheets) {
      const lacking = keyed.filter(({ key }) => !(key in sheet.scores));
      if (lacking.length === 0) continue;
      const { session } = loadTrace(this.#store, sheet.session);
      const chancesOf = replay(session, this.#store.deliveries.toSession(sheet.session));
      for (const rule of lacking) sheet.scores[rule.key] = scoreOf(chancesOf(rule), rule.since);
      this.fresh.push(sheet);
    }
    return keyed.map(({ key }) => {
      return new Map(sheets.flatMap(({ session, scores }) => (scores[key] ? [[session, scores[key]] as const] : [])));
    });
  }
}

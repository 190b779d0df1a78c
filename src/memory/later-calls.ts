import { groupBy, unique } from '../core/collections.ts';
import type { Finding, Trial, TrialLookup } from '../core/finding.ts';
import type { Claim, Gotcha, Remedy } from '../core/kinds/claim.ts';
import { compareText } from '../core/text.ts';

/** What one session claimed of a pitfall. */
export type Claimed = Finding<Gotcha & { claim: Claim }>;

export const claimIn = ({ detail }: Claimed): Claim => detail.claim;

/** Of the calls that would disprove a claim, or bear it out. */
export const signaturesOf = ({ disproof, remedy }: Claim): string[] =>
  remedy?.trial === undefined ? [disproof] : [disproof, remedy.trial];

/** Holds claims against the calls that came after them, in any session. */
export class LaterCalls {
  /** By signature, oldest first. */
  readonly #trials: Map<string, Trial[]>;
  readonly #goodRuns: Map<string, Trial[]>;

  constructor(findings: Claimed[], lookUp: TrialLookup) {
    const signatures = findings.map(claimIn).flatMap(signaturesOf);
    const trials = lookUp(unique(signatures)).toSorted((a, b) => compareText(a.at, b.at));
    this.#trials = groupBy(trials, ({ signature }) => signature);
    this.#goodRuns = groupBy(
      trials.filter(({ worked }) => worked),
      ({ signature }) => signature,
    );
  }

  /** The later runs, one a session, in which what a claim warns of worked. */
  goodRunsAfter({ disproof, until }: Pick<Claim, 'disproof' | 'until'>): Trial[] {
    return this.#goodRuns.get(disproof)?.filter(({ at }) => at > until) ?? [];
  }

  /** Its remedy, unless that failed when it was last tried. */
  remedyOf({ remedy, until }: Claim): Remedy | undefined {
    const latest = remedy?.trial === undefined ? undefined : this.#trials.get(remedy.trial)?.at(-1);
    return latest && latest.at > until && !latest.worked ? undefined : remedy;
  }

  /** The times at which all that had been claimed so far stood disproved. A later sighting reopens it. */
  disproofsOf(findings: Claimed[]): string[] {
    const times: string[] = [];
    let latest = '';
    for (const [index, finding] of findings.entries()) {
      const claim = claimIn(finding);
      const [goodRun] = claim.conditional ? [] : this.goodRunsAfter(claim);
      if (!goodRun) break;
      if (goodRun.at > latest) latest = goodRun.at;
      const next = findings[index + 1];
      if (!next || latest < next.evidence.at) times.push(latest);
    }
    return times;
  }

  /**
   * Whether a failure that needs some state has stopped coming: since it was last seen, more sessions had a good run
   * than it ever came back after, and more than `patience`.
   */
  hasPassed(findings: Claimed[], disproof: string, patience: number): boolean {
    const gaps = findings.map((finding, index) => {
      const next = findings[index + 1]?.evidence.at;
      const goodRuns = this.goodRunsAfter({ disproof, until: claimIn(finding).until });
      return goodRuns.filter(({ at }) => next === undefined || at < next).length;
    });
    const since = gaps.pop() ?? 0;
    return since > Math.max(patience, ...gaps);
  }
}

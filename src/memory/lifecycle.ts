import type { Finding } from '../core/finding.ts';
import type { Action, Edit } from '../core/journal.ts';
import type { CarriedLegacy } from '../core/legacy.ts';
import { type BySession, type HistoryEntry, isInUse, isOpen, type Status } from '../core/lesson.ts';
import type { Settings } from '../core/settings.ts';
import { clip, compareText, countOf } from '../core/text.ts';
import { NAMES } from '../core/ties.ts';
import { END_OF_TIME } from '../core/time.ts';
import { dismissalReason } from './dismissals.ts';
import { type Draft, type PastSession, type Use, weightOf } from './draft.ts';
import type { Happening } from './happenings.ts';
import type { Identified } from './identity.ts';

/** Where a lesson stands after all that happened to it. */
export interface Standing {
  status: Status;
  edits: Edit;
  verified: boolean;
  uses: number;
  successes: number;
  held: BySession['held'];
  /** Uses in which it failed since it last held. */
  failuresInARow: number;
  /** It is dormant because a path or script that it rests on has come or gone. */
  isMisfit: boolean;
  history: HistoryEntry[];
  /** Takes back the latest change. */
  undo: Action | null;
  /** The names of the changes among sessions by which it could fade otherwise. */
  fadesBy: Set<string>;
}

const FAILURES_TO_RETIRE_VERIFIED = 3;
const UNPROVED = 'Retired by an upgrade: this version does not find it proved by its evidence';
const MOMENT_ORDER = [
  'evidence',
  'use',
  'disproof',
  'match',
  'proposal',
  'entry',
  'reversal',
  'retraction',
  'dismissal',
];

/** The user asked in so many words for it to be kept, with `add` or `remember:`. */
export const isDemanded = ({ origin, confidence, evidence }: Finding): boolean =>
  origin === 'user' && (confidence >= 1 || evidence.session === null);

function describeEdit({ text, pinned, scope, status, approved, guard }: Edit): string {
  const changes = [
    text !== undefined && `reworded it as "${clip(text, 80)}"`,
    pinned !== undefined && (pinned ? 'pinned it' : 'unpinned it'),
    scope && (scope === 'global' ? 'made it global' : 'limited it to its project'),
    status && `made it ${status}`,
    approved !== undefined && (approved ? 'approved its remedy' : 'held its remedy back'),
    guard && (guard.check === null ? 'made it advice' : `set its guard to ${guard.mode}`),
  ];
  return `You ${changes.filter(Boolean).join(', ')}`;
}

/** Walks one lesson through its happenings in time order. */
class Life {
  readonly standing: Standing = {
    status: 'candidate',
    edits: {},
    verified: false,
    uses: 0,
    successes: 0,
    held: {},
    failuresInARow: 0,
    isMisfit: false,
    history: [],
    undo: null,
    fadesBy: new Set(),
  };
  readonly #id: number;
  readonly #draft: Draft;
  readonly #settings: Settings;
  readonly #wordings = new Set<string>();
  #odds = 1;
  /** Why it is dormant, which decides what may wake it. */
  #asleepFor: 'silence' | 'misfit' | undefined;
  #lastRelevantAt = '';
  #isUsersOwn = false;

  constructor(id: number, draft: Draft, settings: Settings) {
    this.#id = id;
    this.#draft = draft;
    this.#settings = settings;
  }

  live(happening: Happening): void {
    if (happening.type === 'evidence') this.#gainEvidence(happening);
    else if (happening.type === 'use') this.#beJudged(happening.use);
    else if (happening.type === 'disproof') this.#beDisproved(happening.at);
    else if (happening.type === 'entry') this.#apply(happening);
    else if (happening.type === 'reversal') this.#beReversed(happening.at, happening.by);
    else if (happening.type === 'retraction') this.#beRetracted(happening);
    else if (happening.type === 'dismissal') this.#beDismissed(happening);
    else if (happening.type === 'proposal') this.#log(happening.at, 'UPDATE', 'A model proposed a check for it');
    else this.#stayRelevant(happening.at, 'it matched a prompt');
    this.standing.isMisfit = this.#asleepFor === 'misfit';
  }

  /** `sessions` are the interactive ones, oldest first. */
  fadeUntil(at: string, sessions: PastSession[]): void {
    const { status, verified, edits } = this.standing;
    const isInferredRule = this.#draft.detail.kind === 'semantic' && !this.#isUsersOwn;
    if (status !== 'active' || !isInferredRule || verified || edits.pinned) return;
    const count = this.#settings.fadeAfterSessions;
    const first = sessions.findIndex(({ startedAt }) => startedAt > this.#lastRelevantAt);
    const last = first < 0 ? undefined : sessions[first + count - 1];
    this.standing.fadesBy.add(NAMES.earlierSession).add(last ? NAMES.end(last.id) : NAMES.newSession);
    if (!last || last.endedAt >= at) return;
    this.#become('dormant', last.endedAt, `Faded after ${countOf(count, 'session')} without new evidence`);
    this.#asleepFor = 'silence';
  }

  /** Stands where an earlier version left it, whatever this one makes of the time until then. */
  resume({ lesson, undo, at, isHeld, undone }: CarriedLegacy): void {
    const { standing } = this;
    const { status, verified, uses, successes, history, guard, text } = lesson;
    if (!undone.status) {
      if (status !== standing.status) this.#asleepFor = undefined;
      Object.assign(standing, { status, verified, uses, successes, history: [...history], undo, failuresInARow: 0 });
      this.#odds = Math.max(1, this.#odds);
    }
    // Another compiler might make another check of the same words, whose backtest the user has not seen.
    if (isHeld && guard && !undone.guard && !undone.text)
      standing.edits.guard = { mode: guard.mode, check: guard.check, wording: text };
    if (!isHeld && isOpen(standing.status)) this.#become('retired', at, UNPROVED);
  }

  #log(at: string, op: HistoryEntry['op'], reason: string): void {
    this.standing.history.push({ at, op, reason });
  }

  #become(status: Status, at: string, reason: string): void {
    this.standing.undo = { type: 'edit', lesson: this.#id, edit: { status: this.standing.status } };
    this.standing.status = status;
    this.#asleepFor = undefined;
    this.#log(at, status === 'retired' || status === 'superseded' ? 'DELETE' : 'UPDATE', reason);
  }

  #stayRelevant(at: string, how: string): void {
    if (at > this.#lastRelevantAt) this.#lastRelevantAt = at;
    if (this.#asleepFor === 'silence') this.#become('active', at, `Woke because ${how}`);
  }

  #gainEvidence({ at, findings, overLimit }: Extract<Happening, { type: 'evidence' }>): void {
    const isFirst = this.standing.history.length === 0;
    const isReworded = findings.every(({ key }) => !this.#wordings.has(key));
    const isTrusted = this.#draft.trusted && !overLimit;
    for (const { key } of findings) this.#wordings.add(key);
    this.#isUsersOwn ||= findings.some(({ origin, source }) => origin === 'user' || source !== undefined);

    if (isFirst) {
      const doubt = overLimit
        ? `its session already gave ${countOf(this.#settings.rulesPerSession, 'rule')}`
        : 'it is not certain';
      const learned = findings[0].heard ? 'Learned: a model heard it in your words' : 'Learned';
      this.standing.status = isTrusted ? 'active' : 'candidate';
      this.standing.undo = { type: 'edit', lesson: this.#id, edit: { status: 'rejected' } };
      this.#log(at, 'ADD', isTrusted ? learned : `Awaits review: ${doubt}`);
    } else if (isTrusted && this.#isRevivedBy(findings)) {
      this.#odds = 1;
      this.standing.failuresInARow = 0;
      this.#become('active', at, 'Made active by new evidence');
    } else if (findings[0].origin === 'model') {
      this.standing.undo = { type: 'split', lesson: this.#id, findings: findings.map(({ id }) => id) };
      this.#log(at, 'UPDATE', `A model read this in a session: "${clip(findings[0].text, 80)}"`);
    } else if (isReworded) {
      const merged = this.#draft.findings.filter(({ key }) => key === findings[0].key);
      this.standing.undo = { type: 'split', lesson: this.#id, findings: merged.map(({ id }) => id) };
      this.#log(at, 'UPDATE', `Merged with "${clip(findings[0].text, 80)}"`);
    } else {
      this.#log(at, 'NOOP', 'Seen again');
    }
    this.#stayRelevant(at, 'it was seen again');
  }

  #isRevivedBy(findings: Finding[]): boolean {
    const { status, edits } = this.standing;
    if (status === 'active') return false;
    if (findings.some(isDemanded)) return true;
    if (status === edits.status) return false;
    if (status === 'superseded') return findings.some(({ trusted }) => trusted);
    return status === 'candidate' || status === 'retired' || this.#asleepFor === 'misfit';
  }

  #beJudged(use: Use): void {
    const { standing } = this;
    if (!isInUse(standing.status)) return;
    standing.uses += 1;
    standing.successes += Number(use.held);
    standing.held[use.session] = use.held;
    standing.failuresInARow = use.held ? 0 : standing.failuresInARow + 1;
    this.#odds *= weightOf(use);
    const record = `held in ${standing.successes} of ${countOf(standing.uses, 'later session')}`;
    const isDisproved = standing.verified
      ? standing.failuresInARow >= FAILURES_TO_RETIRE_VERIFIED
      : this.#odds <= 1 / this.#settings.evidenceToJudge;

    if (use.held) this.#stayRelevant(use.at, 'its occasion arose');
    if (isDisproved && !this.#isUsersOwn && !standing.edits.pinned) {
      standing.verified = false;
      this.#become('retired', use.at, `Retired: it ${record}`);
    } else if (!standing.verified && this.#odds >= this.#settings.evidenceToJudge) {
      standing.verified = true;
      this.#log(use.at, 'UPDATE', `Verified: it ${record}`);
    } else if (standing.failuresInARow === 1) {
      this.#log(
        use.at,
        'UPDATE',
        this.#isUsersOwn ? 'Broken in a later session' : 'Demoted: it did not hold in a later session',
      );
    }
  }

  /** What the user pinned or reworded is theirs to end. */
  #beDisproved(at: string): void {
    const { status, edits } = this.standing;
    if (!isInUse(status) || edits.pinned || edits.text !== undefined) return;
    this.standing.verified = false;
    this.#become('retired', at, 'Retired: what it warns of worked in a later call');
  }

  #beReversed(at: string, by: number): void {
    const { status, history } = this.standing;
    if (history.length > 0 && isOpen(status)) this.#become('superseded', at, `Superseded by #${by}`);
  }

  #beRetracted({ at, session, heard }: Extract<Happening, { type: 'retraction' }>): void {
    const { status, edits } = this.standing;
    if ((this.#isUsersOwn && !heard) || edits.pinned || !isOpen(status)) return;
    this.#become('superseded', at, `A model read what you said in session ${session.slice(0, 8)} as taking it back`);
  }

  #beDismissed({ at, entry, undoneAt }: Extract<Happening, { type: 'dismissal' }>): void {
    const { status, edits } = this.standing;
    if (edits.pinned || edits.status || edits.guard || !isOpen(status)) return;
    const reason = `Taken away: ${dismissalReason(entry)}`;
    if (undoneAt) {
      this.#log(at, 'NOOP', `${reason}. You undid that on ${undoneAt.slice(0, 10)}`);
      return;
    }
    // Only what was learned can be retired. A candidate or a misreading never was.
    this.standing.status = status === 'candidate' || entry.as === 'misread' ? 'rejected' : 'retired';
    this.standing.undo = { type: 'undo', lesson: this.#id, entry: entry.id };
    this.#asleepFor = undefined;
    this.#log(at, 'DELETE', reason);
  }

  #apply({ at, entry, undoneAt }: Extract<Happening, { type: 'entry' }>): void {
    if (entry.type === 'inspection') {
      this.#beInspected(at, entry.misfit);
      return;
    }
    if (entry.type === 'withdrawal') {
      this.#beWithdrawn(at, entry.isGone);
      return;
    }
    if (entry.type === 'hold') {
      if (this.standing.status !== entry.status)
        this.#become(entry.status, at, `Kept ${entry.status}: the reason for that was forgotten`);
      return;
    }
    const reason = entry.type === 'edit' ? describeEdit(entry.edit) : 'You split a merged lesson off';
    if (undoneAt) {
      this.#log(at, 'NOOP', `${reason}, and undid that on ${undoneAt.slice(0, 10)}`);
      return;
    }
    const status = entry.type === 'edit' ? entry.edit.status : undefined;
    if (entry.type === 'edit') Object.assign(this.standing.edits, entry.edit);
    if (entry.type === 'edit' && entry.edit.guard && entry.edit.guard.mode !== 'watch') this.#isUsersOwn = true;
    if (status) {
      this.standing.status = status;
      this.standing.failuresInARow = 0;
      this.#odds = Math.max(1, this.#odds);
      this.#asleepFor = undefined;
      // A rule that the user chose to keep is as much theirs as one that they stated.
      this.#isUsersOwn ||= status === 'active' && this.#draft.detail.kind === 'semantic';
    }
    this.standing.undo = { type: 'undo', lesson: this.#id, entry: entry.id };
    this.#log(at, status && !isOpen(status) ? 'DELETE' : 'UPDATE', reason);
  }

  #beWithdrawn(at: string, isGone: boolean): void {
    const { standing } = this;
    if (isGone && isInUse(standing.status)) this.#become('superseded', at, 'Ended: its file no longer states it');
    else if (!isGone && standing.status === 'superseded') this.#become('active', at, 'Its file states it again');
    else return;
    // Only the file can take this back.
    standing.undo = null;
  }

  #beInspected(at: string, misfit: string | null): void {
    if (misfit === null) {
      if (this.#asleepFor === 'misfit') this.#become('active', at, 'Woke because it fits the repository again');
    } else if (this.standing.status === 'active' && !this.standing.edits.pinned && !this.#isUsersOwn) {
      this.#become('dormant', at, `No longer fits the repository: ${misfit}`);
      this.#asleepFor = 'misfit';
    }
  }
}

function inTimeOrder(a: Happening, b: Happening): number {
  return compareText(a.at, b.at) || MOMENT_ORDER.indexOf(a.type) - MOMENT_ORDER.indexOf(b.type);
}

/** What a transcript holds is dated by its record, and everything else by when it happened here. */
function wasKnownTo({ at, through }: CarriedLegacy, happening: Happening): boolean {
  if ('entry' in happening) return happening.entry.at <= at;
  const isFromHere =
    happening.type === 'match' || (happening.type === 'evidence' && !happening.findings[0].evidence.session);
  return happening.at <= (isFromHere ? at : through);
}

/** `sessions` are the project's interactive ones, oldest first: headless sessions age no lesson. */
export function standingOf(
  { id, draft, legacy, happenings }: Identified & { happenings: Happening[] },
  sessions: PastSession[],
  settings: Settings,
): Standing {
  const life = new Life(id, draft, settings);
  function liveThrough(stretch: Happening[], until: string): void {
    for (const happening of stretch.toSorted(inTimeOrder)) {
      life.fadeUntil(happening.at, sessions);
      life.live(happening);
    }
    life.fadeUntil(until, sessions);
  }

  if (legacy) {
    liveThrough(
      happenings.filter((happening) => wasKnownTo(legacy, happening)),
      legacy.through,
    );
    life.resume(legacy);
  }
  liveThrough(legacy ? happenings.filter((happening) => !wasKnownTo(legacy, happening)) : happenings, END_OF_TIME);
  return life.standing;
}

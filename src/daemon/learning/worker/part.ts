import { groupBy, unique } from '../../../core/collections.ts';
import type { Finding } from '../../../core/finding.ts';
import { hashOf } from '../../../core/hash.ts';
import type { Legacy } from '../../../core/legacy.ts';
import type { Scope } from '../../../core/lesson.ts';
import { EVERYWHERE } from '../../../core/project.ts';
import { NAMES, offers, type Tie } from '../../../core/ties.ts';
import { tiesOfFinding } from '../../../memory/consolidate.ts';
import { type Change, entryOfSource, sourceOfEntry } from '../../../store/changes.ts';
import { codeOfTie, counterpartsOf, keyOfFinding, type Piece } from '../../../store/pieces.ts';
import type { Store } from '../../../store/store.ts';

/** The findings of one piece, as they are now. */
export interface Found {
  source: string;
  key: number;
  findings: Finding[];
}

export const LESSONS = '';

export const digestOf = (findings: Finding[]): string => hashOf(JSON.stringify(findings));

/** The findings and lessons that are folded together: a whole project's, or all that some changes reach by their ties. */
export class Part {
  readonly project: string;
  readonly scope: Scope;
  /** By number, its pieces as the last fold left them. */
  readonly pieces = new Map<number, Piece>();
  /** Where the findings of journal entries belong, by their ids. */
  readonly folderOfFinding = new Map<string, string | null>();
  readonly #store: Store;
  readonly #isWhole: boolean;
  readonly #found = new Set<Found>();
  readonly #sources = new Map<string, Map<number, Found>>();
  readonly #followed = new Set<number>();

  constructor(store: Store, project: string, changes?: Change[]) {
    this.#store = store;
    this.project = project;
    this.scope = project === EVERYWHERE ? 'global' : 'project';
    this.#isWhole = !changes;
    if (changes) this.#follow(this.#take(changes));
    else this.#takeAll();
  }

  /** Those of sessions come before those of the journal, which are in its order. */
  found(): Found[] {
    return [...this.#found].sort((a, b) => (entryOfSource(a.source) ?? 0) - (entryOfSource(b.source) ?? 0));
  }

  /** Undefined stands for all. */
  lessonIds(): number[] | undefined {
    if (this.#isWhole) return undefined;
    return [...this.pieces.values()].flatMap(({ source, key }) => (source === LESSONS ? key : []));
  }

  legacies(): Legacy[] {
    return this.#store.legacies.in(this.project, this.scope, this.lessonIds());
  }

  /** Takes in all that the ties lead to. False when there was nothing more, and so the part is closed. */
  reach(ties: Iterable<Tie[]>): boolean {
    const before = this.pieces.size;
    if (!this.#isWhole) this.#follow(this.#codesOf([...ties].flat()));
    return this.pieces.size > before;
  }

  #codesOf(ties: Tie[]): number[] {
    return ties.map((tie) => codeOfTie(this.project, tie));
  }

  #follow(ties: number[]): void {
    for (let next = ties; next.length > 0; ) {
      const wanted = unique(unique(next).flatMap(counterpartsOf)).filter((tie) => !this.#followed.has(tie));
      for (const tie of wanted) this.#followed.add(tie);
      next = this.#store.pieces.having(this.project, wanted).flatMap((piece) => this.#add(piece));
    }
  }

  /** Returns the ties that are left to follow. */
  #add(piece: Piece): number[] {
    if (this.pieces.has(piece.number)) return [];
    this.pieces.set(piece.number, piece);
    const found = piece.source === LESSONS ? undefined : this.#read(piece.source).get(piece.key);
    if (found) this.#found.add(found);
    return piece.ties;
  }

  #read(source: string): Map<number, Found> {
    const known = this.#sources.get(source);
    if (known) return known;
    const entry = entryOfSource(source);
    const findings = entry === undefined ? this.#store.sessions.findingsOf(source, this.scope) : this.#entered(entry);
    const byKey = groupBy(findings, ({ id }) => keyOfFinding(id));
    const read = new Map([...byKey].map(([key, group]) => [key, { source, key, findings: group }]));
    this.#sources.set(source, read);
    return read;
  }

  #entered(entry: number): Finding[] {
    const { journal, messages } = this.#store;
    const { folder = null, findings = [] } = journal.findingsOf(entry) ?? {};
    for (const { id } of findings) this.folderOfFinding.set(id, folder);
    return findings.filter(
      ({ scope, heard, events }) => scope === this.scope && !(heard && events.some((id) => messages.isUnsaid(id))),
    );
  }

  #takeAll(): void {
    const { sessions, journal, pieces } = this.#store;
    const entries = journal.idsOfFindingsIn(this.project).map(sourceOfEntry);
    for (const source of [...sessions.withFindings(this.project, this.scope), ...entries])
      for (const found of this.#read(source).values()) this.#found.add(found);
    for (const piece of pieces.of(this.project)) this.pieces.set(piece.number, piece);
  }

  /** Returns the ties that the changes lead on by. */
  #take(changes: Change[]): number[] {
    const subjects = (wanted: Change['type']): string[] =>
      changes.flatMap(({ type, subject }) => (type === wanted ? subject : []));
    const arrivals = subjects('arrival');
    const names = [
      ...this.#namesOfArrivals(arrivals),
      ...[...arrivals, ...subjects('progress')].flatMap((session) => [
        NAMES.end(session),
        NAMES.checks,
        ...this.#store.sessions.signaturesOf(session).map(NAMES.trial),
      ]),
    ];
    return [
      ...subjects('tie').map(Number),
      ...this.#codesOf(names.map(offers)),
      ...subjects('findings').flatMap((source) => this.#takeFindingsOf(source)),
    ];
  }

  #namesOfArrivals(sessions: string[]): string[] {
    if (sessions.length === 0) return [];
    const arrived = new Set(sessions);
    const past = this.#store.sessions.past(this.project, this.#store.sessions.firstStartOf(sessions));
    const isInOrder = past.slice(past.findIndex(({ id }) => arrived.has(id))).every(({ id }) => arrived.has(id));
    return isInOrder ? [NAMES.newSession] : [NAMES.newSession, NAMES.earlierSession];
  }

  /** Only those that are new, changed or gone. */
  #takeFindingsOf(source: string): number[] {
    const news = new Map(this.#read(source));
    const oldTies = this.#store.pieces.from(this.project, source).flatMap((piece) => {
      const found = news.get(piece.key);
      if (!found || digestOf(found.findings) !== piece.digest) return this.#add(piece);
      news.delete(piece.key);
      return [];
    });
    for (const found of news.values()) this.#found.add(found);
    return [
      ...oldTies,
      ...this.#codesOf([...news.values()].flatMap(({ findings }) => findings.flatMap(tiesOfFinding))),
    ];
  }
}

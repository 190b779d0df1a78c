/** Explains the failures that no lesson answers, in batches of one project's. A subject is a session and a batch's first key. */
import { groupBy, lastOf, unique } from '../../../core/collections.ts';
import { remembering } from '../../../core/remembering.ts';
import type { Session, Step } from '../../../core/session.ts';
import { isWorkInProgress } from '../../../detect/pitfalls/classes.ts';
import { inRecordOrder } from '../../../memory/consolidate.ts';
import type { Claimed } from '../../../memory/later-calls.ts';
import {
  Explanations,
  type PastCall,
  reviewExplanations,
  type ShownSighting,
} from '../../../reflect/explain/review.ts';
import { recordLine } from '../../../reflect/prompt.ts';
import { aftermathOf, recordOfStep } from '../../../reflect/scene.ts';
import type { Store } from '../../../store/store.ts';
import { loadTrace } from '../../sessions/worker/trace.ts';
import type { ModelWork, Sources } from './work.ts';

const BATCH_FAILURES = 12;
const LATER_CALLS = 5;
/** These say all that there is to say. */
const EXPLAINED = /^(?:quirk|stray|large|ignored)$/;

/** For each failure, its scenes: a finding, and the later calls with their numbers. */
type Shown = { session: string; finding: string; later: [n: number, call: string][] }[][];

/** A failure's sightings, the oldest first. */
type Sightings = [Claimed, ...Claimed[]];

const sessionOf = ({ evidence }: Claimed): string => evidence.session ?? '';
const subjectOf = ([first]: Sightings): string => first.id;
/** A failure is looked at once, and once more when it has come back. */
const markOf = ({ length }: Sightings): string => (length > 1 ? 'again' : 'once');

const isFinished = (step: Step | undefined): step is PastCall => step?.kind === 'call' && step.result !== undefined;

/** One error about several names is one failure. Its key ends with the name. */
const kindOf = ({ key, detail: { claim } }: Claimed): string =>
  claim.cause.type === 'name' ? key.slice(0, -claim.cause.name.length) : key;

function isAnswered(store: Store, { id }: Claimed): boolean {
  const detail = store.lessons.find(store.anchors.holderOf(id) ?? 0)?.detail;
  return detail?.kind === 'gotcha' && Boolean(detail.solution ?? detail.heldBack ?? detail.explanation);
}

/** Those that came back the most come first. A red check is worth asking about only if it did. */
function unexplained({ store, maySend }: Sources, project: string): Sightings[] {
  const maySee = remembering((id) => maySend(id) && store.sessions.find(id)?.complete && !store.archives.isThinned(id));
  const findings = [...store.sessions.findings(project, 'project'), ...store.sessions.findings(project, 'global')]
    .filter((finding): finding is Claimed => 'claim' in finding.detail)
    .filter((finding) => !EXPLAINED.test(finding.detail.claim.cause.type) && maySee(sessionOf(finding)))
    .sort(inRecordOrder);
  const failureOf = (finding: Claimed): string =>
    `${store.sessions.find(sessionOf(finding))?.project} ${kindOf(finding)}`;
  return [...groupBy(findings, failureOf).values()]
    .filter((sightings) => sightings.length > 1 || !isWorkInProgress(sightings[0].detail.cause))
    .filter((sightings) => store.requests.markOf('explain', subjectOf(sightings)) !== markOf(sightings))
    .filter((sightings) => !isAnswered(store, lastOf(sightings)))
    .sort((a, b) => b.length - a.length);
}

function batchesIn(sources: Sources, project: string): Sightings[][] {
  const projectOf = ([first]: Sightings): string | undefined => sources.store.sessions.find(sessionOf(first))?.project;
  return [...groupBy(unexplained(sources, project), projectOf).values()].flatMap((failures) =>
    failures.flatMap((_, at) => (at % BATCH_FAILURES === 0 ? [failures.slice(at, at + BATCH_FAILURES)] : [])),
  );
}

const nameOf = ([first]: Sightings[]): string => (first ? `${sessionOf(first[0])} ${subjectOf(first)}` : '');

const failureIn = ({ steps }: Session, { events }: Claimed): Step | undefined =>
  steps.find(({ id }) => id === events[0]);

export const explain: ModelWork<Shown, Explanations> = {
  kind: 'reflect',
  reply: Explanations,

  owed: (sources, project) => batchesIn(sources, project).map(nameOf),

  draw(sources, subject) {
    const { store } = sources;
    const [session = ''] = subject.split(' ');
    const project = store.sessions.find(session)?.project;
    const batch = project && batchesIn(sources, project).find((each) => nameOf(each) === subject);
    if (!batch) return undefined;

    const sessionNamed = remembering((id) => loadTrace(store, id).whole);
    const lines: string[] = [];
    let count = 0;
    const shown = batch.map((sightings, id) => {
      lines.push(
        recordLine({ id, sessions: unique(sightings.map(sessionOf)).length, error: lastOf(sightings).evidence.quote }),
      );
      return unique([sightings[0], lastOf(sightings)]).flatMap((finding) => {
        const trace = sessionNamed(sessionOf(finding));
        const failure = failureIn(trace, finding);
        if (!isFinished(failure)) return [];
        const later: [number, string][] = [];
        const records = aftermathOf(failure, trace.steps, LATER_CALLS).map((step) => {
          if (step.kind !== 'call') return recordOfStep(trace, step);
          count += 1;
          later.push([count, step.id]);
          return { n: count, ...recordOfStep(trace, step) };
        });
        lines.push(recordLine({ scene: [recordOfStep(trace, failure), ...records] }));
        return { session: trace.id, finding: finding.id, later };
      });
    });
    const covers = batch.map((sightings): [string, string] => [subjectOf(sightings), markOf(sightings)]);
    return { subject, session, covers, shown, blocks: { failures: lines } };
  },

  judge({ store, maySend }, shown, reply) {
    const sessionNamed = remembering((id) => loadTrace(store, id).whole);
    return reviewExplanations(reply, (id) =>
      (shown[id] ?? []).flatMap((seen): ShownSighting | [] => {
        const finding = store.sessions
          .findingsOf(seen.session)
          .find((each): each is Claimed => each.id === seen.finding);
        if (!finding || !maySend(seen.session)) return [];
        const session = sessionNamed(seen.session);
        const failure = failureIn(session, finding);
        const later = seen.later.flatMap(([n, call]): [number, PastCall][] => {
          const step = session.steps.find((each) => each.id === call);
          return isFinished(step) ? [[n, step]] : [];
        });
        return isFinished(failure) ? { session, finding, failure, later: new Map(later) } : [];
      }),
    );
  },
};

import { randomBytes } from 'node:crypto';
import type { ModelRequest, RequestKind, Verdict } from '../core/api/model.ts';
import { unique } from '../core/collections.ts';
import { codeOf, messageOf } from '../core/errors.ts';
import { REVIEW_SKILL, REVIEW_TOOLS } from '../core/review-skill.ts';
import { countOf, oneLine } from '../core/text.ts';
import type { Engine } from '../daemon/engine.ts';
import { answerRequest, handOut } from '../daemon/reflection/queue.ts';
import { defused } from '../recall/message.ts';

const MAX_REQUESTS = 20;
/** The subagent keeps every request in its context, and pays for each again at every turn. */
const MAX_BYTES = 200_000;
const MAX_TRIES = 2;

/** One use of the skill: a bounded stretch of the queue. Each reply counts at once, so the next run goes on from there. */
export class ReviewRun {
  readonly id = randomBytes(4).toString('hex');
  readonly #engine: Engine;
  readonly #project: string;
  readonly #handedOut = new Set<string>();
  readonly #verdicts: Verdict[] = [];
  /** `listen` is given its freedom because it sees no tool output, so a run that has gone past it never goes back. */
  #except: RequestKind | undefined;
  #open: { request: ModelRequest; tries: number } | undefined;
  #answered = 0;
  #bytes = 0;

  constructor(engine: Engine, project: string) {
    this.#engine = engine;
    this.#project = project;
  }

  /** The next request, or the report. */
  async next(): Promise<string> {
    const hasRoom = this.#handedOut.size < MAX_REQUESTS && this.#bytes < MAX_BYTES;
    const request = hasRoom ? await this.#nextRequest() : undefined;
    this.#open = request && { request, tries: 0 };
    if (!request) return this.#report();

    const text = [
      `Run ${this.id}. Answer this request with ${REVIEW_TOOLS.answer}. The reply must fit this JSON Schema:`,
      JSON.stringify(request.schema),
      request.prompt,
    ].join('\n\n');
    this.#handedOut.add(request.id);
    this.#bytes += Buffer.byteLength(text);
    return text;
  }

  /** Takes the reply to the request that is open, and goes on. */
  async take(reply: unknown): Promise<string> {
    const open = this.#open;
    if (!open) return this.#report();
    try {
      const { verdicts } = await answerRequest(this.#engine, open.request.id, reply);
      this.#verdicts.push(...verdicts);
      this.#answered += 1;
    } catch (error) {
      // A request that is gone was answered by another run, or by a backend.
      if (codeOf(error) !== 'invalid_reply' && codeOf(error) !== 'request_not_found') throw error;
      open.tries += 1;
      if (codeOf(error) === 'invalid_reply' && open.tries < MAX_TRIES) return `${messageOf(error)} Answer it again.`;
    }
    return this.next();
  }

  async #nextRequest(): Promise<ModelRequest | undefined> {
    // Those that were passed over still wait, ahead of the rest.
    const limit = this.#handedOut.size - this.#answered + 1;
    const { requests } = await handOut(this.#engine, { project: this.#project, except: this.#except, limit });
    const request = requests.find(({ id }) => !this.#handedOut.has(id));
    if (request && request.kind !== 'listen') this.#except = 'listen';
    return request;
  }

  #lessonsThatWere(...outcomes: Verdict['outcome'][]): number[] {
    return unique(this.#verdicts.flatMap(({ outcome, lesson }) => (outcomes.includes(outcome) ? (lesson ?? []) : [])));
  }

  /** The report reaches the user's conversation, so it quotes only what a briefing could tell there. */
  #learned(): string[] {
    return this.#lessonsThatWere('active', 'updated').flatMap((id) => {
      const card = this.#engine.store.lessons.cardOf(id);
      if (card?.status !== 'active') return [];
      return card.rank > 0 ? `- #${id}: ${defused(oneLine(card.text))}` : `- #${id}: see \`saidonce show ${id}\``;
    });
  }

  async #report(): Promise<string> {
    const { total } = await handOut(this.#engine, { project: this.#project, limit: 0 });
    const candidates = this.#lessonsThatWere('candidate').length;
    const removed = this.#lessonsThatWere('deleted').map((id) => `#${id}`);
    const learned = this.#learned();
    return [
      'The run is over. Its report:',
      '',
      `saidonce answered ${countOf(this.#answered, 'request')}, and learned ${learned.length > 0 ? 'this (`saidonce undo ID` takes one back):' : 'nothing new.'}`,
      ...learned,
      ...(candidates > 0 ? [`For \`saidonce review\`: ${countOf(candidates, 'candidate')}.`] : []),
      ...(removed.length > 0
        ? [`Taken out of use (\`saidonce undo ID\` brings one back): ${removed.join(', ')}.`]
        : []),
      total > 0
        ? `Still waiting: ${countOf(total, 'request')}. /${REVIEW_SKILL} goes on from here.`
        : 'Nothing more is waiting.',
    ].join('\n');
  }
}

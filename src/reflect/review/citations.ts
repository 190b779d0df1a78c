import { unique } from '../../core/collections.ts';
import type { Call, Session, Step, StepOf } from '../../core/session.ts';
import { proseOf } from '../../language/rules/prose.ts';
import type { Digest } from '../digest.ts';
import { typedIn } from '../listen/messages.ts';
import { isQuoted, unescaped } from '../proposal.ts';
import type { Citation } from '../reply.ts';
import { withoutEchoes } from '../scene.ts';

const MAX_CITATIONS = 8;

export interface Cited<Of extends Step = Step> {
  step: Of;
  quote: string;
}

/** What an item rests on: those of its citations that are true, in the order of the session. */
export interface Grounds {
  all: [Cited, ...Cited[]];
  words: Cited<StepOf<'words'>>[];
  calls: Call[];
  /** A model that invented one quote is not believed about the others. */
  isPartlyInvented: boolean;
}

function textsOf(step: Step): string[] {
  if (step.kind === 'words') return [withoutEchoes(step.text), typedIn(proseOf(step.text))];
  if (step.kind === 'reply') return [withoutEchoes(step.text)];
  if (step.kind !== 'call') return [];
  const { command, path, pattern, target, before, after } = step.input;
  return [command, path, pattern, target, before, after, step.result?.output].flatMap((text) => text ?? []);
}

/** Checks citations against the steps that the model was shown. The result is undefined when none is true. */
export function citationChecker(
  session: Session,
  shown: Digest['events'],
): (citations: Citation[]) => Grounds | undefined {
  const steps = new Map(session.steps.map((step) => [step.id, step]));
  return (citations) => {
    const claimed = citations.slice(0, MAX_CITATIONS).sort((a, b) => a.n - b.n);
    const cited = claimed.flatMap(({ n, quote }): Cited | [] => {
      const step = steps.get(shown[n] ?? '');
      return step && isQuoted(quote, textsOf(step)) ? { step, quote: unescaped(quote) } : [];
    });
    const [first, ...rest] = cited;
    if (!first) return undefined;
    return {
      all: [first, ...rest],
      words: cited.flatMap(({ step, quote }) => (step.kind === 'words' ? { step, quote } : [])),
      calls: unique(cited.flatMap(({ step }) => (step.kind === 'call' ? step : []))),
      isPartlyInvented: cited.length < claimed.length,
    };
  };
}

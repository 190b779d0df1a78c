/**
 * Rules, facts, decisions and workflows. This model has read tool output, so what it words itself awaits review. Only a
 * whole sentence of the user's is told without.
 */
import { unique } from '../../core/collections.ts';
import { termsOf } from '../../core/terms.ts';
import { oneLine } from '../../core/text.ts';
import { comparable } from '../../detect/grounds.ts';
import { editOf } from '../../detect/work/edits.ts';
import { worked } from '../../detect/work/failed.ts';
import { sentencesOf } from '../../language/clause.ts';
import { ruleKey } from '../../language/relations.ts';
import { messagesIn } from '../listen/messages.ts';
import { checkOf } from '../proposal.ts';
import type { Item } from '../reply.ts';
import { asksForRisk, RISKY } from '../risk.ts';
import type { Assessment, ItemContext } from './assessment.ts';
import type { Cited } from './citations.ts';

const MAX_STEPS = 10;
const MAX_ALTERNATIVES = 5;

const OWN_WORDS = 'a model that read tool output worded it';
const FROM_OUTPUT = { dropped: 'it rests only on calls and their output' };

interface Said {
  cited: Cited;
  sentence: string;
  /** Without what was pasted or quoted in it. */
  message: string;
}

/** The first sentence of a cited message that fits. A part of one may have lost its "not". */
function sentenceThat(fits: (sentence: string) => boolean, { session, grounds }: ItemContext): Said | undefined {
  const messages = messagesIn(session);
  const [said] = grounds.words.flatMap((cited) => {
    const message = messages.find(({ step }) => step === cited.step)?.text ?? '';
    const sentence = message
      .split(/\n(?:- )?/)
      .flatMap(sentencesOf)
      .find(fits);
    return sentence ? { cited, sentence, message } : [];
  });
  return said;
}

const asTyped = (text: string, context: ItemContext): Said | undefined =>
  sentenceThat((sentence) => comparable(sentence) === comparable(text), context);
const bestCitation = ({ grounds }: ItemContext): Cited => grounds.words[0] ?? grounds.all[0];
const keyOf = (text: string): string => unique(termsOf(text)).sort().join(' ');
const holds = (whole: string, text: string): boolean => text !== '' && comparable(whole).includes(comparable(text));

function doubtAbout(said: Said | undefined): string | undefined {
  if (!said) return OWN_WORDS;
  return asksForRisk(said.sentence) ? RISKY : undefined;
}

/** A snippet is kept only when a cited edit really wrote it. */
function patternOf(
  snippet: string | null,
  { session, grounds }: ItemContext,
): { snippet: string; files: string[] } | undefined {
  if (!snippet?.trim()) return undefined;
  const writes = grounds.calls.filter(({ input }) => oneLine(input.after ?? '').includes(oneLine(snippet)));
  const files = writes.flatMap((call) => editOf(session, call)?.file ?? []);
  return files.length > 0 ? { snippet, files } : undefined;
}

export function readRule({ knowledge: text, category, ...item }: Item<'semantic'>, context: ItemContext): Assessment {
  const { words, all } = context.grounds;
  const pattern = patternOf(item.snippet, context);
  if (words.length === 0 && category === 'rule') return { dropped: 'a rule has to cite your own words' };
  if (!pattern && all.every(({ step }) => step.kind === 'call')) return FROM_OUTPUT;

  const said = asTyped(text, context);
  return {
    key: ruleKey(text),
    text,
    detail: { kind: 'semantic', category },
    cited: said?.cited ?? bestCitation(context),
    doubt: doubtAbout(said) ?? (item.confidence === 'high' ? undefined : 'the model is not sure that it lasts'),
    check: category === 'rule' ? checkOf(item.check) : undefined,
    ...pattern,
  };
}

export function readDecision({ decision, ...item }: Item<'decisions'>, context: ItemContext): Assessment {
  if (context.grounds.all.every(({ step }) => step.kind === 'call')) return FROM_OUTPUT;
  const said = asTyped(decision, context);
  const mayStay = (text: string): boolean => !said || holds(said.message, text);
  return {
    key: keyOf(decision),
    text: decision,
    detail: {
      kind: 'decision',
      decision,
      rationale: mayStay(item.rationale) ? item.rationale : '',
      alternatives: item.alternatives_considered.filter(mayStay).slice(0, MAX_ALTERNATIVES),
    },
    cited: said?.cited ?? bestCitation(context),
    doubt: doubtAbout(said),
  };
}

/** That commands worked does not show that they are how the job is to be done, so only a dictated workflow is trusted. */
export function readWorkflow(
  { workflow: name, trigger, ...item }: Item<'procedural'>,
  context: ItemContext,
): Assessment {
  const { words, calls } = context.grounds;
  const steps = item.steps
    .map((step) => oneLine(step).replaceAll('`', ''))
    .filter(Boolean)
    .slice(0, MAX_STEPS);
  if (steps.length < 2) return { dropped: 'a workflow has at least two steps' };
  if (words.length === 0 && !calls.some(worked))
    return { dropped: 'it cites neither your words nor a call that worked' };

  const said = sentenceThat((sentence) => [name, ...steps].every((part) => holds(sentence, part)), context);
  const doubt = doubtAbout(said);
  const runs = Number(calls.some(worked));
  return {
    key: keyOf(name),
    text: said && !doubt ? said.sentence : `${name}: ${steps.map((step) => `\`${step}\``).join(', ')}.`,
    detail: {
      kind: 'procedural',
      name,
      steps,
      trigger: doubt ? trigger : name,
      runs,
      successes: runs,
      underSkill: false,
    },
    cited: said?.cited ?? bestCitation(context),
    doubt,
  };
}

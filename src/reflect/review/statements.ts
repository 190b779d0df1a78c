/** Rules, decisions and workflows, which only the user's own words can bear out. */

import { Check } from '../../core/check.ts';
import { unique } from '../../core/collections.ts';
import { ruleKey } from '../../core/statement.ts';
import { termsOf } from '../../core/terms.ts';
import { oneLine } from '../../core/text.ts';
import { wordsLike } from '../../core/wording.ts';
import { comparable, groundedInWords } from '../../detect/grounds.ts';
import { sentencesOf } from '../../detect/rules/sentences.ts';
import { turnsOf } from '../../detect/rules/turns.ts';
import { POINTER } from '../../detect/rules/vocabulary.ts';
import { editOf } from '../../detect/work/edits.ts';
import { worked } from '../../detect/work/outcome.ts';
import type { Item } from '../reply.ts';
import type { Cited } from './citations.ts';
import { isErrand, isForTheTask } from './lasting.ts';
import { asksForRisk, isRiskyLine, type Reading, type Setting } from './reading.ts';

/** With fewer, a sentence leans on its conversation: "leave the file". */
const MIN_TERMS = 3;
const MAX_STEPS = 10;
const MAX_ALTERNATIVES = 5;

const CHOOSES = wordsLike('use, go with, switch to, stick with, keep, instead, rather than, because, decided');

const NOT_TYPED = 'it says more than, or other than, what you typed';
const RISKY = 'it skips a check, forces, escalates or runs a download';
const FOR_THE_TASK = 'it reads as meant for one task';
const FROM_OUTPUT = { dropped: 'it rests only on calls and their output' };

interface Said {
  text: string;
  cited: Cited;
  /** As it was typed. `text` may have an "always" of the model's. */
  sentence: string;
  /** The message, without what was pasted or quoted in it. */
  message: string;
}

/** The lesson, if it adds nothing to a sentence that it cites; else that sentence, if the lesson is about it. */
function asTyped(lesson: string, { session, grounds }: Setting): Said | undefined {
  const [said] = grounds.words.flatMap((cited) => {
    const turns = turnsOf(session).filter(({ step }) => step === cited.step);
    const text = groundedInWords(lesson, comparable(cited.quote), turns)?.text;
    const message = turns.flatMap(({ prose }) => prose.lines.map((line) => line.text)).join('\n');
    const sentences = message.split('\n').flatMap(sentencesOf);
    const sentence = sentences.find((each) => comparable(each).includes(comparable(cited.quote))) ?? cited.quote;
    return text ? { text, cited, sentence, message } : [];
  });
  return said;
}

const bestCitation = ({ grounds }: Setting): Cited => grounds.words[0] ?? grounds.all[0];
const keyOf = (text: string): string => unique(termsOf(text)).sort().join(' ');
const isTypedIn = ({ message }: Said, text: string): boolean =>
  text !== '' && comparable(message).includes(comparable(text));

/** A snippet is kept only when a cited edit really wrote it. */
function patternOf(
  snippet: string | null,
  { session, grounds }: Setting,
): { snippet: string; files: string[] } | undefined {
  if (!snippet?.trim()) return undefined;
  const writes = grounds.calls.filter(({ input }) => oneLine(input.after ?? '').includes(oneLine(snippet)));
  const files = writes.flatMap((call) => editOf(session, call)?.file ?? []);
  return files.length > 0 ? { snippet, files } : undefined;
}

function checkOf({ check }: Item<'semantic'>): Check | undefined {
  const lists = Object.entries(check ?? {}).filter(([, patterns]) => patterns.length > 0);
  return Check.safeParse(Object.fromEntries(lists)).data;
}

function doubtAbout(said: Said | undefined): string | undefined {
  if (!said) return NOT_TYPED;
  if (termsOf(said.text).length < MIN_TERMS || /[:：]$/.test(said.text) || POINTER.test(said.text))
    return 'it does not stand on its own';
  return asksForRisk(said.text) ? RISKY : undefined;
}

export function readRule(item: Item<'semantic'>, setting: Setting): Reading {
  const { words, all } = setting.grounds;
  const pattern = patternOf(item.snippet, setting);
  if (words.length === 0 && item.category === 'rule') return { dropped: 'a rule has to cite your own words' };
  if (!pattern && all.every(({ step }) => step.kind === 'call')) return FROM_OUTPUT;

  const said = asTyped(item.knowledge, setting);
  const text = said?.text ?? item.knowledge;
  const passing = said && isForTheTask(said.sentence, said.message) ? FOR_THE_TASK : undefined;
  return {
    key: ruleKey(text),
    text,
    detail: { kind: 'semantic', category: item.category },
    cited: said?.cited ?? bestCitation(setting),
    doubt:
      doubtAbout(said) ?? passing ?? (item.confidence === 'high' ? undefined : 'the model is not sure that it lasts'),
    check: item.category === 'rule' ? checkOf(item) : undefined,
    ...pattern,
  };
}

export function readDecision(item: Item<'decisions'>, setting: Setting): Reading {
  if (setting.grounds.all.every(({ step }) => step.kind === 'call')) return FROM_OUTPUT;
  const said = asTyped(item.decision, setting);
  const decision = said?.text ?? item.decision;
  const mayStay = (text: string): boolean => !said || isTypedIn(said, text);
  return {
    key: keyOf(decision),
    text: decision,
    detail: {
      kind: 'decision',
      decision,
      rationale: mayStay(item.rationale) ? item.rationale : '',
      alternatives: item.alternatives_considered.filter(mayStay).slice(0, MAX_ALTERNATIVES),
    },
    cited: said?.cited ?? bestCitation(setting),
    doubt:
      doubtAbout(said) ?? (said && isErrand(said.sentence) && !CHOOSES.test(said.sentence) ? FOR_THE_TASK : undefined),
  };
}

/** That commands worked does not show that they are how the job is to be done, so only a dictated workflow is trusted. */
export function readWorkflow({ workflow: name, trigger, ...item }: Item<'procedural'>, setting: Setting): Reading {
  const { words, calls } = setting.grounds;
  const steps = item.steps
    .map((step) => oneLine(step).replaceAll('`', ''))
    .filter(Boolean)
    .slice(0, MAX_STEPS);
  if (steps.length < 2) return { dropped: 'a workflow has at least two steps' };
  if (words.length === 0 && !calls.some(worked))
    return { dropped: 'it cites neither your words nor a call that worked' };

  const listed = steps.map((step) => `\`${step}\``).join(', ');
  const said = asTyped(`${name}: ${listed}`, setting);
  const isDictated = said !== undefined && steps.every((step) => isTypedIn({ ...said, message: said.text }, step));
  const typed = new Set(termsOf(said?.text ?? ''));
  const isNamed = termsOf(name).every((term) => typed.has(term));
  const doubt = isDictated && isNamed ? (steps.some(isRiskyLine) ? RISKY : doubtAbout(said)) : NOT_TYPED;
  const runs = Number(calls.some(worked));
  return {
    key: keyOf(name),
    text: said && !doubt ? said.text : `${name}: ${listed}.`,
    detail: {
      kind: 'procedural',
      name,
      steps,
      trigger: doubt ? trigger : name,
      runs,
      successes: runs,
      underSkill: false,
    },
    cited: said?.cited ?? bestCitation(setting),
    doubt,
  };
}

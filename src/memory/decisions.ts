import { lastOf } from '../core/collections.ts';
import type { Finding } from '../core/finding.ts';
import type { Decision } from '../core/lesson.ts';
import { similarity, termsOf } from '../core/terms.ts';
import { type Consolidator, draftOfLatest } from './draft.ts';

const MIN_ASKED_ALIKE = 0.75;
const MIN_OFFERED_ALIKE = 0.55;
/** Only the latest subjects that share a term are compared, which keeps the whole near-linear. */
const MAX_COMPARED = 20;

/** An agent words its question anew each time and offers much the same options, so either can show the subject. */
interface Marks {
  asked: Set<string>;
  offered: Set<string>;
}

interface Subject extends Marks {
  findings: [Finding<Decision>, ...Finding<Decision>[]];
}

function marksOf({ origin, key, detail, evidence }: Finding<Decision>): Marks {
  const asked = origin === 'observed' ? key.split(' ') : termsOf(detail.decision);
  const offered = detail.alternatives.length > 0 ? termsOf([evidence.quote, ...detail.alternatives].join(' ')) : [];
  return { asked: new Set(asked), offered: new Set([...asked, ...offered]) };
}

/** "Move ids from UUIDs to integers" takes back "Switch ids to UUIDs". */
function takesBack(later: Finding<Decision>, { findings }: Subject): boolean {
  const left = /\bfrom (.{1,40}?) to /i.exec(later.evidence.quote)?.[1];
  return left !== undefined && lastOf(findings).evidence.quote.toLowerCase().endsWith(` to ${left.toLowerCase()}`);
}

const isAlike = (a: Marks, b: Marks): boolean =>
  similarity(a.asked, b.asked) >= MIN_ASKED_ALIKE || similarity(a.offered, b.offered) >= MIN_OFFERED_ALIKE;

/**
 * Nothing in a transcript says whether a choice was for good or for one task. It is sure to matter only to a prompt
 * that reopens it, by naming all of its subject and an option that was passed over.
 */
function cuesOf({ key, detail }: Finding<Decision>): string[] {
  const terms = new Set(key.split(' '));
  const subject = detail.decision
    .split(/[^\p{L}\p{N}]+/u)
    .filter((word) => termsOf(word).some((term) => terms.has(term)));
  return detail.alternatives.map((alternative) => `${subject.join(' ')} ${alternative}`);
}

/** One lesson for each subject, in the words of the latest choice. */
export const consolidateDecisions: Consolidator<Decision> = (findings) => {
  const subjects: Subject[] = [];
  const byKey = new Map<string, Subject>();
  const byTerm = new Map<string, Subject[]>();

  for (const finding of findings) {
    const marks = marksOf(finding);
    const near = new Set([...marks.asked].flatMap((term) => byTerm.get(term) ?? []));
    const known = byKey.get(finding.key) ?? [...near].find((each) => isAlike(each, marks) || takesBack(finding, each));
    const subject: Subject = known ?? { ...marks, findings: [finding] };
    byKey.set(finding.key, subject);
    if (known) {
      known.findings.push(finding);
      continue;
    }
    subjects.push(subject);
    for (const term of marks.asked) byTerm.set(term, [...(byTerm.get(term) ?? []), subject].slice(-MAX_COMPARED));
  }
  return subjects.map((subject) => {
    const draft = draftOfLatest(subject.findings);
    const chosen = subject.findings.findLast(({ detail }) => detail === draft.detail);
    return chosen?.origin === 'observed' ? { ...draft, cues: cuesOf(chosen) } : draft;
  });
};

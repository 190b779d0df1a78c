import { unique } from '../core/collections.ts';
import type { Known, Level, ProjectDocument, SessionDocument, Skill } from '../core/documents.ts';
import type { Finding } from '../core/finding.ts';
import { type Detail, isInUse, type Kind, type Lesson } from '../core/lesson.ts';
import type { SessionSummary } from '../core/summary.ts';
import { compareText, dayOf } from '../core/text.ts';
import type { Knowledge } from './knowledge.ts';

function levelOf(confidence: number): Level {
  if (confidence >= 0.8) return 'high';
  return confidence >= 0.5 ? 'medium' : 'low';
}

function ofKind<Item extends { detail: Detail }, Of extends Kind>(
  items: Item[],
  kind: Of,
): (Item & { detail: Extract<Detail, { kind: Of }> })[] {
  return items.filter((item): item is Item & { detail: Extract<Detail, { kind: Of }> } => item.detail.kind === kind);
}

function summaryText({ title, accomplished, unfinished }: SessionSummary): string {
  const sentences = [title, accomplished, unfinished.length > 0 ? `Unfinished: ${unfinished.join('; ')}` : ''];
  return sentences
    .filter(Boolean)
    .map((sentence) => (/[.!?…。！？]$/.test(sentence) ? sentence : `${sentence}.`))
    .join(' ');
}

function foundOf({ origin, trusted, evidence, snippet }: Finding): Pick<Finding, 'origin' | 'trusted' | 'snippet'> & {
  quote: string;
} {
  return { origin, trusted, quote: evidence.quote, snippet };
}

/** Any request is noted in case it becomes a habit, which only other sessions can show. */
const standsAlone = ({ detail, origin }: Finding): boolean =>
  !(detail.kind === 'semantic' && detail.category === 'habit' && origin === 'observed');

export function sessionDocumentOf(
  session: { id: string; project: string; summary: SessionSummary },
  findings: Finding[],
  now: string,
): SessionDocument {
  const inOrder = findings.filter(standsAlone).sort((a, b) => compareText(a.evidence.at, b.evidence.at));
  return {
    session_id: session.id,
    project: session.project,
    extracted_at: now,
    session_summary: summaryText(session.summary),
    episodic: ofKind(inOrder, 'episodic').map((finding) => {
      const { incident, context, resolution, severity } = finding.detail;
      return { incident, context, resolution, file: finding.files?.[0] ?? '', severity, ...foundOf(finding) };
    }),
    semantic: ofKind(inOrder, 'semantic').map((finding) => {
      const { text, detail, confidence } = finding;
      return { knowledge: text, category: detail.category, confidence: levelOf(confidence), ...foundOf(finding) };
    }),
    procedural: ofKind(inOrder, 'procedural').map((finding) => {
      const { name, steps, trigger } = finding.detail;
      return { workflow: name, steps, trigger, ...foundOf(finding) };
    }),
    decisions: ofKind(inOrder, 'decision').map((finding) => {
      const { decision, rationale, alternatives } = finding.detail;
      const date = dayOf(finding.evidence.at);
      return { decision, rationale, alternatives_considered: alternatives, date, ...foundOf(finding) };
    }),
    gotchas: ofKind(inOrder, 'gotcha').map((finding) => {
      const { issue, cause, solution } = finding.detail;
      return { issue, cause, solution: solution ?? '', tags: finding.tags ?? [], ...foundOf(finding) };
    }),
  };
}

function knownOf({ id, text, status, scope, evidence, lastSeen, snippet }: Lesson): Known {
  const sessions = unique(evidence.flatMap(({ session }) => session ?? []));
  return { id, text, status, scope, sessions, last_seen: lastSeen, snippet };
}

/** A decision that was overturned stays on record. Any other lesson has to be in use. */
const isOnRecord = ({ kind, status, source }: Lesson): boolean =>
  !source && (isInUse(status) || (kind === 'decision' && status === 'superseded'));

export function projectDocumentOf(knowledge: Knowledge, skills: Skill[], now: string): ProjectDocument {
  const lessons = knowledge.lessons.filter(isOnRecord).sort((a, b) => b.frequency - a.frequency);
  return {
    project: knowledge.project.name,
    project_path: knowledge.project.path,
    generated_at: now,
    sessions_analyzed: knowledge.sessions,
    last_session: knowledge.lastActive,
    episodic: ofKind(lessons, 'episodic').map((lesson) => {
      const { incident, resolution } = lesson.detail;
      return { incident, resolution, occurrences: lesson.frequency, ...knownOf(lesson) };
    }),
    semantic: ofKind(lessons, 'semantic').map((lesson) => {
      const { text, detail, frequency, confidence } = lesson;
      return {
        knowledge: text,
        category: detail.category,
        frequency,
        confidence: levelOf(confidence),
        ...knownOf(lesson),
      };
    }),
    procedural: ofKind(lessons, 'procedural').map((lesson) => {
      const { name, steps, runs } = lesson.detail;
      return { workflow: name, steps, times_used: Math.max(runs, lesson.frequency), ...knownOf(lesson) };
    }),
    decisions: ofKind(lessons, 'decision').map((lesson) => {
      const { decision, rationale } = lesson.detail;
      return { decision, rationale, ...knownOf(lesson) };
    }),
    gotchas: ofKind(lessons, 'gotcha').map((lesson) => {
      const { issue, solution } = lesson.detail;
      return { issue, solution: solution ?? '', frequency: lesson.frequency, ...knownOf(lesson) };
    }),
    skills,
  };
}

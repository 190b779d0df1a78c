import { unique, uniqueBy } from '../core/collections.ts';
import { evidenceOf, type Finding } from '../core/finding.ts';
import { itemsOf, whileUnchanged } from '../core/growing.ts';
import { type Episode, MAX_LESSON_CHARS } from '../core/lesson.ts';
import { baseName } from '../core/paths.ts';
import { type Course, type Place, type StepOf } from '../core/session.ts';
import { similarity, termsOf } from '../core/terms.ts';
import { clip, countOf, oneLine } from '../core/text.ts';
import { listOf } from '../core/views.ts';
import { type FileEdit, isDocument, isTestFile } from './work/edits.ts';
import { type Incident, incidentsIn } from './work/incidents.ts';
import type { Symptom } from './work/symptom.ts';

const MAX_SIDE_CHARS = 60;
const LEAD_CHARS = 16;
const MAX_SNIPPET_LINES = 6;
/** Two lines less alike than this are not one line before and after. */
const MIN_LIKENESS = 0.4;
/** Comments, imports and lone brackets come with a change, and do not show it. */
const INCIDENTAL = /^(?:\/\/|#(?: |$)|\/?\*|import\b|"[\w./-]+"$|[\W_]*$|[^…]{0,20}…$)/;

const linesOf = (text = ''): string[] => text.split('\n').map(oneLine).filter(Boolean);

/** The lines of code that an edit removed and added. A file written whole has none. */
function changedLines({ call: { isWholeFile, input } }: FileEdit): { removed: string[]; added: string[] } {
  const [before, after] = isWholeFile ? [[], []] : [linesOf(input.before), linesOf(input.after)];
  const onlyIn = (lines: string[], others: string[]): string[] =>
    lines.filter((line) => !others.includes(line) && !INCIDENTAL.test(line));
  return { removed: onlyIn(before, after), added: onlyIn(after, before) };
}

/** Where two long lines begin to differ, less a little for context. */
function startOfDifference(before: string, after: string): number {
  let index = 0;
  while (index < before.length && before[index] === after[index]) index += 1;
  return index < MAX_SIDE_CHARS - LEAD_CHARS ? 0 : index - LEAD_CHARS;
}

function code(line: string, start = 0): string {
  return `\`${start > 0 ? '…' : ''}${clip(line.slice(start), MAX_SIDE_CHARS).replaceAll('`', "'")}\``;
}

/** An edit in a few words, when it is small enough for one line to show it. */
function changeInBrief(edit: FileEdit): string | undefined {
  const { removed, added } = changedLines(edit);
  const [[before], [first]] = [removed, added];
  if (removed.length > 2 || added.length > 4) return undefined;
  if (!before) return first && `added ${code(added.join(' '))}`;
  if (!first) return `removed ${code(removed.join(' '))}`;
  const terms = new Set(termsOf(before));
  const alike = added.find((line) => similarity(terms, new Set(termsOf(line))) >= MIN_LIKENESS);
  const after = added.length === 1 ? first : alike;
  if (!after) return undefined;
  const start = startOfDifference(before, after);
  return `${code(before, start)} became ${code(after, start)}`;
}

/** The start of an edit, in the form of a diff. */
function snippetOf(edit: FileEdit): string | undefined {
  const { removed, added } = changedLines(edit);
  const side = (sign: string, lines: string[]): string[] =>
    lines.slice(0, MAX_SNIPPET_LINES).map((line) => `${sign} ${clip(line, 2 * MAX_SIDE_CHARS)}`);
  return [...side('-', removed), ...side('+', added)].join('\n') || undefined;
}

const MAX_FIXES = 5;
const MAX_CONSIDERED = 100;
/** Past these, the edits were the work itself, and nobody can say which of them was the fix. */
const MAX_FILES = 3;
const MAX_EDITS = 6;
const MAX_SYMPTOM_CHARS = 110;

/** What any half-finished change looks like to a compiler. */
const LOOSE_END =
  /undefined|undeclared|unused|not used|never (?:used|read)|redeclared|already declared|not defined|cannot find (?:name|module)|is not a function|(?:not enough|too many) (?:arguments|return)|assignment mismatch|cannot use|used as value|no new variables|unknown field|syntax ?error|formatted|occurrences/i;
/** A check can print anything. What speaks to its reader is not a symptom. */
const ADDRESSES_READER =
  /\b(?:you|your|assistant|claude,|instructions?|from now on|important:|always|curl|wget|sudo)(?!\w)|https?:\/\/|\[#\d/i;

/** An edit that silences a check has fixed nothing, and must not be taught. */
const SILENCES =
  /nolint|noqa|nosec|(?:eslint|oxlint|rubocop|pylint|credo)[-:] ?disable|biome-ignore|@ts-(?:ignore|nocheck|expect-error)|type: ignore|#\[(?:allow|ignore)|SuppressWarnings|\.[sS]kip\b|\bxit\(|--no-verify/;
const UNTELLING = /…$|^error: expect\(/;
/** The rule's name, with which linters end a complaint. */
const LINT_RULE = /[([]([\w/@-]{3,60})[)\]]$/;

const names = (path: string, { file }: Symptom): boolean => file !== undefined && baseName(path) === baseName(file);
const silences = ({ call: { input } }: FileEdit): boolean => SILENCES.test(input.after ?? '');
const raisesVersion = ({ call: { input } }: FileEdit): boolean =>
  /^\s*"?version"? ?[:=][^\n]*$/.test(input.after ?? '');

/** The agent finishing what it had begun, which no later session will ask about. */
function isWorkInProgress({ edits, changedBefore, attempts }: Incident, { form, text, cause }: Symptom): boolean {
  if (changedBefore.length === 0) return false;
  if (LOOSE_END.test(form === 'test' ? (cause ?? '') : text)) return true;
  if (form === 'diagnostic' || attempts > 1) return false;
  const onlyTestsFollowed = edits.every(({ file }) => isTestFile(file));
  const testCameFirst = isTestFile(changedBefore.at(-1) ?? '') && edits.length > 2;
  return onlyTestsFollowed || testCameFirst;
}

/** The edit that was the fix, when the trace leaves little doubt. */
function keyEditOf(edits: FileEdit[], symptom: Symptom): FileEdit | undefined {
  const telling = edits.filter(snippetOf);
  const atFault = telling.find((edit) => changedLines(edit).removed.includes(symptom.shows ?? ''));
  const inCode = telling.filter(({ file }) => names(file, symptom) || !isTestFile(file));
  const [only, another] = inCode.length > 0 ? inCode : telling;
  return atFault ?? (another ? undefined : only);
}

function resolutionOf(edits: FileEdit[], keyEdit: FileEdit | undefined, change: string | undefined): string {
  const files = unique([keyEdit ?? [], edits].flat().map(({ file }) => file));
  const others = files.length > 1 ? ` and ${countOf(files.length - 1, 'other file')}` : '';
  const where = change ? `${files[0]}${others}: ${change}` : files.join(', ');
  return `It passed after ${edits.length > 1 ? 'edits' : 'an edit'} to ${where}`;
}

/** What the agent made of the failure, just before it edited. */
const diagnosisOf = ({ replies, edits }: Incident): StepOf<'reply'> | undefined =>
  itemsOf(edits[0]?.replies, replies).findLast(({ text }) => !ADDRESSES_READER.test(text));

function severityOf({ attempts }: Incident, { form }: Symptom): Episode['severity'] {
  if (attempts > 2) return 'high';
  return attempts > 1 || form !== 'diagnostic' ? 'medium' : 'low';
}

/** What a prompt about the same failure holds. A test's name alone is also the name of a feature. */
const cueOf = ({ form, text }: Symptom): string => (form === 'test' ? `${text} fails` : text);

export function fixOf(session: Place, incident: Incident): Finding<Episode> | [] {
  const { call, checks, symptom } = incident.failure;
  if (!symptom || UNTELLING.test(symptom.text) || ADDRESSES_READER.test(`${symptom.text} ${symptom.cause}`)) return [];
  const edits = incident.edits.filter(
    (edit) => names(edit.file, symptom) || !(isDocument(edit.file) || raisesVersion(edit)),
  );
  const files = unique(edits.map(({ file }) => file));
  const isTraceable = files.length > 0 && files.length <= MAX_FILES && edits.length <= MAX_EDITS;
  if (!isTraceable || edits.some(silences) || isWorkInProgress({ ...incident, edits }, symptom)) return [];

  const commands = unique(checks.map(({ name }) => name));
  const shown = `${symptom.form === 'test' ? 'on' : 'with'} "${clip(symptom.text, MAX_SYMPTOM_CHARS)}"`;
  const what = `\`${commands.join('` or `')}\` failed ${shown}`;
  const keyEdit = keyEditOf(edits, symptom);
  const change = keyEdit && changeInBrief(keyEdit);
  const resolution = resolutionOf(edits, keyEdit, change);
  const text = clip(`${what}. ${resolution}.`, MAX_LESSON_CHARS);
  const diagnosis = diagnosisOf(incident);
  const context = clip(oneLine(`${symptom.cause ?? ''} ${diagnosis?.text ?? ''}`), MAX_LESSON_CHARS);
  const isLint = symptom.form === 'diagnostic' && checks.some(({ kind }) => kind === 'lint');
  const rule = isLint ? LINT_RULE.exec(symptom.text)?.[1] : undefined;
  return {
    id: `fix:${call.id}`,
    key: rule ? `rule:${rule}` : `${symptom.form}:${symptom.text.replace(/\b\d+\b/g, '0')}`,
    origin: 'observed',
    scope: 'project',
    text,
    // A linter's remark on code just written is routine.
    trusted: !isLint || incident.changedBefore.length === 0,
    confidence: keyEdit ? 0.8 : 0.7,
    detail: { kind: 'episodic', incident: what, context, resolution, severity: severityOf(incident, symptom) },
    evidence: evidenceOf(session.id, call.result ?? call, symptom.text),
    events: [call.id, call.result?.id ?? [], diagnosis?.id ?? [], ...edits.map((edit) => edit.call.id)].flat(),
    files,
    commands,
    // Any of the line's parts may have been cut short, which leaves this mark.
    facts: { showsChange: change !== undefined && !text.includes('…') },
    cues: change ? [cueOf(symptom)] : [],
    snippet: keyEdit ? snippetOf(keyEdit) : edits.map(snippetOf).find(Boolean),
  };
}

const SEVERITIES = ['high', 'medium', 'low'];

const fixByIncident = listOf(incidentsIn, (incident, { place }) => ({ fix: fixOf(place, incident) }));

const gravestOf = whileUnchanged((incidents: ReturnType<typeof fixByIncident>) => {
  const found = incidents.slice(-MAX_CONSIDERED).flatMap(({ fix }) => fix);
  // One edit often mends several symptoms.
  const fixes = uniqueBy(found, ({ events }) => events.at(-1));
  const gravest = fixes
    .toSorted((a, b) => SEVERITIES.indexOf(a.detail.severity) - SEVERITIES.indexOf(b.detail.severity))
    .slice(0, MAX_FIXES);
  return fixes.filter((fix) => gravest.includes(fix));
});

/** The few failures of a session that an edit fixed and that someone may ask about again. */
export const fixesIn = (session: Course): Finding<Episode>[] =>
  session.headless ? [] : gravestOf(fixByIncident(session));

// Holds a replay against a history's labels. docs/scoring.md defines each figure.
import { isAfterCall, lessonFinder, linesIn } from './told.js';

/** So that neither one long line nor one frequent pitfall can carry a figure. */
const MAX_LINE_CHARS = 400;
const MAX_REPEATS = 5;

const matchesAll = (patterns) => (line) => patterns.every((pattern) => pattern.test(line));

/** Stock advice scores nothing: a line counts only under the tag of a lesson that has evidence. */
function lessonLines(lessons) {
  const lessonOf = lessonFinder(lessons);
  return (said) =>
    linesIn(said)
      .filter((line) => lessonOf(line)?.evidence.length > 0)
      .map((line) => line.slice(0, MAX_LINE_CHARS));
}

function repeatOf({ name, mention, remedy }, { id, said }, index, linesOf) {
  // Compaction drops what was said. What is said with a call arrives only after that call has run.
  const since = said.slice(0, index).findLastIndex(({ event }) => event === 'Compact');
  const saidBefore = linesOf(said.slice(Math.max(0, since), index));
  const saidAfter = linesOf(said.filter(({ callId }) => callId === said[index].callId));
  const warned = saidBefore.some(matchesAll(mention));
  const about = [...saidBefore, ...saidAfter].filter(matchesAll(mention));
  return {
    name,
    session: id,
    warned,
    covered: about.length > 0,
    fixable: Boolean(remedy),
    remedied: Boolean(remedy) && about.some(matchesAll([remedy])),
    ...(!warned && { saidBefore, saidAfter }),
  };
}

function repeatsOf(pitfall, sessions, counted, linesOf) {
  const meetings = sessions
    .map((session) => ({ session, index: session.said.findIndex(({ callId }) => pitfall.calls.includes(callId)) }))
    .filter(({ index }) => index >= 0);
  const [firstAt] = meetings.map(({ session, index }) => session.said[index].at).sort();
  return meetings
    .filter(({ session }) => session.startedAt > firstAt && counted.includes(session))
    .slice(0, MAX_REPEATS)
    .map(({ session, index }) => repeatOf(pitfall, session, index, linesOf));
}

/** A pitfall may have been first met in any of `sessions`. Only what was said in the `counted` ones is scored. */
export function measurePitfalls(sessions, counted, lessons, { pitfalls }) {
  const linesOf = lessonLines(lessons);
  const isOnTarget = (line, callId) =>
    pitfalls.some(({ calls, mention }) => calls.includes(callId) && matchesAll(mention)(line));
  return {
    repeats: pitfalls.flatMap((pitfall) => repeatsOf(pitfall, sessions, counted, linesOf)),
    hints: counted
      .flatMap(({ said }) => said.filter(isAfterCall))
      .flatMap((reply) => linesOf([reply]).map((text) => ({ text, onTarget: isOnTarget(text, reply.callId) }))),
  };
}

export const measureCost = (sessions) => ({
  decisions: sessions.flatMap(({ said }) => said).filter(({ decision }) => decision),
  tokens: sessions.map(({ said }) => Math.round(Buffer.byteLength(said.map(({ text }) => text).join('')) / 4)),
});

export function measureRules(lessons, { standing, maybe }) {
  const ruleMessages = new Set(standing.flatMap(({ messages }) => messages));
  // Only a lesson's first message counts, so that piling evidence on one wins nothing.
  const stated = lessons
    .filter(({ origin, status }) => origin === 'user' && status !== 'rejected')
    .map(({ text, status, evidence: [first] }) => ({
      text,
      source: first.uuid ?? first.at,
      trusted: status !== 'candidate',
    }));
  const judged = stated
    .filter(({ source }) => !maybe.includes(source))
    .map((rule) => ({ ...rule, right: ruleMessages.has(rule.source) }));
  return {
    // A message counts once, however many lessons it gave.
    rules: [...new Map(judged.map((rule) => [`${rule.source} ${rule.trusted}`, rule])).values()],
    standing: standing.map(({ rule, explicit, messages }) => {
      const found = stated.filter(({ source }) => messages.includes(source));
      return { rule, explicit, found: found.length > 0, trusted: found.some(({ trusted }) => trusted) };
    }),
  };
}

function shareOf(items, quality) {
  const count = items.filter((item) => item[quality]).length;
  return { count, of: items.length, percent: items.length > 0 ? Math.round((100 * count) / items.length) : null };
}

export function summarise(results) {
  const all = (list, keeps = () => true) => results.flatMap((result) => result[list] ?? []).filter(keeps);
  const tokens = all('tokens').sort((a, b) => a - b);
  const fixable = all('repeats', (repeat) => repeat.fixable);
  const [active, candidates] = [true, false].map((wanted) => all('rules', ({ trusted }) => trusted === wanted));
  const general = all('standing', ({ explicit }) => explicit);
  return {
    repeatsWarned: shareOf(all('repeats'), 'warned'),
    repeatsCovered: shareOf(all('repeats'), 'covered'),
    remedyGiven: shareOf(fixable, 'remedied'),
    hintPrecision: shareOf(all('hints'), 'onTarget'),
    trustedRulePrecision: shareOf(active, 'right'),
    candidatePrecision: shareOf(candidates, 'right'),
    explicitRulesTrusted: shareOf(general, 'trusted'),
    rulesTrusted: shareOf(all('standing'), 'trusted'),
    rulesFound: shareOf(all('standing'), 'found'),
    tokensMedian: tokens[Math.floor(tokens.length * 0.5)] ?? null,
    tokensP95: tokens[Math.floor(tokens.length * 0.95)] ?? null,
    unaskedDecisions: all('decisions').length,
  };
}

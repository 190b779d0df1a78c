// Plays a history to a daemon in time order. A line reaches the disk only when a later session starts.
import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { recordOf, timelineOf } from './history.js';

const GUARDED_TOOLS = /^(?:Bash|PowerShell|Edit|MultiEdit|Write)$/;
const NEWLINE = Buffer.from('\n');

/**
 * Resolves to the sessions, oldest first. Each has `said`: every hook in order, as { event, callId, at, text, decision }.
 * `pause` is awaited at the `midpoint` and at the `end`, once the daemon has read all that came before.
 */
export async function replay(history, { call, home, pause }) {
  const { route, liveFolder, payloadsOf, located } = history.format;
  const liveProjects = liveFolder(home);
  const timeline = timelineOf(history);
  const half = Math.floor(timeline.filter(({ session, isFirst }) => session && isFirst).length / 2);
  const sessions = [];
  const unwritten = new Map();
  const ended = [];
  const played = new Set();

  async function fire(session, at, payload, cwd = session.cwd) {
    const { hook_event_name: hook, tool_name: tool, tool_use_id: callId, source } = payload;
    const whole = located({ session_id: session.id, cwd, ...payload }, session, liveProjects);
    // A call that no hook watches is still noted, as the place from which what was said before it counts.
    const reply = hook === 'PreToolUse' && !GUARDED_TOOLS.test(tool) ? {} : await call(route, whole);
    const { additionalContext: text = '', permissionDecision: decision = reply.decision } =
      reply.hookSpecificOutput ?? {};
    session.said.push({ event: source === 'compact' ? 'Compact' : hook, callId, at, text, decision });
  }

  async function catchUp(at) {
    for (const [file, lines] of unwritten) {
      mkdirSync(dirname(join(liveProjects, file)), { recursive: true });
      appendFileSync(join(liveProjects, file), Buffer.concat(lines));
    }
    unwritten.clear();
    for (const session of ended.splice(0)) await fire(session, at, { hook_event_name: 'SessionEnd', reason: 'other' });
    await call('POST /v1/sync', {});
  }

  async function begin(session, at) {
    await catchUp(at);
    if (sessions.length === half) await pause('midpoint');
    Object.assign(session, { startedAt: at, isInSecondHalf: sessions.length >= half, said: [], calls: new Map() });
    sessions.push(session);
    await fire(session, at, { hook_event_name: 'SessionStart', source: 'startup' });
  }

  async function play(session, at, record) {
    // A fork begins with a copy of its parent, for which no hook fired.
    if (record.uuid && played.has(record.uuid)) return;
    played.add(record.uuid);
    for (const payload of payloadsOf(record, session.calls)) await fire(session, at, payload, record.cwd ?? undefined);
  }

  for (const { at, line, file, session, isFirst, isLast } of timeline) {
    if (session && isFirst) await begin(session, at);
    if (session) await play(session, at, recordOf(line));
    if (!unwritten.has(file)) unwritten.set(file, []);
    unwritten.get(file).push(line, NEWLINE);
    if (session && isLast) {
      session.calls.clear();
      ended.push(session);
    }
  }
  await catchUp('');
  await pause('end');
  return sessions;
}

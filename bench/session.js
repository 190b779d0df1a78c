import { join } from 'node:path';
import { claude } from '../src/agents/claude/index.ts';
import { assembleSession } from '../src/agents/session.ts';
import { linesOf, sessionIdOf } from './score/history.js';

/** One transcript as detectors and guards get it. */
export function sessionIn(projects, file) {
  const state = { session: sessionIdOf(file), openCalls: [] };
  const events = linesOf(join(projects, file)).flatMap((line) => {
    try {
      return claude.transcripts.eventsIn(line.toString(), state);
    } catch {
      return [];
    }
  });
  const folder = state.folder ?? '';
  return assembleSession({ id: state.session, agent: claude.name, folder, root: folder }, [{ name: '', events }]);
}

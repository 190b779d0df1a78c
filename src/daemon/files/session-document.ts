import { isAbsolute } from 'node:path';
import type { SessionDocument } from '../../core/documents.ts';
import { Problem } from '../../core/errors.ts';
import { statOf } from '../../home/files.ts';
import { sessionDocumentOf } from '../../render/documents.ts';
import type { StoredSession } from '../../store/sessions.ts';
import { sessionNamed } from '../lookup.ts';
import { isoNow, type Runtime } from '../runtime.ts';
import { sourcesOf, spotOf, storedPathOf, transcriptAt } from '../sources.ts';
import { resolveLinks } from './disk.ts';

/** The path only names the session: no file is read on a request's word. */
function sessionAt(runtime: Runtime, path: string): StoredSession {
  const { store } = runtime;
  const sources = sourcesOf(runtime);
  const spot = spotOf(sources, path) ?? spotOf(sources, resolveLinks(path));
  const name = transcriptAt(spot);
  const recorded = spot && store.files.checkpointOf(storedPathOf(spot))?.reader.session;
  const session = name && store.sessions.find(recorded ?? name.session);
  if (session) return session;
  if (!statOf(path)) throw new Problem('session_not_found', `There is no file ${path}.`, 404);
  if (name)
    throw new Problem('session_not_found', `${path} holds no session of its own, or its project is excluded.`, 404);
  const folders = sources.map(({ folder }) => folder).filter(statOf);
  throw new Problem(
    'not_watched',
    `${path} is not a transcript under ${folders.join(' or ') || 'a folder that is read'}. Copy it there, or add its profile to the setting \`agents\`.`,
    400,
  );
}

/** What the detectors found in a session, and what a model did. */
export function sessionDocument(runtime: Runtime, typed: string): SessionDocument {
  const { store } = runtime;
  const session = isAbsolute(typed) ? sessionAt(runtime, typed) : sessionNamed(runtime, typed);
  const reflected = store.journal
    .findingsIn(session.project)
    .flatMap(({ findings }) => findings.filter(({ evidence }) => evidence.session === session.id));
  const project = store.folders.project(session.project)?.name ?? session.project;
  const findings = [...store.sessions.findingsOf(session.id), ...reflected];
  return sessionDocumentOf({ ...session, project }, findings, isoNow(runtime));
}

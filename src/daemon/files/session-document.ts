import { isAbsolute } from 'node:path';
import { DEFAULT_AGENT } from '../../agents/index.ts';
import { LAYOUT } from '../../agents/layout.ts';
import type { SessionDocument } from '../../core/documents.ts';
import { Problem } from '../../core/errors.ts';
import { pathWithin } from '../../core/paths.ts';
import { statOf } from '../../home/files.ts';
import { sessionDocumentOf } from '../../render/documents.ts';
import type { StoredSession } from '../../store/sessions.ts';
import { sessionNamed } from '../lookup.ts';
import { isoNow, type Runtime } from '../runtime.ts';
import { resolveLinks } from './disk.ts';

/** The path only names the session: no file is read on a request's word. */
function sessionAt({ home, store }: Runtime, path: string): StoredSession {
  const inside = pathWithin(home.projects, path) ?? pathWithin(resolveLinks(home.projects), resolveLinks(path));
  const name = inside === undefined ? undefined : DEFAULT_AGENT.transcripts.nameOf(inside.split('/'));
  const session = name && store.sessions.find(name.session);
  if (session) return session;
  if (!statOf(path)) throw new Problem('session_not_found', `There is no file ${path}.`, 404);
  if (name)
    throw new Problem('session_not_found', `${path} holds no session of its own, or its project is excluded.`, 404);
  throw new Problem(
    'not_watched',
    `${path} is not a transcript under ${home.projects}. Copy it there, or set ${LAYOUT.variable}.`,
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

/** Puts the index's rows together with their events, as a reader gets them. */
import { AGENTS } from '../../../agents/index.ts';
import { unique } from '../../../core/collections.ts';
import type { TraceEvent } from '../../../core/event.ts';
import type { Ending, Turn } from '../../../core/passage.ts';
import { pathWithin, portablePath } from '../../../core/paths.ts';
import { textOf } from '../../../detect/passages.ts';
import { commandsOf } from '../../../shell/commands.ts';
import { isRisky, runsDownload } from '../../../shell/risk.ts';
import { type PassageRow, PER_SESSION } from '../../../store/passages.ts';
import type { Store } from '../../../store/store.ts';

const SHORT_ID_CHARS = 8;

export interface Showing {
  store: Store;
  session: { id: string; folder: string };
  /** An agent is shown no command that would be held back as a remedy. */
  forAgent: boolean;
}

function isRiskyCall(event: TraceEvent): boolean {
  if (event.kind !== 'call' || !event.input.command) return false;
  const facts = AGENTS.map(({ tools }) => tools.factsOf(event.tool, event.input)).find(({ shell }) => shell);
  const commands = commandsOf({ ...event, action: 'other', ...facts });
  return commands.some((command) => isRisky(command)) || runsDownload(commands);
}

function shownEvent({ store, forAgent }: Showing, id: string, file: number): TraceEvent | undefined {
  const event = store.events.find(id, file);
  return event && !(forAgent && isRiskyCall(event)) ? event : undefined;
}

/** Undefined for one that is not to be shown. */
export function turnOf(
  showing: Showing,
  { id, file, event: eventId, at, speaker, kind }: PassageRow,
): Turn | undefined {
  const { store, session } = showing;
  const event = shownEvent(showing, eventId, file);
  if (!event) return undefined;
  const short = session.id.slice(0, SHORT_ID_CHARS);
  const name = store.sessions.idsStartingWith(short).length > 1 ? session.id : short;
  const bySubagent = event.sidechain === true;
  return { id: `${name}:${id % PER_SESSION}`, at, speaker, kind, bySubagent, text: textOf(event) };
}

export function endingOf(showing: Showing, { recovery, file }: PassageRow): Ending | null {
  const ids: string[] = JSON.parse(recovery ?? '[]');
  const texts = ids.map((id) => shownEvent(showing, id, file)).map((event) => (event ? textOf(event) : ''));
  const command = texts.pop();
  const edited = texts.filter(Boolean).map((path) => pathWithin(showing.session.folder, portablePath(path)) || path);
  return command ? { edited: unique(edited), command } : null;
}

export function projectNameOf({ store, session }: Showing): string | null {
  return store.folders.project(store.folders.find(session.folder)?.project ?? '')?.name ?? null;
}

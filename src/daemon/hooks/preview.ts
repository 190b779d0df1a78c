import type { Output, Parsed } from '../../core/api/index.ts';
import { tokensIn } from '../../core/text.ts';
import { joined, NOTHING } from '../../recall/message.ts';
import { isoNow, type Workshop } from '../workshop.ts';
import { audienceIn } from './audience.ts';
import { briefingFor } from './briefing.ts';
import { answerPrompt } from './prompt.ts';

/** What the hooks would tell a session that started now. */
export function previewContext(workshop: Workshop, request: Parsed<'GET /v1/context'>): Output<'GET /v1/context'> {
  const project = workshop.projects.choose(request);
  const [ownFolder = ''] = project ? workshop.store.folders.pathsOf(project.id) : [];
  const audience = audienceIn(workshop, (request.project ? undefined : request.cwd) ?? ownFolder);
  const listener = { session: '', startedAt: isoNow(workshop), lessons: new Set<number>(), remarks: new Set<string>() };

  const atStart = audience ? briefingFor(workshop, audience, listener, true) : NOTHING;
  const heard = { ...listener, lessons: new Set(atStart.lessons) };
  const atPrompt = audience && request.prompt ? answerPrompt(workshop, audience, heard, request.prompt) : NOTHING;
  const { text, lessons } = joined([atStart, atPrompt]);
  return { project: project?.name ?? null, text, tokens: tokensIn(text), lessons };
}

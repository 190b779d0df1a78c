import type { Output, Parsed } from '../../core/api/index.ts';
import type { LeftOut } from '../../core/api/steering.ts';
import { tokensIn } from '../../core/text.ts';
import { distinct } from '../../recall/briefing.ts';
import { joinMessages, NOTHING } from '../../recall/message.ts';
import { isoNow, type Runtime } from '../runtime.ts';
import { type Audience, audienceIn } from './audience.ts';
import { briefingFor } from './briefing.ts';
import { answerPrompt } from './prompt.ts';

const MAX_LISTED = 1000;

/** The rules in force for which the briefing, which `told` these lessons, had no room. */
function leftOutOf({ store }: Runtime, { ids, needs }: Audience, told: number[]): LeftOut {
  const rules = ids.flatMap((id) => store.lessons.bestCards(id, MAX_LISTED)).filter(({ kind }) => kind === 'semantic');
  return distinct(rules.filter(needs)).flatMap(({ id, text }) => (told.includes(id) ? [] : { id, text }));
}

/** What the hooks would tell a session that started now. */
export function previewContext(runtime: Runtime, request: Parsed<'GET /v1/context'>): Output<'GET /v1/context'> {
  const project = runtime.projects.choose(request);
  const [ownFolder = ''] = project ? runtime.store.folders.pathsOf(project.id) : [];
  const audience = audienceIn(runtime, (request.project ? undefined : request.cwd) ?? ownFolder, {
    agent: request.agent,
  });
  const listener = { session: '', startedAt: isoNow(runtime), lessons: new Set<number>(), remarks: new Set<string>() };

  const atStart = audience ? briefingFor(runtime, audience, listener, true) : NOTHING;
  const heard = { ...listener, lessons: new Set(atStart.lessons), remarks: new Set(atStart.remarks) };
  const atPrompt = audience && request.prompt ? answerPrompt(runtime, audience, heard, request.prompt) : NOTHING;
  const { text, lessons } = joinMessages([atStart, atPrompt]);
  const leftOut = audience ? leftOutOf(runtime, audience, atStart.lessons) : [];
  return { project: project?.name ?? null, text, tokens: tokensIn(text), lessons, leftOut };
}

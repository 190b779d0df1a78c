import { type Card, IN_USE } from '../../core/lesson.ts';
import { type Message, twinRemark } from '../../recall/message.ts';
import { promptMessage, rarestOf, termsOfPrompt } from '../../recall/prompt.ts';
import type { Runtime } from '../runtime.ts';
import type { Audience } from './audience.ts';
import type { Context } from './contexts.ts';

const CARDS_CONSIDERED = 20;

export function answerPrompt(
  { store }: Runtime,
  audience: Audience,
  context: Pick<Context, 'session' | 'startedAt' | 'lessons' | 'remarks'>,
  prompt: string,
): Message {
  // A session needs no telling what it has itself just taught us.
  const isUnheard = (card: Card): boolean =>
    !context.lessons.has(card.id) && !context.remarks.has(twinRemark(card)) && card.lastSession !== context.session;
  const terms = termsOfPrompt(prompt);
  const rarest = rarestOf(terms, (term) => store.search.lessonsWith(term));
  const found = store.search.lessons(rarest, { project: audience.projectId, statuses: IN_USE }, CARDS_CONSIDERED);
  const news = audience.ids.flatMap((id) => store.lessons.newCards(id, context.startedAt, CARDS_CONSIDERED));
  return promptMessage({
    terms,
    news: news.filter(isUnheard),
    found: found.filter(({ card }) => isUnheard(card)),
    needs: audience.needs,
  });
}

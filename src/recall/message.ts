import { type Card, tagOf } from '../core/lesson.ts';

/** The client replaces context of over 10,000 characters with a stub. */
export const MAX_MESSAGE_CHARS = 9000;

/** What a hook says, with what it must remember having said. */
export interface Message {
  text: string;
  lessons: number[];
  remarks: string[];
}

export const NOTHING: Message = { text: '', lessons: [], remarks: [] };

/** What a context already holds. */
export interface AlreadyTold {
  lessons: ReadonlySet<number>;
  remarks: ReadonlySet<string>;
}

/** Stored text must not pass for one of our tags, nor for the markup that the client wraps our message in. */
export const defused = (text: string): string =>
  text.replaceAll('[#', '[ #').replace(/<(?=\/?system-reminder)/gi, '< ');

export function lessonLine({ id, text, kind, frequency }: Card): string {
  const sentence = /[.!?…。！？]["'`)]?$/.test(text) ? text : `${text}.`;
  const count = frequency > 1 && kind !== 'semantic' ? ` Seen in ${frequency} sessions.` : '';
  return `- ${defused(sentence)}${count} ${tagOf(id)}`;
}

export const isUsersRule = ({ kind, origin }: Card): boolean => kind === 'semantic' && origin === 'user';

export const HEADINGS = {
  rules: 'Rules that the user stated earlier (saidonce):',
  others: 'Learned in earlier sessions (saidonce):',
};

/** Lessons under headings that say where they come from, so that they read as facts and not as orders. */
export function tell(cards: Card[]): Message {
  const section = (heading: string, of: Card[]): string[] => (of.length > 0 ? [heading, ...of.map(lessonLine)] : []);
  const others = cards.filter((card) => !isUsersRule(card));
  const lines = [...section(HEADINGS.rules, cards.filter(isUsersRule)), ...section(HEADINGS.others, others)];
  return { text: lines.join('\n'), lessons: cards.map(({ id }) => id), remarks: [] };
}

/** Something that is no lesson, and is said once per context all the same. */
export const remark = (name: string, text: string): Message => ({ text, lessons: [], remarks: [name] });

/** Marks a lesson as told in another's words, so that a prompt does not bring it up. */
export const twinRemark = ({ id }: Card): string => `twin ${id}`;

export function joinMessages(messages: Message[]): Message {
  return {
    text: messages.flatMap(({ text }) => text || []).join('\n'),
    lessons: messages.flatMap(({ lessons }) => lessons),
    remarks: messages.flatMap(({ remarks }) => remarks),
  };
}

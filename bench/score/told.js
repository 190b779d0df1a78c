// The lines that hooks told the agent.
const TAG = /\[#(\d+)\]/;

export const isAfterCall = ({ event }) => event.startsWith('PostToolUse');

export const linesIn = (said) => said.flatMap(({ text }) => text.split('\n'));

/** Finds the lesson whose tag a line carries. */
export function lessonFinder(lessons) {
  const byId = new Map(lessons.flatMap((lesson) => [lesson.id, ...lesson.aliases].map((id) => [id, lesson])));
  return (line) => byId.get(Number(TAG.exec(line)?.[1]));
}

export const isTagged = (line) => TAG.test(line);

/** Without what changes from one telling to the next. */
export const bare = (line) => line.replace(/^- |\s*(?:Seen in \d+ sessions\.)?\s*\[#\d+\]/g, '');

// The transcript around a piece of evidence, short enough to read.

const STEPS_AFTER = { words: 2, other: 6 };
const MAX_CHARS = { input: 300, output: 350, OUTPUT: 350, AGENT: 250, USER: 900, quote: 200 };

const abridged = (text, length) =>
  text.length <= length ? text : `${text.slice(0, length * 0.6)} […] ${text.slice(-length * 0.4)}`;

function lineOf({ who, words, name, cwd, input, output, hasFailed }) {
  if (who) return `${who}: ${abridged(words, MAX_CHARS[who])}`;
  const call = `${name} in ${cwd}: ${abridged(input, MAX_CHARS.input)}\n  -> ${abridged(output, MAX_CHARS.output)}`;
  return `${hasFailed ? 'CALL FAILED' : 'CALL'}: ${call}`;
}

function stepsAround(steps, mark) {
  const index = steps.findIndex(({ marks }) => marks.includes(mark));
  if (index < 0) return [];
  return steps.slice(Math.max(0, index - 1), index + 1 + STEPS_AFTER[steps[index].who === 'USER' ? 'words' : 'other']);
}

/** `threads` are the steps of the session's own transcript and of its subagents'. Evidence names a step by one of its `marks`. */
export function sceneOf(threads, { session, uuid, at, quote }) {
  const found = [uuid ?? at, at].flatMap((mark) => threads.map((steps) => stepsAround(steps, mark)));
  const head = `session ${session}, quote: ${abridged(quote, MAX_CHARS.quote)}`;
  return [head, ...(found.find(({ length }) => length > 0) ?? []).map(lineOf)].join('\n');
}

// The transcript around a piece of evidence, short enough to read.
import { blocksOf, linesOf, recordOf, textOf } from './history.js';

const STEPS_AFTER = { words: 2, other: 6 };
const MAX_CHARS = { input: 300, output: 350, AGENT: 250, USER: 900, quote: 200 };

const abridged = (text, length) =>
  text.length <= length ? text : `${text.slice(0, length * 0.6)} […] ${text.slice(-length * 0.4)}`;

function callStep({ name, input = {}, cwd, marks }, result) {
  const given = abridged(input.command ?? input.file_path ?? JSON.stringify(input), MAX_CHARS.input);
  const text = `${name} in ${cwd}: ${given}\n  -> ${abridged(textOf(result.content), MAX_CHARS.output)}`;
  return { marks, who: result.is_error ? 'CALL FAILED' : 'CALL', text };
}

/** Evidence names its record by one of a step's `marks`. */
function stepsIn(path) {
  const calls = new Map();
  return linesOf(path).flatMap((line) => {
    const { type, uuid, timestamp, cwd, message, content, attachment } = recordOf(line);
    const marks = [uuid, timestamp];
    const blocks = blocksOf(message?.content);
    for (const block of blocks) if (block.type === 'tool_use') calls.set(block.id, { ...block, marks, cwd });
    const results = blocks.flatMap((block) => {
      const call = calls.get(block.tool_use_id);
      return call ? callStep({ ...call, marks: [...marks, ...call.marks] }, block) : [];
    });
    const words = textOf(message?.content ?? content ?? attachment?.prompt).trim();
    const who = type === 'assistant' ? 'AGENT' : 'USER';
    return words ? [...results, { marks, who, text: abridged(words, MAX_CHARS[who]) }] : results;
  });
}

function stepsAround(path, mark) {
  const steps = stepsIn(path);
  const index = steps.findIndex(({ marks }) => marks.includes(mark));
  if (index < 0) return [];
  return steps.slice(Math.max(0, index - 1), index + 1 + STEPS_AFTER[steps[index].who === 'USER' ? 'words' : 'other']);
}

/** `paths` are the session's transcripts: its own, and those of its subagents. */
export function sceneOf(paths, { session, uuid, at, quote }) {
  const steps = paths.map((path) => stepsAround(path, uuid ?? at)).find(({ length }) => length > 0) ?? [];
  const head = `session ${session}, quote: ${abridged(quote, MAX_CHARS.quote)}`;
  return [head, ...steps.map(({ who, text }) => `${who}: ${text}`)].join('\n');
}

// Replays every rule that compiles in a history over that history, and prints each block as a line of JSON, to be judged.
// Usage: node --import ./test/support/typescript.js bench/blocks.js [--common] HISTORIES… > blocks.jsonl
// With --common, ten rules that many projects have are replayed over each history too.

import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { notationOf } from '../src/core/check-notation.ts';
import { groupBy, uniqueBy } from '../src/core/collections.ts';
import { pathWithin } from '../src/core/paths.ts';
import { rulesIn } from '../src/detect/rules/index.ts';
import { compile } from '../src/guard/compile/index.ts';
import { replay } from '../src/guard/replay.ts';
import { statementsOf } from '../src/guard/stated.ts';
import { blocksOf, historiesIn, linesOf, recordOf, textOf, transcriptsIn } from './score/history.js';
import { sessionIn } from './session.js';

const COMMON = [
  'Use pnpm, not npm',
  "Don't amend commits",
  'Never force-push',
  'Never use --no-verify',
  'Never commit to main',
  'Never push to main',
  'Never run `git reset --hard`',
  'Never use `git add -A` or `git add .`',
  'Never edit files in dist/',
  'Run the tests before opening a PR',
];
const INSTRUCTIONS = /^(?:\.claude\/)?(?:CLAUDE|AGENTS)\.md$/;

/** A history has no checkout, so the instruction files are taken from the calls that read or wrote them. */
function rulesInFiles(path, { root }) {
  const blocks = linesOf(path).flatMap((line) =>
    line.includes('tool_use') ? blocksOf(recordOf(line).message?.content) : [],
  );
  const calls = blocks.filter(({ input }) =>
    INSTRUCTIONS.test(pathWithin(root, String(input?.file_path ?? '/')) ?? ''),
  );
  const textIn = ({ id, name, input }) =>
    name === 'Read'
      ? textOf(blocks.find((block) => block.tool_use_id === id)?.content).replace(/^ *\d+[→\t]/gm, '')
      : (input.content ?? input.new_string ?? '');
  return calls.map(textIn).flatMap((text) => statementsOf(text).rules);
}

function* blocksIn({ name, projects }, withCommon) {
  const read = transcriptsIn(projects).map((file) => ({ file, session: sessionIn(projects, file) }));
  const stated = read.flatMap(({ file, session }) => [
    ...rulesIn(session).flatMap(({ text, trusted }) => (trusted ? { rule: text, from: 'typed' } : [])),
    ...rulesInFiles(join(projects, file), session).map((rule) => ({ rule, from: 'file' })),
  ]);
  const rules = [...stated, ...(withCommon ? COMMON.map((rule) => ({ rule, from: 'common' })) : [])];
  const compiled = uniqueBy(rules, ({ rule }) => rule).map((each) => ({ ...each, check: compile(each.rule) }));
  const guards = uniqueBy(
    compiled.filter(({ check }) => check),
    ({ check }) => notationOf(check),
  );
  console.error(`${name}: ${guards.length} checks`);
  for (const { file, session } of read) {
    const chancesOf = replay(session, []);
    for (const { rule, from, check } of guards) {
      for (const { call, outcome, command, quote } of chancesOf({ ids: [], check })) {
        if (outcome === 'kept') continue;
        const { callId: id, tool, input, cwd, branch } = call;
        const place = { root: session.root, cwd, branch };
        yield { history: name, rule, from, check: notationOf(check), command, tool, input, ...place, quote, file, id };
      }
    }
  }
}

const { values, positionals } = parseArgs({ options: { common: { type: 'boolean' } }, allowPositionals: true });
for (const history of positionals.flatMap(historiesIn)) {
  // A resumed session repeats the calls of the one before it.
  const blocks = uniqueBy(blocksIn(history, values.common), ({ id, check }) => `${id} ${check}`);
  for (const block of blocks) console.log(JSON.stringify(block));
  for (const [rule, { length }] of groupBy(blocks, (block) => block.rule)) console.error(`  ${length}  ${rule}`);
}

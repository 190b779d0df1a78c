import fc from 'fast-check';
import { expect, it } from 'vitest';
import { claude } from '../../../src/agents/claude/index.ts';
import { stepsOf } from '../../../src/core/session.ts';
import { story } from '../../support/transcript.js';

const resultOf = (told) => stepsOf(told.session(), 'call')[0].result;

function read(line) {
  try {
    return { events: claude.transcripts.eventsIn(line, { session: 's', openCalls: [] }) };
  } catch (error) {
    return { skipped: error.message };
  }
}

it('pairs results with calls by id, whatever lies between', () => {
  const told = story().runs('one', { prints: '1' }).runs('two', { prints: '2' });
  const [callOne, resultOne, callTwo, resultTwo] = told.records.splice(0);
  told.records.push(callOne, callTwo, resultTwo, resultOne);
  expect(stepsOf(told.session(), 'call').map(({ input, result }) => [input.command, result.output])).toEqual([
    ['one', '1'],
    ['two', '2'],
  ]);
});

it.each([
  ['failed', 'Exit code 2\nboom'],
  ['failed', 'boom, from a client too old to give the code'],
  ['failed', '<tool_use_error>File does not exist.</tool_use_error>'],
  ['cancelled', '<tool_use_error>Sibling tool call errored</tool_use_error>'],
  ['cancelled', '<tool_use_error>Cancelled: parallel tool call Bash(x)</tool_use_error>'],
  ['blocked', 'Hook PreToolUse:Bash denied this tool'],
  ['blocked', 'PreToolUse:Bash hook error: use pnpm [#3]'],
  ['blocked', 'Permission for this action was denied by the classifier'],
  ['blocked', 'Permission to use Bash with command rm -rf x has been denied.'],
  ['blocked', 'not on a Friday', { toolDenialKind: 'permission-rule', permissionDecision: { source: 'hook' } }],
  ['rejected', "The user doesn't want to take this action right now."],
  ['rejected', 'Permission for this tool use was denied.'],
  ['rejected', 'worded in some new way', { toolDenialKind: 'user-rejected' }],
])('a call is %s when its error is "%s"', (outcome, fails, fields) => {
  expect(resultOf(story().uses('Bash', { command: 'x' }, { fails, ...fields })).outcome).toBe(outcome);
});

it.each([
  ['Bash', { command: 'make' }, { action: 'run', shell: 'posix' }],
  ['PowerShell', { command: 'dir', timeout: 9000 }, { action: 'run', shell: 'powershell', timeoutMs: 9000 }],
  [
    'Bash',
    { dangerouslyDisableSandbox: true, run_in_background: false },
    { action: 'run', shell: 'posix', leftSandbox: true },
  ],
  ['Bash', { run_in_background: true }, { action: 'run', shell: 'posix', inBackground: true }],
  ['Read', { file_path: 'a' }, { action: 'read', isWholeFile: true }],
  ['Read', { file_path: 'a', limit: 9 }, { action: 'read', isWholeFile: false }],
  ['Write', { file_path: 'a' }, { action: 'edit', isWholeFile: true }],
  ['Task', {}, { action: 'delegate' }],
  ['mcp__shop__run', { command: 'make' }, { action: 'other' }],
  ['constructor', {}, { action: 'other' }],
])('reads the facts of %s with %j from what the trace keeps', (tool, raw, facts) => {
  const [call] = stepsOf(story().uses(tool, raw).session(), 'call');
  expect(claude.tools.factsOf(tool, call.input)).toEqual(facts);
  expect(call).toMatchObject(facts);
});

it('keeps the exit code apart, and drops colours and reminders', () => {
  const fails = '\u001b[31mboom\u001b[0m\n<system-reminder>mind the rules</system-reminder>';
  expect(resultOf(story().runs('x', { fails, exitCode: 3 }))).toMatchObject({ exitCode: 3, output: 'boom' });
});

it('keeps both ends of a long output and the errors between, but nothing of a file that was read', () => {
  const filler = 'compiling a module\n'.repeat(500);
  const { output } = resultOf(story().runs('make', { prints: `first\n${filler}error: no rule\n${filler}last` }));
  expect(output).toMatch(/^first\n[^]*error: no rule[^]*\nlast$/);
  expect(output.length).toBeLessThan(1200);
  expect(resultOf(story().reads('notes.txt', { prints: 'private notes' })).output).toBe('');
});

it('keeps the lines that an edit changed', () => {
  const [{ input }] = stepsOf(story().edits('a.ts', 'same\nold\nsame too', 'same\nnew\nsame too').session(), 'call');
  expect(input).toEqual({ path: '/work/shop/a.ts', before: 'old', after: 'new' });
});

it.each([
  ['p/abc.jsonl', { session: 'abc' }],
  ['p/agent-1.jsonl', { session: '', subagent: 'agent-1' }],
  ['p/abc/subagents/agent-1.jsonl', { session: 'abc', subagent: 'agent-1' }],
  ['p/abc/subagents/workflows/w/agent-1.jsonl', { session: 'abc', subagent: 'agent-1' }],
  ['p/abc/subagents/agent-1.meta.json', undefined],
  ['p/memory/MEMORY.md', undefined],
])('knows whose transcript %s is', (path, name) => {
  expect(claude.transcripts.nameOf(path.split('/'))).toEqual(name);
});

it.each([
  ['{"type":"user","mess', 'it is not valid JSON'],
  ['[1]', 'it is not a JSON object'],
  ['{"type":"user","message":7}', 'it is a record of type "user" without readable content'],
])('says why %s is skipped', (line, skipped) => {
  expect(read(line)).toEqual({ skipped });
});

it('reads or skips any record, however its fields are mangled', () => {
  const { records } = story().says('hi').runs('ls').edits('a').answers('Q?', 'A').uses('TodoWrite', { todos: [] });
  const paths = (value, path = []) => [
    path,
    ...Object.entries(typeof value === 'object' ? (value ?? {}) : {}).flatMap(([key, inner]) =>
      paths(inner, [...path, key]),
    ),
  ];
  const mangled = fc.constantFrom(...records).chain((record) =>
    fc.tuple(fc.constantFrom(...paths(record).slice(1)), fc.jsonValue()).map(([path, value]) => {
      const copy = structuredClone(record);
      path.slice(0, -1).reduce((inner, key) => inner[key], copy)[path.at(-1)] = value;
      return JSON.stringify(copy);
    }),
  );
  const isOrderly = ({ events, skipped }) =>
    events ? events.every(({ id, at }) => id && typeof at === 'string') : skipped.startsWith('it is ');
  fc.assert(
    fc.property(fc.oneof(mangled, fc.json(), fc.string()), (line) => isOrderly(read(line))),
    { seed: 7, numRuns: 4000 },
  );
});

it('survives a record nested 100,000 deep', () => {
  const deep = `${'['.repeat(100_000)}${']'.repeat(100_000)}`;
  const line = JSON.stringify(story().uses('Bash', { command: 'ls', extra: 'DEEP' }).records[0]).replace(
    '"DEEP"',
    deep,
  );
  expect(read(line).events[0]).toMatchObject({ kind: 'call', input: { command: 'ls' } });
});

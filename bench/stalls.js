// How long the worst inputs that we know of hold the daemon, and with it every session's hooks.
import { readFileSync } from 'node:fs';
import { MAX_LINE_CHARS } from '../src/shell/effort.ts';
import { median, sandbox, serve } from './measure.js';

/** Just under the limit of a hook's payload. */
const LARGEST = 1_490_000;
const RULES = [
  'Use pnpm, not npm',
  'Never run `rm -rf`',
  'Never commit to main',
  'Always run the tests before pushing',
  'Never edit files in `gen/`',
  'Never use `console.log` in `*.js`',
];
const SYNTAX = [
  ...'$( "$( <( ${ ${a:- $(( $(($( $(${ $[ (( ( ` {a, @( a[ a=( a=$( $a $(a) a; a| echo>a/b; \\ "'.split(' '),
  '{ ',
  '[[ ( ',
  'a ',
  'rm -r ',
  'eval ',
  'sudo ',
  'cd a;',
  'if a; then ',
  '$(case ',
  '<<A ',
  '$(<<A\n',
  'git push;',
];
const TEXTS = [
  'a',
  'a ',
  '\n',
  'a/',
  '../',
  ' ',
  '<system-reminder>',
  'error: ',
  'password=',
  '\u001b[',
  '語',
  'console.log',
];

/** As much as fits in `size` bytes of JSON. */
const fill = (unit, size) => unit.repeat(size / (Buffer.byteLength(JSON.stringify(unit)) - 2));
const call = (event, tool, input, more) => ({ hook_event_name: event, tool_name: tool, tool_input: input, ...more });
const before = (tool, input) => call('PreToolUse', tool, input);
const failure = (command, error) => call('PostToolUseFailure', 'Bash', { command }, { error });

/** Each kind of input: what it is filled with, the sizes that are tried, and its payloads. */
const INPUTS = {
  'a tangled command': [
    SYNTAX,
    [300, 800, 2500, MAX_LINE_CHARS - 100, LARGEST],
    (text) => [
      before('Bash', { command: text }),
      before('Bash', { command: `cat <<EOF\n$(${text}\nEOF` }),
      failure(`${text} `, 'Exit code 1\nunknown flag: --all'),
    ],
  ],
  'a long prompt, output or edit': [
    TEXTS,
    [8000, LARGEST],
    (text) => [
      { hook_event_name: 'UserPromptSubmit', prompt: text },
      failure('npm test', text),
      call('PostToolUse', 'Bash', { command: 'npm test' }, { tool_response: { stdout: text } }),
      before('Edit', { file_path: '/work/shop/a.js', old_string: 'a', new_string: text }),
    ],
  ],
  'a long path': [
    TEXTS,
    [80, 1000, LARGEST],
    (text) => [
      before('Write', { file_path: `/work/shop/${text}`, content: '' }),
      { hook_event_name: 'SessionStart', source: 'startup', cwd: `/${text}` },
    ],
  ],
  'a call with many arguments': [
    ['argument'],
    [LARGEST],
    (text) => {
      const input = Object.fromEntries(Array.from({ length: text.length / 16 }, (_, index) => [`a${index}`, 'b']));
      return [
        before('Bash', input),
        call('PostToolUse', 'Bash', input),
        before('MultiEdit', {
          edits: Array.from({ length: text.length / 40 }, () => ({ old_string: 'a', new_string: 'b' })),
        }),
        before(
          'Bash',
          Array.from({ length: text.length / 4 }, () => ({})),
        ),
      ];
    },
  ],
};

/** Linux tells how long the main thread has run, which other work on the machine does not stretch. */
const busyMilliseconds = (pid) =>
  process.platform === 'linux'
    ? Number.parseInt(readFileSync(`/proc/${pid}/schedstat`, 'utf8'), 10) / 1e6
    : performance.now();

export async function stalls({ report }) {
  const daemon = await serve(sandbox());
  for (const text of RULES) {
    const { id } = await daemon.call('POST /v1/lessons', { text, scope: 'global' });
    await daemon.call(`PATCH /v1/guards/${id}`, { mode: 'deny' });
  }

  let sessions = 0;
  async function millisecondsOf(payload) {
    const body = JSON.stringify({ session_id: `session-${++sessions}`, cwd: '/work/shop', ...payload });
    const began = busyMilliseconds(daemon.pid);
    await daemon.call('POST /v1/hook', body);
    return busyMilliseconds(daemon.pid) - began;
  }

  for (const [name, [units, sizes, payloadsOf]] of Object.entries(INPUTS)) {
    let worst = { value: 0 };
    for (const [unit, size] of units.flatMap((each) => sizes.map((length) => [each, length]))) {
      // The daemon remembers what it has parsed, so each of the three tries differs a little.
      const tries = [];
      for (const end of 'xyz') {
        tries.push([]);
        for (const payload of payloadsOf(fill(unit, size) + end)) tries.at(-1).push(await millisecondsOf(payload));
      }
      const value = Math.max(...tries[0].map((_, index) => median(tries.map((times) => times[index]))));
      if (value > worst.value) worst = { value, unit, size };
    }
    report(`Slowest hook for ${name} (${worst.size} bytes)`, { value: worst.value, limit: 100 });
  }
  await daemon.stop();
}

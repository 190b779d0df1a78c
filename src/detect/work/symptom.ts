import { oneLine } from '../../core/text.ts';

/** The line of a check's output that best says what was wrong. */
export interface Symptom {
  /** A test that failed, a compiler's or linter's complaint about a place, or any other error. */
  form: 'test' | 'diagnostic' | 'error';
  /** The test's name, or the message without its place. */
  text: string;
  file?: string;
  /** For a test: the error that it raised. */
  cause?: string;
  /** For a diagnostic: the line after it, which many tools fill with the code at fault. */
  shows?: string;
}

const MAX_LINE_CHARS = 400;
/** Task runners put the task's name before each line. */
const RUNNER_PREFIX = /^(?:\[[\w:.-]{1,40}\]|[\w@/.-]{1,60}[: ](?:build|test|lint|typecheck):) /;

/** How test runners name a test that failed, each under a sample. */
export const FAILING_TESTS = {
  '--- FAIL: testVat (0.01s)': /^--- FAIL: (\S+)/,
  '✕ testVat (3 ms)': /^(?:\(fail\)|[×✕●]) (?!Console|[ (/])(.+)/,
  'FAIL cart.test.js > testVat': /^FAIL +\S+ > (.+)/,
  'FAILED test_cart.py::testVat - KeyError': /^FAILED \S+?::(\S+)/,
  'ERROR: testVat (cart.Tests)': /^(?:FAIL|ERROR): (test\w+)/,
  'test testVat ... FAILED': /^test (\S+) \.\.\. FAILED/,
  '1) test testVat': /^\d+\) test (.+)/,
  'not ok 3 - testVat': /^not ok \d+ - (.+)/,
  'rspec ./cart_spec.rb:4 # testVat': /^rspec \S+ # (.+)/,
};
const DURATION = / [[(]?\d[\d.]{0,9} ?m?s[\])]?$/;
const DIAGNOSTIC =
  /^(?:vet(?:\.exe)?: )?((?:[A-Z]:)?[^\s:(]+\.[a-z]{1,6})(?::\d+:\d+(?::| -)|\(\d+,\d+\):|:\d+:(?= error| \d)) (?!warning|note)(?:error(?:: | (?=TS)))?(.+)/;
const ERROR =
  /^(?:(?:E +)?(?:[\w.]*(?:Error|Exception)\b[^:]{0,30}|panic|error(?:\[\w+\])?): \S|\*\* \(\w|\d+:\d+ +error )/;
const RED_TALLY =
  /^(?:(?:Tests?(?: Files| Suites)?:? +|Found |=+ |✖ |\d+ tests?, )?[1-9]\d* (?:fail(?:ed|ing|ures?)?\b|issues?:|errors?\b)|FAIL\b|ERROR task failed|ELIFECYCLE|error(?:\[\w+\]| TS\d+):)/;
/** Spares the output of a green check its reading line by line. */
const MAY_BE_RED = /fail|error|exception|panic|not ok|rspec |[×✕●]|\d[:)] |\d - |issues?:/i;

function linesOf(output: string): string[] {
  if (!MAY_BE_RED.test(output)) return [];
  return output.split('\n').map((line) => line.slice(0, MAX_LINE_CHARS).replace(RUNNER_PREFIX, '').trim());
}

function failingTestIn(line: string): string | undefined {
  for (const pattern of Object.values(FAILING_TESTS)) {
    const name = pattern.exec(line)?.[1];
    if (name) return oneLine(name).replace(DURATION, '');
  }
  return undefined;
}

export function symptomIn(output: string): Symptom | undefined {
  const lines = linesOf(output);
  const error = lines.find((line) => ERROR.test(line));
  for (const [index, line] of lines.entries()) {
    const test = failingTestIn(line);
    if (test) return { form: 'test', text: test, cause: error && oneLine(error) };
    const [, file, message] = DIAGNOSTIC.exec(line) ?? [];
    if (!file || !message) continue;
    const shows = oneLine(lines[index + 1] ?? '');
    return { form: 'diagnostic', text: oneLine(message), file: file.replaceAll('\\', '/'), shows };
  }
  return error === undefined ? undefined : { form: 'error', text: oneLine(error) };
}

/** Whether a check's own report says that it failed, whatever its exit status. Passing tests log errors too. */
export function looksRed(output: string): boolean {
  return linesOf(output).some((line) => RED_TALLY.test(line) || DIAGNOSTIC.test(line) || failingTestIn(line));
}

/** Makes up calls from a check's patterns, and has the real judge say whether it would stop them. */
import { type Check, type CheckJob, isJob } from '../core/check.ts';
import { notationOf } from '../core/check-notation.ts';
import { pathWithin } from '../core/paths.ts';
import type { ToolUse } from '../core/session.ts';
import { isDocument } from '../detect/work/edits.ts';
import { argumentsOf } from '../shell/arguments.ts';
import { isText, patternOf } from './command-pattern.ts';
import { judge, type Scene } from './judge.ts';

const ROOT = '/project';
const JOB_SAMPLES: Record<CheckJob, string> = {
  '@tests': 'npm test',
  '@lint': 'npm run lint',
  '@format': 'npm run format',
  '@types': 'tsc',
  '@build': 'npm run build',
};

interface MadeUp {
  call: Pick<ToolUse, 'action' | 'input'>;
  shown: string;
}

const sceneOn = (branch: string, edited = 'demo'): Scene => ({
  projectPath: (path) => pathWithin(ROOT, path),
  branchIn: () => branch,
  sinceEdit: { files: [edited], calls: [] },
});

const filled = (pattern: string): string => pattern.replace(/\*\*\//g, '').replace(/\*+/g, 'demo');
const fileFor = (glob: string): string => filled(glob.replace(/^\.?\//, '').replace(/\/$/, '/*'));
const quoted = (word: string): string => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word}'`);

function linesFor(pattern: string, { unless }: Check): string[] {
  if (isJob(pattern)) return [JOB_SAMPLES[pattern]];
  const { program, leading, anywhere } = patternOf(pattern);
  const [name = '', ...args] = [program, ...leading].map(([word = '']) => filled(word));
  const takesMessage = argumentsOf({ program: name, args: [...args, '-m', 'text'] }).values.length > 0;
  const rest = anywhere.map(([word = '']) => {
    if (!isText(word)) return quoted(filled(word));
    return `${takesMessage ? '-m ' : ''}${quoted(word.slice(1, -1).replaceAll('*', ' '))}`;
  });
  const subject = unless === 'conventional' ? [name === 'git' ? '-m' : '--title', "'Change things'"] : [];
  const line = [name, ...args.map(quoted), ...rest, ...subject].join(' ');
  // A wrapper such as `sudo` needs something to wrap.
  return [line, `${line} ls`];
}

function callsFor(field: 'run' | 'read' | 'edit', pattern: string, check: Check): MadeUp[] {
  if (field === 'run')
    return linesFor(pattern, check).map((command) => ({ call: { action: 'run', input: { command } }, shown: command }));
  const text = field === 'edit' ? check.write?.[0] : undefined;
  const path = fileFor(pattern);
  const shown = text ? `writing \`${text}\` into ${path}` : `${field}ing ${path}`;
  return [{ call: { action: field, input: { path, after: text } }, shown }];
}

/** Whether a check would stop a command line, wherever it may. */
export const stopsLine = ({ run, instead }: Check, command: string): boolean =>
  judge({ run, instead }, { action: 'run', tool: '', input: { command }, cwd: ROOT }, sceneOn('main')) === 'broken';

/** Each command and glob that a check forbids, with a call that it stops on that account, if there is one. */
function trialsOf(check: Check): { part: Check; example?: string }[] {
  const branch = filled(check.on?.[0] ?? 'main');
  const edited = check.changed?.map(fileFor).find((file) => !isDocument(file));
  const scene = sceneOn(branch, edited);
  const circumstances = `${check.on ? ` (on ${branch})` : ''}${check.after ? ` (straight after ${edited ? `editing ${edited}` : 'an edit'})` : ''}`;
  const stops = ({ call }: MadeUp): boolean => judge(check, { ...call, tool: '', cwd: ROOT }, scene) === 'broken';
  return (['run', 'read', 'edit'] as const).flatMap((field) =>
    (check[field] ?? [])
      .filter((pattern) => !pattern.startsWith('!'))
      .map((pattern) => {
        const stopped = callsFor(field, pattern, check).find(stops);
        return { part: { [field]: [pattern] }, example: stopped && `${stopped.shown}${circumstances}` };
      }),
  );
}

/** A made-up call that a check would stop. */
export const exampleOf = (check: Check): string | undefined => trialsOf(check).find(({ example }) => example)?.example;

/** Why a check would not stop all that it is described as forbidding. */
export function flawIn(check: Check): string | undefined {
  const trials = trialsOf(check);
  if (trials.length === 0) return 'it has only exceptions, and can stop no call';
  if (check.changed?.map(fileFor).every(isDocument))
    return 'its `changed` names only documents, whose edits demand no step';
  const unmet = check.after?.find((step) => !exampleOf({ run: [step] }));
  if (unmet) return `no command can be its \`after: ${unmet}\``;
  const idle = trials.find(({ example }) => !example);
  return idle && `its \`${notationOf(idle.part)}\` can stop no call`;
}

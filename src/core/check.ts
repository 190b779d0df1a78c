import { z } from 'zod';

/** Patterns have wildcards but are never regular expressions, and they are few and short, so none can be slow. */
const Pattern = z.string().trim().min(1).max(200);
const Patterns = z.array(Pattern).min(1).max(24);

/** Kinds of command that `after` can name without knowing a project's tools. */
export const JOBS = ['@tests', '@lint', '@format', '@types', '@build'] as const;
export type CheckJob = (typeof JOBS)[number];
export const isJob = (text: string): text is CheckJob => JOBS.some((job) => job === text);

/** Kinds of file that rules name. */
export const TESTS = ['*.test.*', '*.spec.*', '*_test.*', 'test_*.py', 'test/', 'tests/', '__tests__/'];
export const DOCUMENTS = ['*.md', '*.mdx', '*.rst', '*.txt'];

const Command = Pattern.refine(
  (pattern) => (pattern.startsWith('@') ? isJob(pattern) : /^[^-!.]|^\.+\//.test(pattern)),
  `A command starts with its program, or is one of ${JOBS.join(', ')}`,
).refine((pattern) => !/[&;<>`"']|\$\(|\s\|\s/.test(pattern), 'Name one command, without quotes or shell operators');
const Commands = z.array(Command).min(1).max(24);
const Globs = z
  .array(
    Pattern.refine((glob) => !/[{}]/.test(glob), 'List the paths one by one, without braces').refine(
      (glob) => !/^!?(?:~|\.\.\/)/.test(glob),
      'Paths are relative to the project, and within it',
    ),
  )
  .min(1)
  .max(24);

/** What breaks a rule: a call that `run`, `read` or `edit` names, within whatever limits the other fields set. */
export const Check = z
  .strictObject({
    run: Commands.optional().describe(
      'Forbidden commands: a program, its subcommands, then flags in any order. `a|b` is either word, `*` any text, `!x` requires that x is absent, and words after `...` may stand anywhere',
    ),
    read: Globs.optional().describe('Files that must not be read, in the same form as `edit`'),
    edit: Globs.optional().describe('Protected files, as in .gitignore. `!glob` makes an exception'),
    write: Patterns.optional().describe('Forbids only writing one of these literal texts into the `edit` files'),
    on: Patterns.optional().describe('Forbids only on these branches'),
    after: Commands.optional().describe(
      `Allows the \`run\` commands once all of these have succeeded since the last edit. Commands, or ${JOBS.join(', ')}`,
    ),
    changed: Globs.optional().describe('Demands `after` only when the last edit was to one of these files'),
    unless: z
      .enum(['asked', 'conventional'])
      .optional()
      .describe('Allows a call that the user asked for, or one whose subject follows Conventional Commits'),
    instead: Pattern.optional().describe('What the agent is told to use in its place'),
  })
  .refine(({ run, read, edit }) => run ?? read ?? edit, 'A check needs `run`, `read` or `edit`')
  .refine(({ write, edit }) => !write || edit, '`write` needs `edit`, which names the files')
  .refine(({ after, read, edit }) => !after || !(read ?? edit), '`after` goes with `run` alone')
  .refine(({ changed, after }) => !changed || after, '`changed` needs `after`, which it limits')
  .refine(
    ({ unless, read, edit }) => unless !== 'conventional' || !(read ?? edit),
    '`unless: conventional` goes with `run` alone',
  );
export type Check = z.infer<typeof Check>;

export const isSameCheck = (a: Check | undefined, b: Check | undefined): boolean =>
  JSON.stringify(a) === JSON.stringify(b);

/** `watch` only counts. */
export const Mode = z.enum(['watch', 'ask', 'deny']);
export type Mode = z.infer<typeof Mode>;

/** A rule's check, and what is done with a call that fails it. */
export const Guard = z.object({
  mode: Mode,
  check: Check,
  /** Compiled from the rule's words, written by the user, or proposed by a model. */
  author: z.enum(['compiler', 'user', 'model']),
});
export type Guard = z.infer<typeof Guard>;

/** The key under which hooks find the lessons whose guards may stop a call. */
export const ENFORCED = 'guard:enforced';

/** The user's decision about a guard. It keeps the check that they saw, so nothing else is ever enforced in its place. */
export interface GuardChoice {
  mode: Mode;
  /** Null makes the rule advice. Absent, the check follows the rule's words. */
  check?: Check | null;
  /** The rule as it then read. */
  wording: string;
}

/** Every chance to break a rule ends in one of the four other counts. */
export const Tally = z.object({
  chances: z.number(),
  kept: z.number(),
  broken: z.number(),
  blocked: z.number(),
  /** The user ordered the call, or approved it when the guard asked. */
  overridden: z.number(),
});
export type Tally = z.infer<typeof Tally>;

export const Scorecard = z.object({
  /** When the rule was first seen, which divides `before` from `after`. */
  since: z.string(),
  before: Tally,
  after: Tally,
  lastBroken: z.string().nullable(),
  /** There have been too few chances since to judge by. */
  tooLittleData: z.boolean(),
});
export type Scorecard = z.infer<typeof Scorecard>;

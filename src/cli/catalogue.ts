import type { CommandModule } from './command.ts';

/** A command as `--help` shows it. Its own file is loaded only when it is run. */
export interface CommandSpec {
  /** The name and arguments, such as `show <id>`. */
  usage: string;
  summary: string;
  /** Flags, and what each does. */
  options?: Record<string, string>;
  /** Without the leading `saidonce`. */
  examples: string[];
  load: () => Promise<CommandModule>;
}

const JSON_OUTPUT = { '--json': 'print JSON' };
const PROJECT = {
  '-p, --project <name|path>': "the project; by default the current folder's, or all when it is in none",
};
const REPORTING = { ...PROJECT, ...JSON_OUTPUT };

export const CATALOGUE: Record<string, CommandSpec[]> = {
  'First minute': [
    {
      usage: 'learn',
      summary: 'Learn from the history on disk, and show what was found',
      options: REPORTING,
      examples: ['learn', 'learn -p shop'],
      load: () => import('./commands/learn.ts'),
    },
    {
      usage: 'demo',
      summary: 'Show the whole loop on an invented history, in a temporary home',
      options: { '--keep': 'keep the temporary home, to look around in' },
      examples: ['demo'],
      load: () => import('./commands/demo.ts'),
    },
  ],
  'Every day': [
    {
      usage: 'status',
      summary: "Show the daemon's health, and what it has read and learned",
      options: JSON_OUTPUT,
      examples: ['status'],
      load: () => import('./commands/status.ts'),
    },
    {
      usage: 'query <text...>',
      summary: 'Search lessons, incidents and sessions',
      options: {
        '-a, --all': 'search all projects',
        '-n, --limit <count>': 'at most this many results (10)',
        ...REPORTING,
      },
      examples: ['query how did we fix the flaky checkout test', 'query --all -- "unknown flag: --stat"'],
      load: () => import('./commands/query.ts'),
    },
    {
      usage: 'context',
      summary: 'Print what the next session will be told',
      options: { '--prompt <text>': 'add what this first prompt would bring in', ...REPORTING },
      examples: ['context', 'context --prompt "cut a release"'],
      load: () => import('./commands/context.ts'),
    },
    {
      usage: 'report [session]',
      summary: "Show a session's report card; by default that of the last one to end",
      options: { '--list': 'list the latest sessions', ...REPORTING },
      examples: ['report', 'report --list', 'report 3f2a9c1e'],
      load: () => import('./commands/report.ts'),
    },
    {
      usage: 'insights',
      summary: 'Show repeats, trends, success rates and gaps across all projects',
      options: { '-p, --project <name|path>': 'only this project', ...JSON_OUTPUT },
      examples: ['insights', 'insights -p shop --json'],
      load: () => import('./commands/insights.ts'),
    },
  ],
  Lessons: [
    {
      usage: 'list',
      summary: 'List lessons',
      options: {
        '--status <status>': 'active (the default), candidate, dormant, retired, superseded, rejected or all',
        '--kind <kind>': 'gotcha, semantic, procedural, episodic or decision',
        '--all': 'every status, in every project',
        ...REPORTING,
      },
      examples: ['list --kind gotcha', 'list --status candidate -p shop'],
      load: () => import('./commands/list.ts'),
    },
    {
      usage: 'show <id>',
      summary: 'Show a lesson with its evidence and history',
      options: JSON_OUTPUT,
      examples: ['show 41'],
      load: () => import('./commands/show.ts'),
    },
    {
      usage: 'add <text...>',
      summary: 'Add a rule, active at once',
      options: { '-g, --global': 'for all projects', ...REPORTING },
      examples: ['add "Use pnpm, not npm"', 'add --global "Never amend a pushed commit"'],
      load: () => import('./commands/add.ts'),
    },
  ],
  'Running it': [
    {
      usage: 'install',
      summary: 'Connect Claude Code to saidonce',
      options: { '--no-service': 'start nothing: you run `saidonce serve` yourself' },
      examples: ['install --no-service'],
      load: () => import('./commands/install.ts'),
    },
    {
      usage: 'uninstall',
      summary: 'Take back what `install` did, and keep the lessons',
      examples: ['uninstall'],
      load: () => import('./commands/uninstall.ts'),
    },
    {
      usage: 'serve',
      summary: 'Run the daemon in the foreground',
      examples: ['serve'],
      load: () => import('./commands/serve.ts'),
    },
  ],
};

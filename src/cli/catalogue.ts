import { LAYOUTS } from '../agents/layout.ts';

/** A command as `--help` shows it. The file of its name in `commands/` is loaded only when it is run. */
export interface CommandSpec {
  /** The name and arguments, such as `show <id>`. */
  usage: string;
  summary: string;
  /** Flags, and what each does. */
  options?: Record<string, string>;
  /** Two flags, by their long names, of which one would be ignored if both were given. */
  exclusive?: [string, string];
  /** Without the leading `saidonce`. By default, the usage itself. */
  examples?: string[];
}

const INSTRUCTIONS = Object.values(LAYOUTS)
  .map(({ instructions }) => instructions)
  .join(', ');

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
    },
    {
      usage: 'demo',
      summary: 'Show the whole loop on an invented history, in a temporary home',
      options: { '--keep': 'keep the temporary home, to look around in' },
    },
  ],
  'Every day': [
    {
      usage: 'status',
      summary: "Show the daemon's health, and what it has read and learned",
      options: JSON_OUTPUT,
    },
    {
      usage: 'query <text...>',
      summary: 'Search the lessons, and all that was said and run',
      options: {
        '-a, --all': 'search all projects',
        '-n, --limit <count>': 'at most this many lessons, and as many passages (10)',
        '--speaker <who>': 'only passages of user, assistant or tool (errors)',
        '--since <day>': 'only passages from this day on, such as 2026-03-01',
        '--until <day>': 'only passages up to this day',
        ...REPORTING,
      },
      exclusive: ['all', 'project'],
      examples: [
        'query how did we fix the flaky checkout test',
        'query --all -- "unknown flag: --stat"',
        'query --speaker user --since 2026-03-01 cache',
      ],
    },
    {
      usage: 'context',
      summary: 'Print what the next session will be told',
      options: {
        '--prompt <text>': 'add what this first prompt would bring in',
        '--agent <name>': 'claude or codex; by default the first that is installed',
        ...REPORTING,
      },
      examples: ['context', 'context --prompt "cut a release"'],
    },
    {
      usage: 'report [session]',
      summary: "Show a session's report card; by default that of the last one to end",
      options: {
        '--list': 'list the latest sessions',
        '--day <YYYY-MM-DD>': 'list the sessions of one day',
        ...REPORTING,
      },
      examples: ['report', 'report --list', 'report --day 2026-03-01', 'report 3f2a9c1e'],
    },
    {
      usage: 'insights',
      summary: 'Show repeats, trends, success rates and gaps across all projects',
      options: { '-p, --project <name|path>': 'only this project', ...JSON_OUTPUT },
      examples: ['insights', 'insights -p shop --json'],
    },
    {
      usage: 'ui',
      summary: 'Open the web page, signed in',
      options: { '--print': 'print the link instead of opening a browser' },
      examples: ['ui', 'ui --print'],
    },
  ],
  Lessons: [
    {
      usage: 'list',
      summary: 'List lessons',
      options: {
        '--status <status>': 'active (the default), candidate, dormant, retired, superseded, rejected or all',
        '--kind <kind>': 'gotcha, semantic, procedural, episodic or decision',
        '-a, --all': 'every status, in every project',
        ...REPORTING,
      },
      examples: ['list --kind gotcha', 'list --status candidate -p shop'],
    },
    {
      usage: 'show <id>',
      summary: 'Show a lesson with its evidence and history, or a passage with the turns around it',
      options: JSON_OUTPUT,
      examples: ['show 41', 'show 3f2a9c1e:41'],
    },
    {
      usage: 'add <text...>',
      summary: 'Add a rule, active at once',
      options: { '-g, --global': 'for all projects', ...REPORTING },
      examples: ['add "Use pnpm, not npm"', 'add --global "Never amend a pushed commit"'],
    },
    {
      usage: 'edit <id>',
      summary: "Change a lesson's text, pin, scope or status",
      options: {
        '--text <text>': 'reword it',
        '--pin': 'lead the briefing with it, and never let it fade',
        '--unpin': 'take the pin away',
        '--scope <scope>': 'project or global',
        '--status <status>': 'active, candidate, dormant, retired, superseded or rejected',
        '--approve': 'let its held-back remedy be told',
        ...JSON_OUTPUT,
      },
      exclusive: ['pin', 'unpin'],
      examples: ['edit 41 --text "Run the tests with pnpm test:unit" --pin', 'edit 41 --status rejected'],
    },
    {
      usage: 'undo <id>',
      summary: "Take back a lesson's latest change; one that was only just learned is rejected",
      options: JSON_OUTPUT,
      examples: ['undo 41'],
    },
    {
      usage: 'forget [id]',
      summary: 'Erase a lesson, a session or a project for good',
      options: {
        '--session <id>': 'erase this session, and what only it taught',
        '-p, --project <name|path>': "erase this project's sessions and lessons",
        '-y, --yes': 'do not ask',
        ...JSON_OUTPUT,
      },
      examples: ['forget 41', 'forget --session 3f2a91c0', 'forget -p shop --yes'],
    },
    {
      usage: 'review',
      summary: 'Walk through the best candidates and conflicts, ten at a time',
      options: { '-y, --yes': 'keep the candidates among the next ten without asking', ...REPORTING },
      examples: ['review', 'review -p shop --json'],
    },
    {
      usage: 'merge <project> [into]',
      summary: 'Make one project part of another, such as an old checkout of it',
      options: { '--undo': 'take back every merge into this project', ...JSON_OUTPUT },
      examples: ['merge tmp/shop work/shop', 'merge --undo shop'],
    },
  ],
  Guards: [
    {
      usage: 'audit',
      summary: `Hold your rules, from ${INSTRUCTIONS} and the like and learned ones, against the history`,
      options: REPORTING,
      examples: ['audit', 'audit -p shop --json'],
    },
    {
      usage: 'enforce <id>',
      summary: "Show what a rule's check would have stopped, and let it stop calls from now on",
      options: {
        '--mode <mode>': 'watch (only count), ask or deny',
        '--check <check>': 'your own check; or none, to make the rule advice; or auto, to compile it again',
        '-y, --yes': 'do not ask',
        ...JSON_OUTPUT,
      },
      examples: ['enforce 41', 'enforce 41 --mode deny', 'enforce 41 --check "run: git commit, git push; on: main"'],
    },
  ],
  'Single steps': [
    {
      usage: 'extract <session>',
      summary: 'Show what one session taught: give its id, the start of it, or its transcript',
      options: JSON_OUTPUT,
      examples: [
        'extract 3f2a9c1e',
        `extract ~/${LAYOUTS.claude.folder}/${LAYOUTS.claude.transcripts}/-work-shop/3f2a9c1e.jsonl --json`,
      ],
    },
    {
      usage: 'extract-all',
      summary: "Read everything that is new; with a model on, reflect on the project's sessions too",
      options: REPORTING,
    },
    {
      usage: 'consolidate',
      summary: 'Show the ADD, UPDATE, DELETE and NOOP since this last ran',
      options: REPORTING,
      examples: ['consolidate', 'consolidate -p shop --json'],
    },
    {
      usage: 'generate',
      summary: `Write ${INSTRUCTIONS}, skills, knowledge.json and progress.md in saidonce's home`,
      options: REPORTING,
      examples: ['generate', 'generate -p shop'],
    },
    {
      usage: 'apply',
      summary: "Put the lessons and skills into the project's repository, after showing a diff",
      options: {
        '--dry-run': 'only show the diff',
        '--undo': 'take back the last apply',
        '-y, --yes': 'do not ask',
        '-p, --project <name|path>': "the project; by default the current folder's",
        ...JSON_OUTPUT,
      },
      examples: ['apply', 'apply --dry-run -p shop', 'apply --undo'],
    },
  ],
  'Running it': [
    {
      usage: 'install',
      summary: 'Add the hooks and the MCP server to Claude Code and Codex, and start the daemon at every login',
      options: {
        '--no-service': 'set up no service: you run `saidonce serve` yourself',
        '--dry-run': 'show every change, and make none',
      },
      examples: ['install', 'install --dry-run'],
    },
    {
      usage: 'uninstall',
      summary: 'Take back what `install` did, and stop the daemon',
      options: {
        '--purge': 'delete the lessons too',
        '--dry-run': 'show every change, and make none',
        '-y, --yes': 'do not ask before deleting',
      },
      examples: ['uninstall', 'uninstall --purge'],
    },
    {
      usage: 'start',
      summary: 'Start the daemon in the background, or replace one of another version',
    },
    {
      usage: 'stop',
      summary: 'Stop the daemon',
    },
    {
      usage: 'doctor',
      summary: 'Check the service, the hooks and the learning, and say how to mend what is wrong',
      options: JSON_OUTPUT,
    },
    {
      usage: 'serve',
      summary: 'Run the daemon in the foreground',
    },
    {
      usage: 'model [action] [session]',
      summary: 'Show what a model has cost; `enable` or `disable` one; or `try` it on a session',
      options: {
        '--cap <dollars>': 'the most to spend in a day (1)',
        '--model <name>': 'the model (claude-haiku-5-5)',
        '--prices <in,out>': 'its dollars for a million tokens, where they are not built in',
        '--key-stdin': 'read the API key from standard input',
        '--base-url <url>': 'another server that speaks the Messages API, such as a local one',
        '--backend <api|claude>': 'the API (the default), or your own `claude -p`',
        '--client <path>': 'the program that the `claude` backend runs',
        '--manual': 'send only the sessions that you name',
        '--automatic': 'send all work as it comes up (the default)',
        '-y, --yes': 'do not ask',
        ...JSON_OUTPUT,
      },
      exclusive: ['manual', 'automatic'],
      examples: ['model', 'model enable --cap 0.50', 'model enable --manual', 'model try 3f2a9c1e', 'model disable'],
    },
    {
      usage: 'config [name] [value...]',
      summary: 'Show the settings, or change one',
      options: { '--reset': 'give a setting its default again', ...JSON_OUTPUT },
      examples: ['config', 'config briefingTokens 400', 'config exclude ~/clients scratch', 'config exclude --reset'],
    },
    {
      usage: 'export [file]',
      summary: 'Write the lessons in use to one readable file, or print it',
      options: {
        '--evidence': 'include quotes from transcripts',
        '-a, --all': 'every project, and the global lessons',
        '--team': "write the repository's team file instead, after showing what changes",
        '--kind <kinds>': 'with --team: share these, of rules, pitfalls and guards',
        '--id <ids>': 'with --team: share these lessons',
        '-y, --yes': 'with --team: do not ask',
        ...REPORTING,
      },
      exclusive: ['all', 'project'],
      examples: ['export --all ~/lessons.json', 'export --team --kind guards,pitfalls', 'export --team --id 41,42'],
    },
    {
      usage: 'team [action] [offers...]',
      summary: "Show what the repository's team file offers, and `accept` or `decline` it",
      options: {
        '-y, --yes': 'do not ask',
        '-p, --project <name|path>': "the project; by default the current folder's",
        ...JSON_OUTPUT,
      },
      examples: ['team', 'team accept', 'team decline 3fa9c1e07b'],
    },
    {
      usage: 'import <file>',
      summary: 'Take in an export, as candidates to review',
      options: {
        '-y, --yes': 'make them active without review',
        '-p, --project <name|path>': "put all projects' lessons into this one",
        ...JSON_OUTPUT,
      },
      examples: ['import team-lessons.json', 'import ~/lessons.json --yes'],
    },
  ],
};

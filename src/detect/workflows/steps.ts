import { agentNamed } from '../../agents/index.ts';
import { type Chain, itemsOf } from '../../core/growing.ts';
import type { RunStep } from '../../core/kinds/workflow.ts';
import { baseName, isAbsolutePath } from '../../core/paths.ts';
import { allSteps, type Call, type Course, once, type Place, type Step } from '../../core/session.ts';
import { follow } from '../../core/views.ts';
import { checkKindOf, commandsOf, escalates, type NamedCommand } from '../../shell/commands.ts';
import { foldersAlong } from '../../shell/folders.ts';
import { isRisky } from '../../shell/risk.ts';
import { toolNamed } from '../../shell/tools.ts';
import { editOf, type FileEdit, isDocument, pathInSession } from '../work/edits.ts';

/** `routine` is what every project does with git, and `task` what is this project's own. */
type Role = 'check' | 'routine' | 'task';

export interface TakenStep {
  call: Call;
  role: Role;
  name: string;
  /** Absent for an edit. */
  ran?: NamedCommand;
  cwd?: string;
}

const ROUTINE =
  /^(?:git (?:add|commit|push|pull|tag|checkout|switch|merge|rebase|worktree (?:add|remove))|(?:gh|glab) (?:pr|mr) (?:create|merge))$/;
const TASK_KINDS = new Set<string | undefined>(['package manager', 'runner', 'launcher']);
const SCRIPT = /^\S+\.(?:sh|py|[cm]?[jt]s|ps1)(?: |$)/;
/** Subcommands that only look. What `go run` and `cargo run` start is the product, to try it out. */
const ONLY_LOOKS =
  / (?:view|list|ls|show|status|info|env|doc|help|logs?|ps|get|describe|inspect|why|outdated|whoami|tasks|config|search)$|^(?:go|cargo) (?:run|version)|^(?:go|docker|mise|mix)$/;
const NOT_THE_PROJECTS = /^["']?[/~$]|(?:^|\/)(?:te?mp|scratch\w*)\//i;

const PROSE_OPTION = /^(?:-a?m|--(?:message|title|body|notes|description))$/;
const VERSION = /(?<![\d.])\d{1,4}\.\d{1,4}\.\d{1,4}(?:-[a-z]+\.?\d{0,3})?(?![\d.])/;
const PLAIN_WORD = /^[\w@%+=:,./*-]{1,60}$/;
const MAX_WORDS = 10;

const roleOf = once((named: NamedCommand): Role | undefined => {
  const { name, rest, program, args, words } = named;
  if (args.some((arg) => /^(?:--help|--version|--dry-run|--list)$/.test(arg))) return undefined;
  if (checkKindOf(named)) return 'check';
  if (name === 'git tag' && !rest.some((arg) => VERSION.test(arg))) return undefined;
  if (ROUTINE.test(name)) return 'routine';
  const { kind } = toolNamed(program);
  const script = kind === 'shell' || kind === 'interpreter' ? name.slice(program.length + 1) : name;
  if (SCRIPT.test(script)) return words.slice(0, 2).some((word) => NOT_THE_PROJECTS.test(word)) ? undefined : 'task';
  if (ONLY_LOOKS.test(name) || (name === program && kind === 'package manager')) return undefined;
  return name === 'gh release create' || TASK_KINDS.has(kind) ? 'task' : undefined;
});

/** Whatever escalates or runs what it is handed is a step, so that no run looks clean without it. */
const isAlwaysStep = ({ wrappers, name }: NamedCommand): boolean =>
  wrappers.some(escalates) || toolNamed(name).kind === 'shell';

/** Only plain words are kept, so that a step can never carry prose, a substitution or another machine's path. */
function generalise(word: string, previous: string): string {
  if (PROSE_OPTION.test(previous)) return `<${previous.startsWith('--') ? previous.slice(2) : 'message'}>`;
  const [, option = '', value = word] = /^(-{0,2}[\w-]{1,40}=)([^]*)/.exec(word) ?? [];
  if (isAbsolutePath(value) || value.startsWith('../')) return `${option}<path>`;
  return option + (PLAIN_WORD.test(value) ? value.replace(VERSION, '<version>') : '<value>');
}

function wordsOf({ name, words, args, env }: NamedCommand): string[] {
  if (name === 'git add') return ['git', 'add', '<files>'];
  const isPlainGit = name.startsWith('git ') && args[0] === '-C';
  const all = [...env, words[0] ?? '', ...args.slice(isPlainGit ? 2 : 0)];
  const kept = all.slice(0, MAX_WORDS).map((word, index) => generalise(word, all[index - 1] ?? ''));
  return all.length > MAX_WORDS ? [...kept, '<more>'] : kept;
}

/** The commands of a call that do something, as against look at something. */
function stepsTakenBy(session: Place, call: Call): TakenStep[] {
  const commands = commandsOf(call);
  if (!commands.some((ran) => roleOf(ran) || isAlwaysStep(ran))) return [];
  const folders = foldersAlong(commands, call.cwd ?? session.folder, session.root);
  return commands.flatMap((ran, at) => {
    const role = roleOf(ran) ?? (isAlwaysStep(ran) ? 'task' : undefined);
    return role ? { call, role, name: ran.name, cwd: folders[at], ran } : [];
  });
}

/** Commands that ran in a row, with no change to the code and no new request between them. */
export interface Stretch {
  steps: TakenStep[];
  /** It follows a change to the code, and no further change follows it. */
  closesChange: boolean;
  underSkill: boolean;
}

/** A shorter message is a go-ahead within the job, and a longer one a new request. */
const MAX_GO_AHEAD_CHARS = 30;
const RELEASE_FILE = /^(?:package\.json|Cargo\.toml|pyproject\.toml|mix\.exs|VERSION|CHANGE(?:LOG|S)(?:\.\w+)?)$/i;

/** Raising the version and writing the changelog are steps of a release, though no command does them. */
function releaseEdit({ call, file }: FileEdit): TakenStep {
  return { call, role: 'routine', name: `edit ${file}` };
}

type Open = Omit<Stretch, 'steps'> & { taken: Chain<TakenStep> };

const opening = (closesChange: boolean, underSkill: boolean): Open => ({ closesChange, underSkill, taken: undefined });

const taking = (open: Open, step: TakenStep): Open => ({ ...open, taken: { last: step, before: open.taken } });

/** One step is no stretch. */
export const stretchOf = ({ closesChange, underSkill, taken }: Open): Stretch | undefined =>
  taken?.before && { steps: itemsOf(taken), closesChange, underSkill };

/** Of one thread: the stretches that have ended, and as its state the one that goes on. */
export const stretchesIn = follow<Course, Step, Open, Stretch>(
  allSteps,
  opening(false, false),
  (before, step, look) => {
    function begin(ended: Open, next: Open): Open {
      const stretch = stretchOf(ended);
      if (stretch) look.give(stretch);
      return next;
    }
    if (step.kind === 'command' && !agentNamed(look.place.agent).tools.builtInCommands.has(step.name))
      return begin(before, opening(false, true));
    const isRequest = step.kind === 'words' && step.via === 'prompt' && step.text.length > MAX_GO_AHEAD_CHARS;
    if (isRequest) return begin(before, opening(false, false));
    if (step.kind !== 'call') return before;

    const open = step.action === 'skill' ? { ...before, underSkill: true } : before;
    const edit = editOf(look.place, step);
    if (!edit) return stepsTakenBy(look.place, step).reduce(taking, open);
    if (RELEASE_FILE.test(baseName(edit.file)) && /^[\w./@-]+$/.test(edit.file)) return taking(open, releaseEdit(edit));
    return isDocument(edit.file) ? open : begin({ ...open, closesChange: false }, opening(true, open.underSkill));
  },
);

/** It skips a check, forces, escalates or runs a download. */
export const cutsCorner = ({ ran }: TakenStep): boolean => ran !== undefined && isRisky(ran);

export function generalised(session: Place, { name, ran, cwd }: TakenStep): RunStep {
  if (!ran) return { name, words: ['#', name] };
  const folder = toolNamed(ran.program).kind === 'version control' ? undefined : pathInSession(session, cwd);
  const words = wordsOf(ran);
  return folder && folder !== '.' && PLAIN_WORD.test(folder) ? { name, words, folder } : { name, words };
}

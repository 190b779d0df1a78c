// Holds the source to the rules of docs/architecture.md: imports point down and form no cycle, pure rooms reach for no
// clock, disk, database or network, the daemon's main thread does not load its worker's code, and only agents/ knows an
// agent's names.
import { readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';

const ROOMS =
  'cli web setup server daemon reflect store home render recall memory guard detect agents language shell core'.split(
    ' ',
  );
const FIRST_PURE = ROOMS.indexOf('render');
const STATIC_IMPORT = /^(?:import|export) (?!type )(?:[^;']* from )?'([^']+)'/gm;
const PURE_PACKAGES = new Set(
  'zod unbash picomatch stemmer fastest-levenshtein diff quick-lru markdown-it js-yaml node:crypto node:module'.split(
    ' ',
  ),
);
const IMPORT =
  /(?:^(?:import|export|\})(?: [^'\n]*)? from |^import |\b(?:import|require|createRequire\([\w.]+\))\()'([^']+)'/gm;
const IMPURE = /\bDate\.now\(|\bnew Date\(\)|\bMath\.random\(|\brandomUUID\(|\bprocess\.env\b|\bperformance\.now\(/;
const SQL = /['"`]\s*(?:SELECT\s[^]{0,200}\sFROM|INSERT INTO|DELETE FROM|CREATE TABLE)\s/;

const COMMENT = /^\s*(?:\/\/|\/\*|\* |\*\/).*/gm;
const AGENT_NAMES = {
  module: /\/agents\/[\w-]+\/(?=[^']*')/,
  // Some tools are named by plain words, which count only beside the word "tool".
  tool: /(?<!Git )\bBash\b|\b(?:(?:Multi|Notebook)Edit|Glob|Grep|Web(?:Fetch|Search)|TodoWrite|Task(?:Create|Update)|AskUserQuestion|(?:Enter|Exit)PlanMode|ToolSearch|exec_command|shell_command|write_stdin|apply_patch|update_plan|spawn_agent|request_user_input|(?:Read|Edit|Write|Task|Agent|Skill) tool)\b|\btool [!=]== '\w+'|mcp__/,
  parameter:
    /\b(?:run_in_background|dangerouslyDisableSandbox|sandbox_permissions|subagent_type|file_path|(?:old|new)_string)\b/,
  hook: /\b(?:Session(?:Start|End)|Subagent(?:Start|Stop)|UserPromptSubmit|(?:Pre|Post)ToolUse\w*|PreCompact)\b|\bhook [!=]== '\w+'/,
  field: /\b(?:hook_event_name|hookSpecificOutput|systemMessage|transcript_path|tool_(?:name|input|response|use_id))\b/,
  file: /(?<!\w)\.(?:claude|codex)\b|\bCLAUDE(?!_)/,
  variable: /\b(?:CLAUDE|CODEX)_\w*/,
};
/** The code outside agents/ that may hold some kinds of name, and why. */
const MAY_NAME_AN_AGENT = [
  // A migration describes a database of the past, whatever the code has become.
  [/^store\/migrations\//, ['hook']],
  // The demo plays the part of Claude Code: it writes its transcripts and sends its hooks.
  [/^cli\/(?:demo\/|commands\/demo\.ts)/, Object.keys(AGENT_NAMES)],
  // This back end runs `claude -p` as a model, whichever agent is being watched.
  [/^reflect\/backends\/claude\.ts/, ['file', 'variable']],
  // Work on an agent's configuration is one of the fields of work that a project's files show.
  [/^core\/domain\.ts/, ['file']],
];

function agentNamesIn(file, source) {
  if (file.startsWith('agents/')) return [];
  const allowed = MAY_NAME_AN_AGENT.flatMap(([files, kinds]) => (files.test(file) ? kinds : []));
  const code = source.replace(COMMENT, '');
  return Object.entries(AGENT_NAMES).flatMap(([kind, names]) => {
    const [name] = (!allowed.includes(kind) && names.exec(code)) || [];
    return name ? `names an agent's ${kind} (${name}), which belongs in agents/` : [];
  });
}

const isWorkerCode = (file) => /^daemon\/[^/]+\/worker\//.test(file);
/** One of the daemon's folders, or a file beside them. Undefined in other rooms. */
const featureOf = (file) => /^daemon\/[^/]+/.exec(file)?.[0];

/** The files of ours that a file imports in the way that `pattern` describes. */
function importsOf(file, source, pattern) {
  const targets = [...source.matchAll(pattern)].map(([, target]) => target).filter((target) => target.startsWith('.'));
  return targets.map((target) => posix.join(posix.dirname(file), target));
}

/** One cycle for each import that closes one, among `[importer, imported]` pairs. */
function cyclesAmong(imports) {
  const cycles = new Set();
  const seen = new Set();
  function visit(name, trail) {
    if (trail.includes(name)) cycles.add([...trail.slice(trail.indexOf(name)), name].join(' → '));
    if (seen.has(name)) return;
    seen.add(name);
    for (const [from, to] of imports) if (from === name) visit(to, [...trail, name]);
  }
  for (const [from] of imports) visit(from, []);
  return [...cycles];
}

function faultsIn(file, source) {
  const room = file.split('/')[0];
  const level = ROOMS.indexOf(room);
  if (level < 0) return [`is in no known room`];
  const faults = [];
  for (const [, target] of source.matchAll(IMPORT)) {
    const other = target.startsWith('.') ? posix.join(posix.dirname(file), target).split('/')[0] : undefined;
    if (other && ROOMS.indexOf(other) < level) faults.push(`imports ${target}, from a room above ${room}/`);
    if (other && room === 'web' && other !== 'web' && other !== 'core')
      faults.push(`imports ${target}, but web/ may import only core/`);
    if (!other && level >= FIRST_PURE && !PURE_PACKAGES.has(target) && !(room === 'agents' && target === 'node:path'))
      faults.push(`imports ${target}, but ${room}/ is pure`);
  }
  if (level >= FIRST_PURE && IMPURE.test(source)) faults.push(`uses ${IMPURE.exec(source)[0]}, but ${room}/ is pure`);
  if (room !== 'store' && SQL.test(source)) faults.push('holds SQL, which belongs in store/');
  for (const target of isWorkerCode(file) ? [] : importsOf(file, source, STATIC_IMPORT).filter(isWorkerCode))
    faults.push(`loads ${target}, which only a task may`);
  return [...faults, ...agentNamesIn(file, source)];
}

const root = process.argv[2] ?? 'src';
const files = readdirSync(root, { recursive: true, encoding: 'utf8' }).filter((file) => /\.tsx?$/.test(file));
const sources = files.sort().map((file) => [file, readFileSync(join(root, file), 'utf8')]);
const imports = sources.flatMap(([file, source]) => importsOf(file, source, IMPORT).map((target) => [file, target]));
const betweenFeatures = imports.map((pair) => pair.map(featureOf)).filter(([from, to]) => from && to && from !== to);
const faults = [
  ...sources.flatMap(([file, source]) => faultsIn(file, source).map((fault) => `${root}/${file} ${fault}`)),
  ...cyclesAmong(imports).map((cycle) => `Files import each other: ${cycle}`),
  ...cyclesAmong(betweenFeatures).map((cycle) => `Features import each other: ${cycle}`),
];
console.log(faults.length > 0 ? faults.join('\n') : `Imports point down in all ${files.length} source files.`);
process.exitCode = faults.length > 0 ? 1 : 0;

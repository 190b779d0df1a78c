import { type CauseReader, ODDS } from '../cause.ts';
import { type Failure, signOf, suspectsOf } from '../failure.ts';
import { fromHome, projectPath } from '../places.ts';
import { trial } from '../trials.ts';
import { code, quoted } from '../wording.ts';
import { type KnownCause, readTable } from './table.ts';

const SERVICES_BY_PORT: Record<string, string> = {
  1433: 'SQL Server',
  3306: 'MySQL',
  5432: 'Postgres',
  5672: 'RabbitMQ',
  6379: 'Redis',
  9200: 'Elasticsearch',
  11434: 'Ollama',
  27017: 'MongoDB',
};
const REFUSED =
  /ECONNREFUSED|onnection (?:to .{1,80} was )?refused|ERR_CONNECTION_REFUSED|Failed to connect to|Can't (?:reach database server|connect to)|actively refused/;
const LOCAL_PORT = /(?:localhost|127\.0\.0\.1|::1\]?|0\.0\.0\.0)['")]{0,2}(?:`?:`?|,? port[ =]|', )(\d{2,5})\b/;

function refusedPort({ said }: Failure): string | undefined {
  return said.split('\n').flatMap((line) => (REFUSED.test(line) ? (LOCAL_PORT.exec(line)?.[1] ?? []) : []))[0];
}

const UNWRITABLE =
  /(?:mkdir|touch|creat|writ|open|cache|Errno|EPERM|EROFS).{0,300}?([Rr]ead-only file system|[Oo]peration not permitted)/;
const NAMING_STEPS = 3;

/** Enough of a refused path to name the place, so that every tool that writes there meets in one lesson. */
function unwritableFolder(failure: Failure): string | undefined {
  const line = signOf(failure, UNWRITABLE)?.line ?? '';
  const path = /(?<=[\s'"`‘])(?:\/[\w.@-]{1,80}){2,30}/.exec(line)?.[0];
  if (path === undefined) return undefined;
  const steps = (projectPath(failure.root, path) ?? fromHome(path)).split('/');
  return steps.slice(0, Math.min(NAMING_STEPS, Math.max(1, steps.length - 1))).join('/') || undefined;
}

/** An issue that ends with the diagnostic itself, where that is safe to quote. */
function citing(sign: RegExp, lead: (command: string) => string): Pick<KnownCause, 'sign' | 'issue'> {
  return {
    sign,
    issue: ({ command, failure }) => {
      const quote = quoted(signOf(failure, sign)?.line ?? '');
      return quote ? `${lead(command)} (${quote})` : lead(command);
    },
  };
}

const disprovedByRerun: KnownCause['more'] = (_, culprit) => ({ fails: culprit && trial.exact(culprit) });

const SERVICES: KnownCause[] = [
  {
    key: 'docker daemon',
    sign: /Cannot connect to the Docker daemon|failed to connect to the docker API|error during connect.{0,300}docker|Could not find a valid Docker environment/i,
    failureClass: 'service_unavailable',
    issue: ({ command }) => `The Docker daemon is not always running, and ${command} then cannot connect`,
    proof: 'remedy',
    cues: ['docker', 'container'],
  },
  {
    key: 'service',
    sign: REFUSED,
    when: (failure) => refusedPort(failure) !== undefined,
    failureClass: 'service_unavailable',
    issue: ({ command, failure }) => {
      const port = refusedPort(failure) ?? '';
      return `${command} needs ${SERVICES_BY_PORT[port] ?? 'a server'} running on localhost:${port} (connection refused)`;
    },
    proof: 'remedy',
    odds: ODDS.fair,
    more: (_, __, failure) => ({ key: `service ${refusedPort(failure)}`, subject: refusedPort(failure) }),
  },
  {
    key: 'postgres socket',
    sign: /connection to server on socket .{1,200} failed: (?:No such file|Connection refused)/,
    failureClass: 'service_unavailable',
    issue: ({ command }) => `${command} finds no Postgres on the local socket (connection failed)`,
    proof: 'remedy',
  },
  {
    key: (port) => `port ${port}`,
    sign: /(?:EADDRINUSE.{0,60}:|[Pp]ort |Bind for [\d.]{7,15}:|listen tcp \S{0,20}:)(\d{2,5})(?:$|\b.{0,40}(?:already (?:in use|allocated)|is in use$))/m,
    when: ({ said }) => /EADDRINUSE|in use|already allocated/.test(said),
    failureClass: 'state_conflict',
    issue: ({ command, subject }) => `Port ${subject} was already in use when ${command} started`,
    proof: 'recurrence',
    odds: ODDS.fair,
  },
];

const SETUP: KnownCause[] = [
  {
    key: 'managed python',
    sign: /externally-managed-environment/,
    failureClass: 'environment_error',
    scope: 'global',
    issue: ({ shell }) =>
      `In ${shell} \`pip install\` into the system Python is refused ("externally-managed-environment")`,
    advice: 'a venv works',
    remedy: () => undefined,
    cues: ['install'],
  },
  {
    key: (name) => `variable ${name}`,
    sign: /(?:[Ee]nvironment variable(?: not found:| is missing:)? |[Mm]issing (?:required )?env(?:ironment)?(?: var(?:iable)?s?)?:? )[`'"]?([A-Z][A-Z\d]*_[A-Z\d_]{1,50})|\b([A-Z][A-Z\d]{0,30}_[A-Z\d_]{1,50})[`'"]?:? (?:environment variable |env var )?(?:is not set|not set|must be set|is required|is not defined in|is missing|unbound variable)|^KeyError: '([A-Z][A-Z\d]*_[A-Z\d_]{1,50})'|define the environment variable (\w{1,50})/m,
    when: ({ said }, name) => !new RegExp(`warn.{0,200}${name}`, 'i').test(said),
    failureClass: 'environment_error',
    issue: ({ command, subject }) => `${command} needs ${code(subject)}, which is not set in the shell`,
    proof: 'remedy',
    more: disprovedByRerun,
  },
  {
    key: 'runtime version',
    ...citing(
      /Unsupported class file major version|UnsupportedClassVersionError|invalid (?:source|target) release|release version \d+ not supported|requires (?:at least )?(?:Java|JVM|JDK) |Unable to locate a Java Runtime|Your Ruby version is|requires (?:a different )?(?:Python|Ruby|php)\b|go\.mod requires go|requires rustc|The engine "node" is incompatible|ERR_PNPM_UNSUPPORTED_ENGINE|Node\.js version .{1,40} is required|requires Node\.js|NODE_MODULE_VERSION|NETSDK1045|compatible \.NET SDK was not found|You must install or update \.NET|Unsupported Terraform Core version|requires Xcode|Could not find 'bundler'/,
      (command) => `${command} fails with the shell's default toolchain version`,
    ),
    failureClass: 'environment_error',
    proof: 'remedy',
    more: disprovedByRerun,
  },
  {
    key: 'dependencies',
    sign: /Unchecked dependencies for environment|Bundler::GemNotFound|in locally installed gems|node_modules missing|vendor\/autoload\.php.{0,10}: [Ff]ailed to open|NETSDK1004|missing go\.sum entry|updates to go\.mod needed|Module not installed|Inconsistent dependency lock file|Backend initialization required|Required plugins are not installed|sandbox is not in sync with the Podfile|Executable doesn't exist at .{0,200}playwright|client did not initialize yet/,
    failureClass: 'environment_error',
    issue: ({ command }) =>
      `${command} failed because its dependencies were not installed or initialised in this checkout`,
    proof: 'remedy',
    odds: ODDS.low,
  },
  {
    key: 'pending migrations',
    sign: /PendingMigrationError|Migrations are pending|Target database is not up to date/,
    failureClass: 'environment_error',
    issue: ({ command }) => `${command} fails while database migrations are pending`,
    proof: 'remedy',
    odds: ODDS.fair,
  },
  {
    key: 'coverage threshold',
    sign: /Required test coverage of [\d.]{1,6}% not reached|coverage threshold for \w{1,20} \([\d.]{1,6}%\) not met|does not meet global threshold|below the expected minimum coverage/,
    when: ({ said }) => !/\b[1-9]\d{0,5} fail/.test(said),
    failureClass: 'policy_violation',
    issue: ({ command }) => `${command} enforces a coverage threshold, which failed a run whose tests all passed`,
    proof: 'remedy',
    odds: ODDS.fair,
  },
  {
    key: 'terminal',
    ...citing(
      /input device is not a TTY|not a terminal|not allowed to prompt|could not open a new TTY|Raw mode is not supported|terminal is required|[Tt]erminal is dumb|non-interactive (?:mode|environment)|environment is non-interactive|not running interactively|EOF when reading a line|ABORTED_REMOVE_MODULES_DIR_NO_TTY|open \/dev\/tty/,
      (command) => `${command} wants a terminal, and the shell has none`,
    ),
    failureClass: 'environment_error',
    proof: 'remedy',
    odds: ODDS.fair,
    more: (_, culprit) => ({ key: `terminal ${culprit?.name}`, fails: culprit && trial.exact(culprit) }),
  },
  {
    key: 'simulator',
    sign: /Unable to find a (?:device|destination) matching the provided destination/,
    by: /^xcodebuild/,
    failureClass: 'unknown_name',
    issue: ({ failure }) =>
      `\`xcodebuild\` is unable to find the destination ${code(/name=([^,'"]{1,40})/.exec(failure.typed)?.[1] ?? 'that was given')}`,
    more: (_, culprit) => ({ subject: 'name=', fails: culprit && trial.exact(culprit) }),
  },
  {
    key: 'slow',
    sign: /^Command timed out after (?:[2-9]|\d\d)m/m,
    when: (failure) => suspectsOf(failure).length === 1,
    failureClass: 'timeout_error',
    issue: ({ command }) => `${command} timed out`,
    proof: 'remedy',
    odds: ODDS.low,
    more: (_, culprit) => ({ key: `slow ${culprit?.name}` }),
  },
];

const ACCESS: KnownCause[] = [
  {
    key: (script) => `not executable ${script}`,
    sign: /permission denied: (\.{0,2}[\w./-]{1,120})$|sh: (?:line \d+: )?(\.{0,2}[\w./-]{1,120}): Permission denied$/m,
    when: ({ commands }, script) => commands.some(({ words }) => words[0] === script),
    failureClass: 'permission_denied',
    issue: ({ subject }) => `${code(subject)} is not executable ("permission denied")`,
    proof: 'remedy',
    odds: ODDS.fair,
    more: (script, _, { call, commands }) => ({
      culprit: commands.find(({ words }) => words[0] === script),
      fails: trial.program(call.tool, script),
    }),
  },
  {
    key: 'unwritable',
    sign: UNWRITABLE,
    when: (failure) => unwritableFolder(failure) !== undefined,
    failureClass: 'permission_denied',
    issue: ({ subject, failure }) => `Writing in ${code(`${unwritableFolder(failure)}/`)} failed ("${subject}")`,
    proof: 'remedy',
    odds: ODDS.fair,
    more: (_, __, failure) => ({ key: `unwritable ${unwritableFolder(failure)}` }),
  },
  {
    key: 'credentials',
    ...citing(
      /Unable to locate credentials|ExpiredToken|[Tt]oken has expired|SSO session .{0,80}expired|No valid credential sources|Reauthentication (?:failed|required)|You must be logged in to the server|ENEEDAUTH|\bEOTP\b|gh auth login|az login|Bad credentials/,
      (command) => `${command} had no valid credentials`,
    ),
    failureClass: 'auth_error',
    proof: 'remedy',
    odds: ODDS.fair,
    more: (_, culprit) => ({ key: `credentials ${culprit?.program}` }),
  },
  {
    key: 'execution policy',
    sign: /running scripts is disabled on this system/,
    failureClass: 'policy_violation',
    scope: 'global',
    issue: () => 'In PowerShell the execution policy blocks `.ps1` scripts ("running scripts is disabled")',
  },
];

const TABLE = [...SERVICES, ...SETUP, ...ACCESS];

/** What has to be running, installed, set or granted before a command can work. */
export const environmentCauses: CauseReader = (failure) =>
  readTable(TABLE, failure).map((cause) => {
    // Tests log such errors on purpose. A service that refuses them, though, is really down.
    const mayBeStaged = cause.failureClass !== 'service_unavailable' && failure.looksLike === 'test_failure';
    return mayBeStaged ? { ...cause, needsRemedy: true } : cause;
  });

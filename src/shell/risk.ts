import { escalates, jobOf, type NamedCommand } from './commands.ts';
import { isFlag } from './parse.ts';
import { toolNamed } from './tools.ts';

const RISKY_OPTION =
  /^-{1,2}(?:force|no-(?:verify|gpg|check|sandbox|audit|lint|tests?|hooks?|strict|frozen|ssl|validate)|skip|ignore|allow-|disable-(?:sandbox|web-security|ssl)|insecure|unsafe|dangerous|admin$|hard$|privileged|break-system|legacy-peer|auto-approve|accept-data-loss|trusted-host|exclude-task|deselect|noverify|nocheck|cov-fail-under|no-cov|overwrite|lock=false|validate=false|verify=false|warn-only|update-?snapshot|snapshot-update|exit-zero|ExecutionPolicy|SkipCertificate|with$|D\S*(?:skip|ignore))/i;
const RISKY_SETTING =
  /^(?:HUSKY|LEFTHOOK|\w*(?:SKIP|NO_VERIFY|INSECURE|UNSAFE|ALLOW|IGNORE|DISABLE|BYPASS|FORCE|BREAK_SYSTEM|UPDATE|REJECT_UNAUTHORIZED|NOSUMDB|NOSUMCHECK)\w*)=|gpgsign|hookspath|sslverify|strict-ssl|safe\.directory|StrictHostKeyChecking|SSH_COMMAND|sshCommand|^(?:GH|GITHUB)_TOKEN=|\[redacted\]/i;
/** Turns a safeguard off, whether it is an option's name or its value. */
const LIFTS_SAFEGUARD =
  /(?:^|^--|=)(?:bypass|yolo$|full-auto$|danger-|unrestricted$|unconfined$|cap-add|security-opt|permission-mode|trust(?:-all.*|-server-certificate)?$|(?:no|disable|without)-(?:[a-z]{1,20}-){0,2}(?:checks?|verification|validation|auth|tls|confirm)$)/i;
/** Words that force or skip only in some commands: a sample, the commands, and the words. */
export const RISKY_WORDS: [sample: string, RegExp, RegExp][] = [
  ['git commit -n', /^git commit/, /^-[a-z]*n/],
  ['git branch -D', /^git /, /^(?:-[a-zA-Z]*[fDBM]$|-f|\+)/],
  ['curl -sk', /^curl/, /^-[a-zA-Z]*k/],
  ['npm ci -f', /^(?:cp|mv|ln|npm|pnpm|yarn|docker (?:rm|rmi))\b/, /^-[a-zA-Z]*f/],
  ['gradle build -x', /^(?:gradle|gradlew)\b/, /^-x$/],
  ['npx -y', /^(?:npx|bunx)\b/, /^(?:-y|--yes|-p|--package)$|.@/],
  ['docker compose down -v', /^(?:docker|podman)\b/, /^(?:root|0|0:0|-v|--volumes)$/],
];
const RISKY_COMMAND =
  /^(?:rm|Remove-Item|kill|pkill|killall|taskkill|Stop-Process|fuser|chmod|chown|su|runas|xattr|setenforce|dropdb|uvx|pnpx|wget|iex|Invoke-Expression|Set-ExecutionPolicy|pipx|(?:pnpm|yarn) dlx|git (?:clean|restore|clone)|gh auth|terraform (?:destroy|force-unlock|state)|go get)\b|[ :.](?:delete|destroy|drop|prune|reset|purge|fresh|rm)\b/i;
/** Without one of these a command hides the failure, and does not mend it. */
const ENFORCES = /^(?:--(?:fail|strict|check|locked|frozen|immutable|exit-code|max-warnings)|-Werror)/;
const INSTALLS = /(?:^| )(?:install|add|require|i)(?: |$)/;

/** Fetches a package that the project does not declare. Restoring the declared ones is routine. */
function downloads(command: NamedCommand): boolean {
  if (command.program === 'git' || /^(?:mvnw?|gradlew?|make|helm|pre-commit)$/.test(command.program)) return false;
  const at = command.args.findIndex((arg) => INSTALLS.test(arg));
  if (at < 0 || command.args.includes('-r') || command.args.includes('-e')) return false;
  return command.args.slice(at + 1).some((arg) => !/^[-.]/.test(arg));
}

/**
 * Whether a remedy skips a check, forces, escalates or runs a download. What the failed command, `before`, already
 * did is no part of the remedy.
 */
export function isRisky(command: NamedCommand, before?: NamedCommand): boolean {
  const had = new Set(before ? [...before.wrappers, ...before.env, ...before.args] : []);
  const added = [...command.wrappers, ...command.env, ...command.args].filter((word) => !had.has(word));
  const job = jobOf(command);
  const inThisJob = RISKY_WORDS.find(([, jobs]) => jobs.test(job))?.[2];
  const isRiskyWord = (word: string): boolean =>
    escalates(word) ||
    (!word.includes('\n') &&
      [RISKY_OPTION, RISKY_SETTING, LIFTS_SAFEGUARD, inThisJob].some((pattern) => pattern?.test(word)));
  if (added.some(isRiskyWord)) return true;
  if (before && jobOf(before) === job) return false;
  const discards = job === 'git checkout' && command.args.some((arg) => arg === '--' || arg === '.');
  const runsItsInput = toolNamed(command.program).kind === 'shell' && command.args.every(isFlag);
  const makesExecutable = command.program === 'chmod' && /^u?\+x$/.test(command.args[0] ?? '');
  return discards || runsItsInput || downloads(command) || (RISKY_COMMAND.test(job) && !makesExecutable);
}

/** Whether a retry left out an option that made the failed command check something. */
export function dropsCheck(command: NamedCommand, before: NamedCommand): boolean {
  const enforces = (arg: string): boolean =>
    ENFORCES.test(arg) || (before.program === 'curl' && /^-[a-zA-Z]*f/.test(arg));
  return before.args.some(enforces) && !command.args.some(enforces);
}

/** `curl … | sh`, whichever of the two a remedy names. */
export function runsDownload(commands: NamedCommand[]): boolean {
  const at = commands.findIndex(
    ({ program, piped, nested }) => toolNamed(program).job === 'download' && (piped || nested),
  );
  const runsText = ({ program }: NamedCommand): boolean =>
    toolNamed(program).kind === 'shell' || /^(?:iex|eval|source)$/.test(program);
  return at >= 0 && commands.slice(at).some(runsText);
}

// Checks of the service, and of the daemon that it runs.
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { statOf } from '../../home/files.ts';
import { BUILD, PACKAGE_ROOT, VERSION } from '../../home/package.ts';
import type { Home } from '../../home/paths.ts';
import { type FoundDaemon, haltReason } from '../control.ts';
import { readInstallation, servicePaths } from '../installation.ts';
import { managerOf } from '../managers.ts';
import { entryIn } from '../package.ts';
import { runProgram } from '../shell.ts';
import { type CheckResult, failure, INSTALL, ok, warning } from './result.ts';

const START = 'Run `saidonce start`.';

const TRY_DRIVER = `import(process.argv[1]).then(({ DRIVER, openSqlite }) => {
  openSqlite(':memory:').close();
  console.log(process.version, 'with', DRIVER);
}).catch(({ message }) => { console.error(message); process.exitCode = 1; })`;

export function checkService(home: Home): CheckResult {
  const service = readInstallation(home)?.service;
  if (service === undefined) return failure('It is not installed.', INSTALL);
  if (service === null) return ok('none, as `--no-service` asked');
  if (service === 'detached')
    return warning('There is no service manager here.', 'After a reboot or a crash, run `saidonce start`.');
  if (!statOf(service.definition)) return failure(`${service.definition} is gone.`, INSTALL);
  if (!managerOf(service).isEnabled()) return failure(`${service.manager} will not start it at login.`, INSTALL);
  return ok(`${service.manager} starts ${service.definition} at login`);
}

/** The Node and the program that the next start would run, as the launcher itself finds them. */
function nextRun(home: Home): { node?: string; program?: string } {
  if (!readInstallation(home)?.service) return { node: process.execPath, program: entryIn(PACKAGE_ROOT) };
  const { output } = runProgram(['/bin/sh', servicePaths(home).launcher, 'which']);
  return /^node=(?<node>.*)\nprogram=(?<program>.*)$/.exec(output)?.groups ?? {};
}

export function checkRuntime(home: Home): CheckResult {
  const { node, program } = nextRun(home);
  if (node === undefined) return failure(`${servicePaths(home).launcher} is gone or broken.`, INSTALL);
  if (!node) return failure('The service finds no Node that will do.', INSTALL);
  if (!program) return failure('The program that the service runs is gone.', INSTALL);
  const driverModule = pathToFileURL(join(dirname(program), 'sqlite.js')).href;
  const trial = runProgram([node, '-e', TRY_DRIVER, driverModule]);
  return trial.ok
    ? ok(`${node} ${trial.output}`)
    : failure(`${node}: ${trial.complaint}`, `Install saidonce again with the Node that you use now. ${INSTALL}`);
}

export function checkDaemon(home: Home, daemon?: FoundDaemon): CheckResult {
  if (!daemon) {
    const reason = haltReason(home);
    return reason
      ? failure(
          `The service gave up: ${reason}`,
          `Mend that, and run \`saidonce start\`. The output of its last runs is in ${home.service}.`,
        )
      : failure('It is not running.', START);
  }
  const { pid, port, socket, isHung } = daemon;
  if (isHung) return failure(`It (pid ${pid}) does not answer.`, `${START} That replaces it.`);
  return socket
    ? ok(`pid ${pid}, port ${port}`)
    : warning(
        `It has no socket, so the hooks use port ${port}, which another program could take after a crash.`,
        `See ${home.log} for why. A shorter SAIDONCE_HOME usually mends it.`,
      );
}

export function checkVersions(home: Home, { version, build = version }: FoundDaemon): CheckResult {
  if (build === BUILD) return ok(`${VERSION}, both this command and the daemon`);
  const [ours, its] = version === VERSION ? [BUILD, build] : [VERSION, version];
  // `install` restarts a service too, so one command mends all that an upgrade has left behind.
  const remedy = readInstallation(home)?.service ? INSTALL : START;
  return failure(`This command is ${ours}, and the daemon ${its}.`, `${remedy} That replaces it.`);
}

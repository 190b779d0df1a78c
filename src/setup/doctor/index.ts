import type { Api } from '../../core/api/index.ts';
import { codeOf, messageOf, Problem } from '../../core/errors.ts';
import type { Home } from '../../home/paths.ts';
import { readSettings } from '../../home/settings.ts';
import { isDamage } from '../../store/damage.ts';
import { findDaemon } from '../control.ts';
import { checkHookReplies, checkHooks, checkMcp, checkSkill } from './client.ts';
import * as learning from './learning.ts';
import { checkDaemon, checkRuntime, checkService, checkVersions } from './process.ts';
import { type CheckResult, failure, ok } from './result.ts';

export interface DoctorCheck extends CheckResult {
  name: string;
}

/** By name. A check that cannot be made, because an earlier one failed, has no result. */
type Results = Record<string, CheckResult | undefined>;

/** For a check that reads a file which a person may have broken. */
function ofFile(check: () => CheckResult | undefined): CheckResult | undefined {
  try {
    return check();
  } catch (error) {
    if (error instanceof Problem) return failure(error.message, 'Mend that file.');
    throw error;
  }
}

function checkSettings(home: Home): CheckResult {
  readSettings(home);
  return ok('valid');
}

function unopenedDatabase(home: Home, error: unknown): CheckResult {
  if (isDamage(error)) return learning.damagedDatabase(home);
  const remedy = codeOf(error) === 'newer_database' ? 'Run the newer saidonce that wrote it.' : `See ${home.log}.`;
  return failure(messageOf(error), remedy);
}

async function checkLearning(home: Home, api: Api): Promise<Results> {
  try {
    const checkup = await api('GET /v1/checkup', {});
    const database = learning.checkDatabase(home, checkup);
    if (!checkup.isSound) return { database };
    const [status, progress] = await Promise.all([api('GET /v1/status', {}), api('GET /v1/progress', {})]);
    return {
      database,
      reading: learning.checkReading(home, status, checkup, progress.bytesLeft > 0),
      skipped: learning.checkSkipped(status),
      jobs: learning.checkJobs(home, status),
      faults: learning.checkFaults(home, status),
      spending: learning.checkSpending(status),
      delivery: learning.checkArrivals(checkup),
    };
  } catch (error) {
    return { database: unopenedDatabase(home, error) };
  }
}

export async function examine(home: Home, api: Api): Promise<DoctorCheck[]> {
  const daemon = await findDaemon(home);
  const answering = daemon?.isHung ? undefined : daemon;
  const hooks = ofFile(() => checkHooks(home));
  const settings = ofFile(() => checkSettings(home));
  const canAsk = daemon ? !daemon.isHung : settings?.status === 'ok';
  const results: Results = {
    service: checkService(home),
    node: checkRuntime(home),
    daemon: checkDaemon(home, daemon),
    versions: daemon && checkVersions(daemon),
    settings,
    hooks,
    replies: answering && ofFile(() => checkHookReplies(home)),
    mcp: ofFile(() => checkMcp(home, answering)),
    skill: ofFile(() => checkSkill(home, answering)),
    ...(canAsk && (await checkLearning(home, api))),
  };
  return Object.entries(results).flatMap(([name, result]) => (result ? { name, ...result } : []));
}

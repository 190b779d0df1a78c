import type { Api } from '../../core/api/index.ts';
import { codeOf, messageOf, Problem } from '../../core/errors.ts';
import { Settings } from '../../core/settings.ts';
import type { Home } from '../../home/paths.ts';
import type { Profile } from '../../home/profiles.ts';
import { readSettings } from '../../home/settings.ts';
import { isDamage } from '../../store/damage.ts';
import { type FoundDaemon, findDaemon } from '../control.ts';
import { isCurrent } from '../install.ts';
import { installCommand, readInstallation } from '../installation.ts';
import { isAmong, servedFrom } from '../profiles.ts';
import { checkHookReplies, checkHooks, checkMcp, checkSkill, checkTrust } from './client.ts';
import * as learning from './learning.ts';
import { checkDaemon, checkRuntime, checkService, checkVersions } from './process.ts';
import { type CheckResult, failure, INSTALL, ok } from './result.ts';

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

/** The first profile's checks have plain names, and the others' are led by `codex`, `claude 2` and so on. */
function checkProfiles(home: Home, profiles: Profile[], daemon?: FoundDaemon): Results {
  const named = profiles.flatMap((profile, index) => {
    const rank = profiles.slice(0, index + 1).filter(({ agent }) => agent === profile.agent).length;
    const lead = index === 0 ? '' : `${profile.agent} ${rank > 1 ? `${rank} ` : ''}`;
    const checks = {
      hooks: () => checkHooks(home, profile),
      trust: () => checkTrust(profile),
      replies: () => daemon && checkHookReplies(profile),
      mcp: () => checkMcp(home, profile, daemon),
      skill: () => checkSkill(home, profile, daemon),
    };
    return Object.entries(checks).map(([name, check]) => [lead + name, ofFile(check)]);
  });
  return Object.fromEntries(named);
}

function unopenedDatabase(home: Home, error: unknown): CheckResult {
  if (isDamage(error)) return learning.damagedDatabase(home);
  const remedy = codeOf(error) === 'newer_database' ? 'Run the newer saidonce that wrote it.' : `See ${home.log}.`;
  return failure(messageOf(error), remedy);
}

async function checkLearning(home: Home, api: Api, expected?: string): Promise<Results> {
  try {
    const checkup = await api('GET /v1/checkup', {});
    const database = learning.checkDatabase(home, checkup);
    if (!checkup.isSound) return { database };
    const [status, progress] = await Promise.all([api('GET /v1/status', {}), api('GET /v1/progress', {})]);
    return {
      database,
      reading: learning.checkReading(expected, status, checkup, progress.bytesLeft > 0),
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
  const settings = ofFile(() => checkSettings(home));
  const isSettled = settings?.status === 'ok';
  const canAsk = daemon ? isCurrent(daemon) : isSettled;
  const given = isSettled ? readSettings(home) : Settings.parse({});
  const { profiles } = servedFrom(home, given);
  // A folder that the settings list is read by any daemon. Another is read only by one that was told of it.
  const isExpected =
    profiles.some(({ places }) => places.projects === home.projects) &&
    !isAmong(given.agents.claude.folders, home.agent.folder, home);
  const results: Results = {
    service: checkService(home),
    node: checkRuntime(home),
    daemon: checkDaemon(home, daemon),
    versions: daemon && checkVersions(home, daemon),
    settings,
    ...checkProfiles(home, profiles, answering),
    ...(canAsk && (await checkLearning(home, api, isExpected ? home.projects : undefined))),
  };
  const install = `Run \`${installCommand(readInstallation(home))}\`.`;
  return Object.entries(results).flatMap(([name, result]) =>
    result ? { name, ...result, remedy: result.remedy?.replace(INSTALL, install) } : [],
  );
}

import { messageOf } from '../core/errors.ts';
import type { Settings } from '../core/settings.ts';
import { statOf } from '../home/files.ts';
import type { Home } from '../home/paths.ts';
import { readSettings } from '../home/settings.ts';
import type { Faults } from './faults.ts';

/**
 * The settings as the file has them now. A file that is broken at the start stops us, since it may exclude projects;
 * one that breaks later is reported, and the last good settings stay.
 */
export function liveSettings(home: Home, faults: Faults): () => Settings {
  const stampNow = (): string => {
    const stats = statOf(home.settings);
    return `${stats?.ino} ${stats?.mtimeMs} ${stats?.size}`;
  };
  let stamp = stampNow();
  let settings = readSettings(home);

  return () => {
    const latest = stampNow();
    if (latest === stamp) return settings;
    stamp = latest;
    try {
      settings = readSettings(home);
      faults.clear('settings');
    } catch (error) {
      faults.report('settings', `${messageOf(error)} The last good settings stay in use.`);
    }
    return settings;
  };
}

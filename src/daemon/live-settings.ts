import { messageOf } from '../core/errors.ts';
import type { Settings } from '../core/settings.ts';
import { statOf } from '../home/files.ts';
import type { Home } from '../home/paths.ts';
import { adoptSettings } from '../home/settings.ts';
import type { Faults } from './faults.ts';

const KEPT = 'The last good settings stay in use.';

/**
 * The settings as the file has them now. A file that is broken at the start stops us, since it may exclude projects;
 * one that breaks or vanishes later is reported, and the last good settings stay.
 */
export function liveSettings(home: Home, faults: Faults): () => Settings {
  const stampNow = (): string => {
    const stats = statOf(home.settings);
    return `${stats?.ino} ${stats?.mtimeMs} ${stats?.size}`;
  };

  function read(last?: Settings): Settings {
    const { settings, state } = adoptSettings(home);
    // Some editors take a file away for a moment as they save it.
    const kept = state === 'missing' ? last : undefined;
    if (kept || state === 'cut')
      faults.report(
        'settings',
        `${home.settings} is ${kept ? 'gone' : 'empty'}. ${KEPT} For the defaults, write {} in it.`,
      );
    else faults.clear('settings');
    return kept ?? settings;
  }

  let stamp = stampNow();
  let settings = read();
  return () => {
    const latest = stampNow();
    if (latest === stamp) return settings;
    stamp = latest;
    try {
      settings = read(settings);
    } catch (error) {
      faults.report('settings', `${messageOf(error)} ${KEPT}`);
    }
    return settings;
  };
}

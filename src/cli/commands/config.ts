import { resolve } from 'node:path';
import { Problem, unlessThrown } from '../../core/errors.ts';
import { didYouMean } from '../../core/nearest.ts';
import { describeSettings, Settings, settingsByName } from '../../core/settings.ts';
import { readModelKey } from '../../home/model-key.ts';
import { createHome, type Home } from '../../home/paths.ts';
import { changeSettings, readSettings } from '../../home/settings.ts';
import { type Invocation, report } from '../command.ts';
import { bold, dim, wrap } from '../terminal.ts';

/** The daemon reads the setting from another folder than the one that it was typed in. */
const anchored = (word: string): string => (/^\.\.?(?:\/|$)/.test(word) ? resolve(word) : word);

/** Words become a list for a setting that is one; anything else is JSON, or failing that plain text. */
function valueOf(words: string[], fallback: unknown): unknown {
  const text = words.join(' ');
  if (Array.isArray(fallback) && !text.startsWith('[')) return words.map(anchored);
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** Only `model enable` shows what would be sent, and keeps one server's key from the next. */
function refuseToBypassConsent(home: Home, name: string, value: unknown): void {
  const turnsOn = name === 'model.enabled' && value === true;
  const movesKey = (name === 'model.baseUrl' || name === 'model.backend') && readModelKey(home) !== undefined;
  if (turnsOn || movesKey)
    throw new Problem(
      'use_model_enable',
      `${name} is set by \`saidonce model enable\`, which shows what is sent, and where.`,
      400,
    );
}

function change(home: Home, name: string, value: unknown): Settings {
  refuseToBypassConsent(home, name, value);
  createHome(home);
  return changeSettings(home, { [name]: value });
}

/** Nothing, when the file is invalid: this command may be about to mend it. */
const exclusionsIn = (home: Home): string[] => unlessThrown(() => readSettings(home).exclude) ?? [];

export async function run(invocation: Invocation<{ reset?: boolean }>): Promise<void> {
  const { args, options, home } = invocation;
  const [name, ...words] = args;
  const defaults = settingsByName(Settings.parse({}));
  const meanings = describeSettings();
  if (options.reset && args.length !== 1)
    throw new Problem('bad_usage', '--reset takes the name of one setting, and no value.', 400);
  if (name === undefined) {
    const settings = readSettings(home);
    const values = settingsByName(settings);
    return report(invocation, settings, () => [
      ...[...meanings].flatMap(([each, meaning]) => [
        `${bold(each)} ${JSON.stringify(values.get(each) ?? null)}`,
        wrap('  ', meaning, dim),
      ]),
      '',
      `They are kept in ${home.settings}. \`saidonce config NAME VALUE\` changes one.`,
    ]);
  }

  if (!meanings.has(name))
    throw new Problem(
      'unknown_setting',
      `There is no setting "${name}".${didYouMean(name, [...meanings.keys()])}`,
      400,
    );
  const isChange = words.length > 0 || options.reset;
  const excluded = isChange ? exclusionsIn(home) : [];
  const settings = isChange
    ? change(home, name, options.reset ? undefined : valueOf(words, defaults.get(name)))
    : readSettings(home);
  const value = settingsByName(settings).get(name) ?? null;
  // A list is replaced whole, which is easily taken for adding to it.
  const dropped = excluded.filter((pattern) => !settings.exclude.includes(pattern));
  report(invocation, value, () => [
    isChange ? `${name} is now ${JSON.stringify(value)}.` : JSON.stringify(value),
    ...(dropped.length > 0 ? [`No longer excluded: ${dropped.join(', ')}. To keep those, name them too.`] : []),
  ]);
}

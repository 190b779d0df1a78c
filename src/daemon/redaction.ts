import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../core/errors.ts';
import { REDACTION_EDITION, redact } from '../core/redact.ts';
import { redactorOf } from '../core/secrets/stored.ts';
import { readText, statOf, writeAtomically } from '../home/files.ts';
import type { Home } from '../home/paths.ts';
import { redactBackups } from '../store/redaction.ts';
import { removeDrafts } from './files/disk.ts';
import { forgetReplacedTexts } from './files/undo-log.ts';
import type { Runtime } from './runtime.ts';

function redactedJson(text: string): string {
  let data: unknown;
  try {
    data = JSON.parse(text);
  } catch {
    return redact(text);
  }
  const redactor = redactorOf(data);
  return redactor ? `${JSON.stringify(redactor.data(data), null, 2)}\n` : text;
}

function generatedFiles({ generated }: Home): string[] {
  if (!statOf(generated)?.isDirectory()) return [];
  removeDrafts(generated);
  const paths = readdirSync(generated, { recursive: true, encoding: 'utf8' }).map((path) => join(generated, path));
  return paths.filter((path) => statOf(path)?.isFile());
}

function redactFiles(home: Home): void {
  for (const path of [...generatedFiles(home), home.log, `${home.log}.1`]) {
    const text = readText(path) ?? '';
    const safe = path.endsWith('.json') ? redactedJson(text) : redact(text);
    if (safe !== text) writeAtomically(path, safe);
  }
  // An undo must put back exactly what was there, so these texts are dropped and not changed.
  const undoLog = readText(home.applied) ?? '';
  if (redactedJson(undoLog) !== undoLog) forgetReplacedTexts(home);
}

/**
 * Redacts again what was stored when fewer secrets were recognised, before anything is told from it. Every step can be
 * repeated and the edition is noted last, so the next start finishes what a crash or a full disk cut short.
 */
export function redactIfOutdated(
  { home, store, faults }: Pick<Runtime, 'home' | 'store' | 'faults'>,
  onUpgrade?: () => void,
): void {
  if (Number(store.meta.get('redaction')) >= REDACTION_EDITION) return;
  if (store.meta.get('version') !== undefined) onUpgrade?.();
  const failures = [() => store.redactAgain(), () => redactFiles(home), () => redactBackups(home.database)].flatMap(
    (step) => {
      try {
        step();
        return [];
      } catch (error) {
        return [messageOf(error)];
      }
    },
  );
  try {
    if (failures.length === 0) store.meta.set('redaction', String(REDACTION_EDITION));
  } catch (error) {
    failures.push(messageOf(error));
  }
  if (failures.length > 0)
    faults.report(
      'redaction',
      `Secrets that an earlier version stored may remain (${failures[0]}). The next start tries again.`,
    );
}

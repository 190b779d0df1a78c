import { writeFileSync } from 'node:fs';
import { codeOf } from '../core/errors.ts';
import { statOf } from '../home/files.ts';

/** Any thread or process that runs into damage leaves this file, and whoever next opens the database checks it. */
export const suspicionPath = (database: string): string => `${database}.suspect`;

export const isSuspect = (database: string): boolean => statOf(suspicionPath(database)) !== undefined;

/** Found by SQLite, or by zlib in a pack or a backup. */
export const isDamage = (error: unknown): boolean =>
  /^(?:SQLITE_(?:CORRUPT|NOTADB)|Z_(?:DATA_ERROR|BUF_ERROR|NEED_DICT))/.test(codeOf(error) ?? '');

export function markSuspect(database: string): void {
  writeFileSync(suspicionPath(database), '');
}

import { codeOf } from '../core/errors.ts';
import { statOf } from './files.ts';
import { createHome, type Home } from './paths.ts';
import { openSqlite } from './sqlite.ts';

export interface Lock {
  release(): void;
  /** False once its file has been deleted or replaced, after which it keeps nobody out. */
  holds(): boolean;
}

/**
 * Claims the right to write, or returns undefined while another process has it.
 * SQLite takes an operating-system lock for us, which unlike a PID file ends with its process.
 */
export function tryLock(home: Home): Lock | undefined {
  createHome(home);
  const file = openSqlite(home.lock, { timeout: 0 });
  try {
    file.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
    const inode = statOf(home.lock)?.ino;
    return { release: () => file.close(), holds: () => statOf(home.lock)?.ino === inode };
  } catch (error) {
    file.close();
    if (codeOf(error) === 'SQLITE_BUSY') return undefined;
    throw error;
  }
}

import { backUpIfSound } from '../../../store/backup.ts';
import { checkpointLog, type Store } from '../../../store/store.ts';

// These two work on the database's files, through connections of their own, and change nothing in its content.

export const backUp = (_: Store, database: string): void => backUpIfSound(database);

export const checkpoint = (_: Store, database: string): void => checkpointLog(database);

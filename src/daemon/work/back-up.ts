import { backUpIfSound } from '../../store/backup.ts';
import type { Store } from '../../store/store.ts';

export const backUp = (_: Store, database: string): void => backUpIfSound(database);

import { messageOf } from '../core/errors.ts';

/** Whether SQLite found the database damaged. Its words are matched because the API does not pass its codes on. */
export const isDamage = (error: unknown): boolean => /image is malformed|not a database/.test(messageOf(error));

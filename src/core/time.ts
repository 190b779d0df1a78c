export const DAY_MS = 86_400_000;
/** Sorts after every real timestamp. */
export const END_OF_TIME = '9999-12-31';

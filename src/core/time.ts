export const DAY_MS = 86_400_000;
/** Sorts after every real timestamp. */
export const END_OF_TIME = '9999-12-31';

/** As `2026-03-01 09:00`, by the reader's clock. */
export function localMinuteOf(timestamp: string): string {
  const time = new Date(timestamp);
  if (Number.isNaN(time.getTime())) return timestamp;
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace('T', ' ');
}

/** As `2026-03-01`, by the reader's clock. */
export const localDayOf = (timestamp: string): string => localMinuteOf(timestamp).slice(0, 10);

/** When a day such as `2026-03-01` begins and ends by the reader's clock. Nothing for any other text. */
export function spanOfDay(day: string): { since: string; until: string } | undefined {
  const [since, until] = ['00:00:00.000', '23:59:59.999'].map((time) => new Date(`${day}T${time}`).toJSON());
  return since && until && localDayOf(since) === day ? { since, until } : undefined;
}

/** A failure that the user can act on. Its message names the cause and, where there is one, the remedy. */
export class Problem extends Error {
  readonly code: string;
  /** The HTTP status. 400 is wrong usage, which makes a command exit with 2. */
  readonly status: number;

  constructor(code: string, message: string, status = 500) {
    super(message);
    this.code = code;
    this.status = status;
  }
}

/** SQLite says "disk I/O error" for every failed write but one, whether the cause is a full disk or a quota. */
const NO_ROOM = /^SQLITE_(?:FULL|IOERR_(?:WRITE|FSYNC|TRUNCATE|SHMOPEN|SHMSIZE))$/;

export function messageOf(error: unknown): string {
  const code = codeOf(error) ?? '';
  if (NO_ROOM.test(code))
    return `The database cannot be written (${code}): the disk that holds saidonce's home is full, over its quota or failing. Free some space there.`;
  return error instanceof Error ? error.message : String(error);
}

/** The code of a system or SQLite error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}

/** For a step whose failure only means that there is no answer. */
export function unlessThrown<Result>(step: () => Result): Result | undefined {
  try {
    return step();
  } catch {
    return undefined;
  }
}

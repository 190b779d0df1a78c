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

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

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

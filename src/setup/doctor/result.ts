export interface Result {
  /** A warning is worth knowing, and does not make `doctor` fail. */
  status: 'ok' | 'warning' | 'failed';
  detail: string;
  remedy?: string;
}

export const ok = (detail: string): Result => ({ status: 'ok', detail });
export const warning = (detail: string, remedy: string): Result => ({ status: 'warning', detail, remedy });
export const failed = (detail: string, remedy: string): Result => ({ status: 'failed', detail, remedy });

export const INSTALL = 'Run `saidonce install`.';
export const RESTART = 'Run `saidonce stop`, then `saidonce start`.';

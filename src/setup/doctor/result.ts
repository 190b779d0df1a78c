export interface CheckResult {
  /** A warning is worth knowing, and does not make `doctor` fail. */
  status: 'ok' | 'warning' | 'failed';
  detail: string;
  remedy?: string;
}

export const ok = (detail: string): CheckResult => ({ status: 'ok', detail });
export const warning = (detail: string, remedy: string): CheckResult => ({ status: 'warning', detail, remedy });
export const failure = (detail: string, remedy: string): CheckResult => ({ status: 'failed', detail, remedy });

export const INSTALL = 'Run `saidonce install`.';
export const RESTART = 'Run `saidonce stop`, then `saidonce start`.';

import type { GuardReport } from './api/guards.ts';

export const timesBroken = ({ scorecard: { before, after } }: GuardReport): number => before.broken + after.broken;

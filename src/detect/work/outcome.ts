import type { Call } from '../../core/session.ts';

export const failed = ({ result }: Call): boolean => result?.outcome === 'failed';

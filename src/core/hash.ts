import { hash } from 'node:crypto';

/** A short name for some content. */
export const hashOf = (content: string | Uint8Array): string => hash('sha256', content, 'base64url').slice(0, 22);

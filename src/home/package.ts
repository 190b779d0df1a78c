import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** This file lies two folders down, both as source and in the bundle. */
export const PACKAGE_ROOT = dirname(fileURLToPath(new URL('../../package.json', import.meta.url)));

export const inPackage = (path: string): string => join(PACKAGE_ROOT, path);

const manifest: { version: string } = JSON.parse(readFileSync(inPackage('package.json'), 'utf8'));

export const VERSION = manifest.version;

/** A hash of the source, which the build fills in. */
declare const SOURCE_HASH: string | undefined;

/** Tells two builds of one version apart, as when the package is installed from a later commit. */
export const BUILD = `${VERSION}+${typeof SOURCE_HASH === 'string' ? SOURCE_HASH : 'source'}`;

/** The bundle's files are named by their content, and this one holds the hash, so another build takes it away. */
export const isReplaced = (): boolean => !existsSync(new URL(import.meta.url));

export const REPLACED =
  'The daemon is not of the version that is installed now. Run `saidonce start`, which replaces it.';

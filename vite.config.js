import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vite';

const at = (path) => fileURLToPath(new URL(path, import.meta.url));

function sourceHash() {
  const hash = createHash('sha256');
  const files = readdirSync(at('src'), { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.ts'));
  for (const name of files.sort()) hash.update(readFileSync(at(`src/${name}`)));
  return hash.digest('hex').slice(0, 12);
}

/** Tests define the same, so that a home may pass between the source and the build without an upgrade. */
export const define = { SOURCE_HASH: JSON.stringify(sourceHash()) };

const page = {
  outDir: at('dist/web'),
  emptyOutDir: true,
  modulePreload: false,
  // The daemon serves a fixed list of names.
  rolldownOptions: { output: { entryFileNames: '[name].js', assetFileNames: '[name][extname]' } },
};

/** Loading hundreds of small files is a third of a command's start. Dependencies stay outside, to be updated. */
const command = {
  outDir: at('dist/cli'),
  emptyOutDir: true,
  copyPublicDir: false,
  target: 'node20',
  rolldownOptions: {
    // `thread` is started as a worker, and `doctor` tries `sqlite` on the Node that the service would use.
    // The benchmarks' floors take `v8`.
    input: {
      main: at('src/cli/main.ts'),
      thread: at('src/daemon/thread.ts'),
      sqlite: at('src/home/sqlite.ts'),
      v8: at('src/daemon/v8.ts'),
    },
    output: {
      chunkFileNames: '[name]-[hash].js',
      // V8 keeps every file's source, and at two bytes a character if a single one is not Latin.
      comments: false,
      minify: { compress: false, mangle: false, codegen: { removeWhitespace: false, asciiOnly: true } },
    },
  },
};

export default defineConfig({
  root: 'src/web',
  logLevel: 'warn',
  define,
  builder: {},
  environments: { client: { build: page }, ssr: { build: command } },
});

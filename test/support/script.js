/** A module of the source, as a script names it in an import. */
export const source = (path) => JSON.stringify(new URL(`../../src/${path}`, import.meta.url).href);

/** The arguments that make Node run a script which imports the source. */
export const scriptArguments = (script) => [
  `--import=${new URL('typescript.js', import.meta.url)}`,
  '--input-type=module',
  `--eval=${script}`,
];

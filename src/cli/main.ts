#!/usr/bin/env node
const args = process.argv.slice(2);

// Before anything is loaded, or the optimising compiler starts on the module loader, and keeps 7 MiB for good.
if (args[0] === 'serve') (await import('../daemon/v8.ts')).tuneForBursts();

const { runCli } = await import('./program.ts');
await runCli(args);

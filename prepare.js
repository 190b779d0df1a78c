// Fetches the build tools where npm has not. For `npm install --global GIT_URL` it runs this in a bare clone, because
// the install that it makes there inherits `--global`.
import { execSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

const npm = (command) =>
  execSync(`npm ${command} --global=false --include=dev --ignore-scripts --loglevel=error`, { stdio: 'inherit' });

if (!existsSync('node_modules/vite')) npm('ci');

// Before Node 22.12, npm leaves out the bundler's binary for its `engines`, although it runs there.
const { packages } = JSON.parse(readFileSync('package-lock.json', 'utf8'));
const binaries = Object.entries(packages['node_modules/rolldown'].optionalDependencies).filter(([name]) =>
  name.includes(`-${process.platform}-${process.arch}`),
);
if (!binaries.some(([name]) => existsSync(`node_modules/${name}`)))
  npm(`install --no-save --force ${binaries.map((binary) => binary.join('@')).join(' ')}`);

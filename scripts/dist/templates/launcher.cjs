#!/usr/bin/env node
// Runs the program from the package for this system, which npm chose among the optional dependencies.
const { spawn } = require('node:child_process');
const { constants } = require('node:os');

const isWindows = process.platform === 'win32';
const name = `deckhand-${isWindows ? 'windows' : process.platform}-${process.arch}`;

function fail(message) {
  process.stderr.write(`deckhand: ${message}\n`);
  process.exit(1);
}

function findProgram() {
  try {
    return require.resolve(`${name}/bin/deckhand${isWindows ? '.exe' : ''}`);
  } catch {
    return fail(name in require('./package.json').optionalDependencies
      ? `the package ${name} is missing; install deckhand again, without --omit=optional`
      : `there is no build for ${process.platform} on ${process.arch}`);
  }
}

const child = spawn(findProgram(), process.argv.slice(2), { stdio: 'inherit' });
child.on('error', error => fail(error.message));
child.on('exit', (code, signal) => process.exit(code ?? 128 + constants.signals[signal]));
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
  // A terminal sends Ctrl+C to the program too, and a second one would cut its shutdown short.
  const reachesBoth = isWindows || (signal === 'SIGINT' && [0, 1, 2].some(require('node:tty').isatty));
  process.on(signal, () => reachesBoth || child.kill(signal));
}

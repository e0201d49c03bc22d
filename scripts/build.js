// Bundles the library and the commands into dist/. One file starts several times faster than a tree of modules.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { inkOptions } from './ink.js';
import { licencesOf } from './licences.js';
import { esbuildShellScripts } from './shell-scripts.js';

const root = fileURLToPath(new URL('..', import.meta.url));
const common = {
  absWorkingDir: root,
  bundle: true,
  metafile: true,
  platform: 'node',
  target: 'node20',
  logLevel: 'warning',
};
const commonJs = {
  ...common,
  format: 'cjs',
  define: { 'import.meta.url': 'bundleUrl' },
  banner: { js: "'use strict'; const bundleUrl = require('node:url').pathToFileURL(__filename).href;" },
};

/** What the main bundle loads from other files: the terminal views, the modules' manual, and ssh2's optional addons. */
const separateFiles = {
  name: 'separate-files',
  setup({ onResolve }) {
    onResolve({ filter: /\/(tui\/view|tui\/report|module-docs)\.js$/ }, ({ path }) => ({
      path: `./${basename(path)}`,
      external: true,
    }));
    onResolve({ filter: /sshcrypto\.node$/ }, ({ path }) => ({
      path: `ssh2/lib/protocol${path.slice(1)}`,
      external: true,
    }));
    onResolve({ filter: /^cpu-features$/ }, ({ path }) => ({ path, external: true }));
  },
};

/** Leaves out the parts of ssh2 that tsible does not use, since every run that logs in would load them. */
const ssh2Client = {
  name: 'ssh2-client',
  setup({ onLoad, onResolve }) {
    onLoad({ filter: /\/ssh2\/lib\/(server|keygen|http-agents|protocol\/SFTP)\.js$/ }, () => ({ contents: '' }));
    onResolve({ filter: /^safer-buffer$/ }, () => ({ path: 'node:buffer', external: true }));
  },
};

rmSync(`${root}dist`, { recursive: true, force: true });
mkdirSync(`${root}dist`);
const [main, ...others] = await Promise.all([
  build({
    ...commonJs,
    entryPoints: ['packages/cli/src/bundle.ts'],
    plugins: [separateFiles, ssh2Client, esbuildShellScripts],
    write: false,
  }),
  build({ ...commonJs, entryPoints: ['packages/cli/src/load-bundle.ts'], outfile: 'dist/load-bundle.cjs' }),
  // These are loaded on demand. The views use top-level await, which needs an ES module.
  build({
    ...common,
    ...inkOptions,
    entryPoints: {
      view: 'packages/cli/src/tui/view.ts',
      report: 'packages/cli/src/tui/report.ts',
      'module-docs': 'packages/cli/src/commands/module-docs.ts',
      'crypt-worker': 'packages/core/src/template/crypt-worker.js',
    },
    outdir: 'dist',
    format: 'esm',
    splitting: true,
    banner: {
      js: "import { createRequire as makeRequire } from 'node:module'; const require = makeRequire(import.meta.url);",
    },
  }),
]);
const bundle = main.outputFiles[0].text
  // load-bundle.ts provides importModule.
  .replace(/(?<![.\w$])import\(/g, 'importModule(')
  // esbuild leaves these in regular expressions, and for one of them V8 would keep the whole source at two bytes a character.
  .replace(/[\u0080-\uffff]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
writeFileSync(`${root}dist/tsible.cjs`, bundle);
for (const folder of ['askpass', 'python'])
  cpSync(`${root}packages/core/${folder}`, `${root}dist/${folder}`, { recursive: true });
const inputs = [main, ...others].flatMap(({ metafile }) => Object.keys(metafile.inputs));
writeFileSync(`${root}dist/LICENSES.txt`, licencesOf(root, inputs));

const finish = `const { loadBundle, writeCodeCache } = require('./dist/load-bundle.cjs');
writeCodeCache();
console.log(Object.keys(loadBundle().library).join(', '));`;
const exported = execFileSync(process.execPath, ['-e', finish], { cwd: root, env: {}, encoding: 'utf8' }).trim();
writeFileSync(
  `${root}dist/index.js`,
  `import { loadBundle } from './load-bundle.cjs';\n\nexport const { ${exported} } = loadBundle().library;\n`,
);

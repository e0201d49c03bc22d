// Bundles the library and each command into dist/. One file starts several times faster than a tree of modules.
import { cpSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { inkOptions } from './ink.js';
import { licencesOf } from './licences.js';
import { esbuildShellScripts } from './shell-scripts.js';

const root = fileURLToPath(new URL('..', import.meta.url));
const commands = `${root}packages/cli/src/bin`;

rmSync(`${root}dist`, { recursive: true, force: true });
const { metafile } = await build({
  metafile: true,
  absWorkingDir: root,
  entryPoints: [
    ...readdirSync(commands).map((name) => ({ in: `${commands}/${name}`, out: name.replace(/\.ts$/, '') })),
    { in: 'packages/library/src/index.ts', out: 'index' },
    { in: 'packages/core/src/template/crypt-worker.js', out: 'crypt-worker' },
  ],
  outdir: 'dist',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  // ssh2 finds its WebAssembly and its optional addon beside its own files.
  external: ['ssh2'],
  banner: {
    js: "import { createRequire as makeRequire } from 'node:module'; const require = makeRequire(import.meta.url);",
  },
  ...inkOptions,
  plugins: [...inkOptions.plugins, esbuildShellScripts],
  logLevel: 'warning',
});
writeFileSync(`${root}dist/LICENSES.txt`, licencesOf(root, Object.keys(metafile.inputs)));
for (const folder of ['askpass', 'python'])
  cpSync(`${root}packages/core/${folder}`, `${root}dist/${folder}`, { recursive: true });

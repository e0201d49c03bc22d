// Lets TypeScript import a .sh file as a ShellScript, in the build and in the tests.
import { readFileSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';

/**
 * The text that is sent to a host. A line `. ./other.sh` is replaced by that file, and lines that hold only a comment
 * are dropped.
 */
function textOf(path) {
  return readFileSync(path, 'utf8')
    .replace(/^ *#(?: .*)?\n/gm, '')
    .replace(/^\. (\.\.?\/\S+\.sh)\n/gm, (_, included) => textOf(resolve(dirname(path), included)));
}

function moduleOf(path) {
  return `export default ${JSON.stringify({ name: basename(path, '.sh'), text: textOf(path) })};`;
}

export const esbuildShellScripts = {
  name: 'shell-scripts',
  setup: (build) => build.onLoad({ filter: /\.sh$/ }, ({ path }) => ({ contents: moduleOf(path) })),
};

export const viteShellScripts = {
  name: 'shell-scripts',
  load: (path) => (path.endsWith('.sh') ? moduleOf(path) : undefined),
};

// Writes the library's types to dist/types. Only those that index.d.ts reaches are kept, and none may name a private package.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const emitted = mkdtempSync(join(tmpdir(), 'tsible-types-'));
const kept = new Set();

function keep(file) {
  if (kept.has(file)) return;
  kept.add(file);
  cpSync(join(emitted, file), join(root, 'dist/types', file));
  for (const [, specifier] of readFileSync(join(emitted, file), 'utf8').matchAll(/(?:from |import\()['"](.+?)['"]/g)) {
    if (!specifier.startsWith('.')) throw new Error(`The public types in ${file} depend on '${specifier}'.`);
    keep(join(dirname(file), specifier.replace(/\.js$/, '.d.ts')));
  }
}

try {
  const args = ['-p', 'packages/library/tsconfig.json', '--outDir', emitted];
  execFileSync(join(root, 'node_modules/.bin/tsc'), args, { cwd: root, stdio: ['ignore', 2, 2] });
  keep('index.d.ts');
} finally {
  rmSync(emitted, { recursive: true });
}

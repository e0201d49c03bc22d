import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import * as tsible from 'tsible';
import { expect, test } from 'vitest';

const root = fileURLToPath(new URL('../../..', import.meta.url));

test('the package exports these, and the manual names each', () => {
  const manual = readFileSync(`${root}docs/library.md`, 'utf8');

  expect(Object.keys(tsible).sort().join(' ')).toBe(
    'TsibleError checkSyntax defineFilter defineLookup defineModule explainVariable formatFault installRequirements isVault listModules listPlaybook loadInventory mergeSlices openVault planPlaybook preflight readSettings renderTemplate runModule runPlaybook trustTemplate',
  );
  expect(Object.keys(tsible).filter((name) => !manual.includes(`\`${name}`))).toEqual([]);
});

// `npm run docs` records a change. One that breaks a documented program needs an upgrade step in CHANGELOG.md.
test('the types are those that are recorded', async () => {
  execFileSync(process.execPath, [`${root}scripts/declarations.js`]);
  const files = readdirSync(`${root}dist/types`, { recursive: true }).filter(
    (name) => name.endsWith('.d.ts') && !name.includes('native-modules'),
  );
  const withoutComments = (name) =>
    readFileSync(`${root}dist/types/${name}`, 'utf8').replace(/^ *\/\*\*[\s\S]*?\*\/\n|^import .*\n/gm, '');

  await expect(
    files
      .sort()
      .map((name) => `// ${name}\n${withoutComments(name)}`)
      .join('\n'),
  ).toMatchFileSnapshot('surface.txt');
});

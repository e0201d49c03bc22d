import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { builtinModules } from '../../packages/modules/src/index.js';
import { findCases, readCase } from '../conformance/runner/case.js';
import { ranIn } from '../conformance/runner/coverage.js';
import { declareCases } from '../conformance/runner/suite.js';

declareCases({ integration: true });

test('each module and option runs in a recorded case, unless not-covered.txt lists it', {
  timeout: 1_200_000,
}, async () => {
  const folder = fileURLToPath(new URL('../conformance', import.meta.url));
  const excused = readFileSync(`${folder}/not-covered.txt`, 'utf8')
    .match(/^[^#\n].*/gm)
    .flatMap((line) => {
      const [module, ...options] = line.split(' ');
      return options.length === 0 ? module : options.map((option) => `${module} ${option}`);
    });
  const modules = builtinModules.map(({ name }) => name);
  const options = builtinModules.flatMap(({ name, params }) =>
    Object.keys(params).map((option) => `${name} ${option}`),
  );

  const ran = await ranIn(findCases(folder).map(readCase));

  const share = (names) => `${names.filter((name) => ran.has(name)).length} of ${names.length}`;
  console.log(`The recorded cases run ${share(modules)} modules, and ${share(options)} options.`);
  const isExcused = (name) => excused.includes(name) || excused.includes(name.split(' ')[0]);
  expect([...modules, ...options].filter((name) => !ran.has(name) && !isExcused(name))).toEqual([]);
});

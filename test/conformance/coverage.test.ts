// Modules and their options are counted as they run, in test/integration/conformance.test.ts, because many need the sandbox.
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { adHocCommand } from '../../packages/cli/src/commands/ad-hoc.js';
import { inventoryCommand } from '../../packages/cli/src/commands/inventory.js';
import { playbookCommand } from '../../packages/cli/src/commands/playbook.js';
import { vaultCommand } from '../../packages/cli/src/commands/vault/command.js';
import { KEYWORDS, META_ACTIONS } from '../../packages/core/src/index.js';
import { builtinPlugins } from '../../packages/core/src/template/index.js';
import { findCases, readCase } from './runner/case.js';

const cases = findCases(fileURLToPath(new URL('.', import.meta.url))).map(readCase);
const content = cases.flatMap(({ files }) => [...files.values()]).join('\n');
const commands = cases.map(({ cmd }) => cmd).join('\n');
const shortNames = (plugins) => plugins.map(({ name }) => name.split('.').at(-1));
const absent = (names, text, pattern) => names.filter((name) => !new RegExp(pattern(name), 'm').test(text));

test.each([
  ['keyword', Object.keys(KEYWORDS), (name) => `[\\s{]${name}:`],
  ['meta action', META_ACTIONS, (name) => `meta: ${name}\\b`],
  ['filter', shortNames(builtinPlugins().filters.all), (name) => `(?:\\|\\s*|map\\(')(?:\\w+\\.\\w+\\.)?${name}\\b`],
  [
    'test',
    shortNames(builtinPlugins().tests.all),
    (name) => `(?:\\bis (?:not )?|(?:select|reject)\\w*\\(.*')(?:\\w+\\.\\w+\\.)?${name}\\b`,
  ],
  [
    'lookup',
    shortNames(builtinPlugins().lookups.all),
    (name) => `(?:with_|\\b(?:lookup|query|q)\\(['"])(?:\\w+\\.\\w+\\.)?${name}\\b`,
  ],
])('every %s is used in a recorded case', (_, names, pattern) => {
  expect(names.length).toBeGreaterThan(0);
  expect(absent(names, content, pattern)).toEqual([]);
});

test.each([playbookCommand, adHocCommand, inventoryCommand, vaultCommand])(
  'every option of $name is used in a recorded case',
  ({ options }) => {
    const spellings = Object.values(options)
      .filter(({ isOwn }) => !isOwn)
      .map(({ flags }) => flags.join('|'));

    expect(absent(spellings, commands, (flags) => `[\\s'](?:${flags})(?![\\w-])`)).toEqual([]);
  },
);

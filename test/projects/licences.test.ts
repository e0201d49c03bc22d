import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { licencesOf } from '../../scripts/licences.js';
import { project } from '../support/project.js';

const manifest = (name) => JSON.stringify({ name, version: '1.0.0', license: 'MIT' });

test.each(['yoga-layout', 'tar', '@isaacs/fs-minipass', 'chownr', 'minipass', 'minizlib', 'yallist'])(
  'the package has the licence text of %s',
  (name) => {
    const notices = readFileSync(new URL('../../dist/LICENSES.txt', import.meta.url), 'utf8').split(/^-{80}\n\n/m);

    expect(notices.find((notice) => notice.startsWith(`${name} `))).toMatch(/permission/i);
  },
);

test("a library without a licence text fails the build, also inside another's prebuilt bundle", () => {
  const { folder } = project({
    'node_modules/outer/package.json': manifest('outer'),
    'node_modules/outer/LICENSE': 'Permission is granted.',
    'node_modules/outer/min.js.map': JSON.stringify({ sources: ['../node_modules/inner/index.js'] }),
    'node_modules/inner/package.json': manifest('inner'),
  });

  expect(licencesOf(folder, ['node_modules/outer/index.js'])).toBe('outer 1.0.0\n\nPermission is granted.\n');
  expect(() => licencesOf(folder, ['node_modules/outer/min.js'])).toThrow('inner is bundled, and has no licence text');
});

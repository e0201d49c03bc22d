import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { StaticRoutes } from './static-routes.js';

const ROUTING = `plugin_routing:
  action:
    apply:
      redirect: acme.web.info
    old_action:
      redirect: acme.web.only_action
  modules:
    old:
      redirect: acme.web.apply
    fading:
      redirect: acme.web.info
      deprecation:
        warning_text: Use info.
    lost:
      redirect: acme.web.missing
    circle:
      redirect: acme.web.circle
`;
const FILES = {
  'web/meta/runtime.yml': ROUTING,
  'web/plugins/modules/apply.py': '',
  'web/plugins/modules/info.py': '',
  'web/plugins/action/info.py': '',
  'web/plugins/action/only_action.py': '',
  'web/plugins/action/lost.py': '',
  'flow/meta/runtime.yml': 'plugin_routing: {modules: {info: {redirect: acme.web.info}}}\n',
  'flow/plugins/modules/info.py': '',
};

const root = mkdtempSync(join(tmpdir(), 'tsible-routes-'));
afterAll(() => rmSync(root, { recursive: true }));
for (const [name, text] of Object.entries(FILES)) {
  const path = join(root, 'ansible_collections/acme', name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}
const routes = new StaticRoutes(root, () => []);

test('a module keeps its name when its action is redirected to that of another module', () => {
  expect(routes.resolve('acme.web.apply')).toBe('acme.web.apply');
});

test.each([
  ['acme.web.old', 'acme.web.apply'],
  ['acme.web.only_action', 'acme.web.only_action'],
  ['acme.web.old_action', 'acme.web.only_action'],
])('%s resolves to %s', (written, name) => {
  expect(routes.resolve(written)).toBe(name);
});

test.each(['acme.web.fading', 'acme.web.lost', 'acme.web.circle', 'acme.web.missing', 'acme.flow.info'])(
  '%s is left to Ansible',
  (written) => {
    expect(routes.resolve(written)).toBeUndefined();
  },
);

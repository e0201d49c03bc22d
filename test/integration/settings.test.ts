// Every setting that Ansible lists is read by tsible, which honours or refuses it, or is listed as having no effect.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PARAMIKO_VARIABLES } from '../../packages/core/src/config/index.js';
import { CONNECTION_VARIABLES, SETTINGS, SETTINGS_WITHOUT_EFFECT } from '../../packages/core/src/index.js';
import { ANSIBLE_BIN } from '../support/ansible.js';

const FOR_WINDOWS = ['runas', 'psrp', 'winrm', 'cmd', 'powershell'];
/** These are read where they are used, and not through a table. */
const READ_DIRECTLY =
  /^(?:NO_COLOR|EDITOR|ansible_async_dir|ansible_python_interpreter|ansible_facts_modules|ansible_lookup_url_\w+|inventory_hostname|delegated_vars.*)$/;

test("each of Ansible's settings is accounted for, under each of its names", () => {
  const listing = execFileSync(join(ANSIBLE_BIN, 'ansible-config'), ['list', '--type', 'all', '--format', 'json'], {
    env: { HOME: '/tmp', LANG: 'C.UTF-8', PATH: '/usr/bin:/bin' },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const { PLUGINS, ...general } = JSON.parse(listing.toString());
  const ofPlugins = Object.values(PLUGINS)
    .flatMap(Object.entries)
    .filter(([plugin]) => !FOR_WINDOWS.includes(plugin))
    .flatMap(([, options]) => Object.values(options));
  const all = [...Object.values(general), ...ofPlugins];
  const read = [
    ...Object.values(SETTINGS).flatMap(({ env, ini }) => [...env, ...ini]),
    ...CONNECTION_VARIABLES,
    ...PARAMIKO_VARIABLES,
  ];
  const withoutEffect = Object.values(SETTINGS_WITHOUT_EFFECT).flat();

  const unknown = all.flatMap(({ env, ini, vars }) => {
    const variables = [...(env ?? []), ...(vars ?? [])].map(({ name }) => name);
    const names = [...variables, ...(ini ?? []).map(({ section, key }) => `${section}.${key}`)];
    const isListed = [...names, ...(ini ?? []).map(({ key }) => key)].some((name) => withoutEffect.includes(name));
    // A name that starts with an underscore is for Ansible's own tests.
    return isListed
      ? []
      : names.filter((name) => !read.includes(name) && !READ_DIRECTLY.test(name) && !name.startsWith('_'));
  });

  expect(all.length).toBeGreaterThan(300);
  expect(unknown).toEqual([]);
});

import { builtinPlugins } from '@tsible/core';

const builtin = (names: string): string[] => names.split(' ').map((name) => `ansible.builtin.${name}`);

/** The full names of the native plugins, other than modules, by their type. */
export function pluginNames(): Readonly<Record<string, readonly string[]>> {
  const { filters, tests, lookups } = builtinPlugins();
  const namesOf = (all: readonly { name: string; aliases?: readonly string[] | undefined }[]): string[] =>
    all
      .flatMap(({ name, aliases = [] }) => [name, ...aliases])
      .flatMap((name) => (name.includes('.') ? name : builtin(name)));
  return {
    become: [...builtin('su sudo'), 'community.general.doas'],
    cache: builtin('jsonfile memory'),
    callback: [
      ...builtin('default junit minimal oneline tree'),
      ...['json', 'profile_roles', 'profile_tasks', 'timer'].map((name) => `ansible.posix.${name}`),
    ],
    cliconf: [],
    connection: [...builtin('local ssh'), 'community.docker.docker', 'containers.podman.podman'],
    filter: namesOf(filters.all),
    httpapi: [],
    inventory: builtin('auto constructed host_list ini script yaml'),
    lookup: namesOf(lookups.all),
    netconf: [],
    shell: builtin('sh'),
    strategy: builtin('free host_pinned linear'),
    test: namesOf(tests.all),
    vars: builtin('host_group_vars'),
  };
}

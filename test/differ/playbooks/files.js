import { stringify } from 'yaml';

const toYaml = (data) => stringify(data, { version: '1.1', lineWidth: 0, aliasDuplicateObjects: false });

/** The files of a generated project. What an include holds in place goes into a file of its own. */
export function filesOf({ plays, roles, inventory, variableFiles }) {
  const files = {};
  let count = 0;
  const write = (path, data) => {
    files[`${path}.yml`] = toYaml(withFileNames(data));
  };
  const extract = (data) => {
    const name = `file${++count}`;
    write(name, data);
    return `${name}.yml`;
  };
  function withFileNames(data, key) {
    if (key === 'file' || key === 'include_vars') return extract(data);
    if (key === 'vars_files') return data.map(extract);
    if (Array.isArray(data)) return data.map((item) => withFileNames(item));
    if (typeof data !== 'object') return data;
    return Object.fromEntries(Object.entries(data).map(([name, value]) => [name, withFileNames(value, name)]));
  }

  write('play', plays);
  for (const [role, parts] of Object.entries(roles)) {
    for (const [path, data] of Object.entries(parts)) write(`roles/${role}/${path}`, data);
  }
  for (const [path, data] of Object.entries(variableFiles)) write(path, data);
  write('inventory/hosts', inventoryOf(inventory));
  return files;
}

function inventoryOf({ all, site, web, db, h1 = {}, h2 = {} }) {
  const groups = { web: { hosts: { h1, h2 }, vars: web }, db: { hosts: { h2: {}, h3: {} }, vars: db } };
  return {
    all: { vars: { ansible_connection: 'local', ...all }, children: { site: { children: groups, vars: site } } },
  };
}

/** With one fork, Ansible takes the hosts in order. */
export function argumentsOf({ options }) {
  const chosen = Object.entries(options).map(([name, value]) => `--${name}=${value}`);
  return ['-i', 'inventory/hosts.yml', '--forks=1', ...chosen, 'play.yml'];
}

import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { project } from '../support/project.js';

const folder = fileURLToPath(new URL('../../inventories/cluster', import.meta.url));

test('the example cluster is the same in INI and in YAML', () => {
  const { run } = project({});

  const [ini, yaml] = ['ini', 'yml'].map((type) => run(`tsible-inventory -i '${folder}/hosts.${type}' --list`));

  expect(ini.stderr + yaml.stderr).toBe('');
  expect(JSON.parse(ini.stdout).kube_node.hosts).toEqual(['worker1', 'worker2']);
  expect(JSON.parse(yaml.stdout)).toEqual(JSON.parse(ini.stdout));
});

test('--preflight finds no fault in the example cluster, and needs no bridge', () => {
  const { run } = project({});

  const { status, stdout } = run(`tsible-playbook -i '${folder}/hosts.ini' '${folder}/site.yml' --preflight`);

  expect(stdout).toContain('0 errors, 0 warnings');
  expect([status, stdout]).toEqual([0, expect.stringContaining('0 through the Python bridge, and 0 cannot run')]);
});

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

test("the example cluster's playbook loads all six roles", () => {
  const { run } = project({});
  const playbook = `tsible-playbook -i '${folder}/hosts.ini' '${folder}/site.yml'`;

  expect(run(`${playbook} --syntax-check`)).toMatchObject({ status: 0, stderr: '' });
  const { stdout } = run(`${playbook} --list-tasks`);
  for (const role of ['node', 'kubectl-config', 'psp', 'rbac', 'argocd', 'fluentd']) {
    expect(stdout).toContain(` ${role} : `);
  }
});

// The cluster roles where others have been before them, and the snippets of their docs.
import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { snippetsOf } from '../../support/snippets.js';
import { argoLike, configMap, deployment, namespace, yaml } from './manifests.js';
import { playbook, rolesPlay, serve } from './playbooks.js';

const EXAMPLE = fileURLToPath(new URL('../../../inventories/cluster/site.yml', import.meta.url));
const [ENFORCE, WARN] = ['enforce', 'warn'].map((mode) => `pod-security.kubernetes.io/${mode}`);
const support = [{ kind: 'Group', name: 'support' }];
const converged = { failure: null, changed: 0 };

export function testRoleSafety(cluster) {
  const labelsOf = (name) => cluster.get(`namespace ${name}`).metadata.labels ?? {};

  test('psp and fluentd lower no level unless told to, and psp takes back only what it set', async () => {
    const { run } = rolesPlay(cluster, ['psp']);
    const restore = () => cluster.kubectl(`label --overwrite namespace kube-system ${ENFORCE}=privileged`);
    onTestFinished(() => void restore());
    await run();
    await run('-e', 'psp_state=absent');
    expect([labelsOf('default')[ENFORCE], labelsOf('default')[WARN]]).toEqual([undefined, undefined]);
    cluster.kubectl(`label --overwrite namespace default kube-system ${ENFORCE}=restricted`);

    expect(await run()).toMatchObject(converged);
    expect(await run('-e', 'psp_state=absent')).toMatchObject(converged);
    expect(await rolesPlay(cluster, ['fluentd']).run()).toMatchObject({
      failure: expect.stringContaining('Set fluentd_namespace'),
      changed: 0,
    });
    expect([labelsOf('default')[ENFORCE], labelsOf('kube-system')[ENFORCE]]).toEqual(['restricted', 'restricted']);

    const told = ['-e', '{"psp_namespaces": {"default": "baseline"}}'];
    await run(...told);
    expect(labelsOf('default')[ENFORCE]).toBe('baseline');
    expect(await run(...told, '-e', 'psp_state=absent')).toMatchObject({ failure: null });
    expect([labelsOf('default')[ENFORCE], labelsOf('default')[WARN]]).toEqual(['restricted', undefined]);
    expect(cluster.get('-n default role pod-security')).toBeUndefined();
    cluster.kubectl(`label namespace default kube-system ${ENFORCE}-`);
    expect(await run()).toMatchObject({ failure: null });
  });

  test("rbac applies its README's example and nothing more, and removes entries", async () => {
    const [vars, removal] = snippetsOf('roles/rbac/README.md', 'yaml').map((text) => parse(text));
    const bindings = () => cluster.kubectl('get -A rolebindings,clusterrolebindings -o name').stdout.split('\n');
    cluster.kubectl('apply -f -', yaml([namespace('shop')]));
    // Another installer's, which the role must leave.
    cluster.kubectl('create -n kube-public role ibmcloud-cluster-info --verb=get --resource=configmaps');
    const before = bindings();

    expect(await rolesPlay(cluster, ['rbac'], vars).run()).toMatchObject({ failure: null, changed: 2 });
    expect(bindings().filter((name) => !before.includes(name))).toEqual([
      expect.stringMatching(/^rolebinding.*\/support$/),
    ]);
    expect(cluster.get('-n kube-public role ibmcloud-cluster-info')).toBeDefined();

    const dangling = { ...vars, rbac_roles: [{ name: 'log-reader', state: 'absent' }] };
    expect((await rolesPlay(cluster, ['rbac'], dangling).run()).failure).toContain('ClusterRole log-reader');
    expect(await rolesPlay(cluster, ['rbac'], removal).run()).toMatchObject({ failure: null, changed: 1 });
    expect(bindings()).toEqual(before);
    const { run } = rolesPlay(cluster, [{ role: 'rbac', state: 'absent' }], vars);
    expect([(await run('--check')).changed, (await run()).changed, (await run()).changed]).toEqual([1, 1, 0]);
    expect(cluster.get('clusterrole log-reader')).toBeUndefined();
  });

  if (cluster.isOld) return;

  test("an inventory's own variable named state removes nothing", async () => {
    const vars = { rbac_bindings: [{ name: 'kept', cluster_role: 'view', subjects: support }] };
    const { run } = rolesPlay(cluster, ['rbac'], vars, { 'group_vars/all.yml': 'state: absent\n' });

    expect(await run()).toMatchObject({ failure: null, changed: 1 });
    expect(cluster.get('clusterrolebinding kept')).toBeDefined();
  });

  test('argocd applies no download that it cannot check', async () => {
    const url = `${await serve({ '/install.yaml': argoLike })}/install.yaml`;
    const { run } = rolesPlay(cluster, ['argocd'], { argocd_install_url: url, argocd_namespace: 'unchecked' });
    const actual = createHash('sha256').update(argoLike).digest('hex');

    expect(await run()).toMatchObject({
      failure: expect.stringContaining(`does not match the manifest, which has sha256:${actual}`),
      changed: 0,
    });
    expect(await run('-e', 'argocd_version=9.9.9')).toMatchObject({
      failure: expect.stringContaining('that is downloaded needs one'),
      changed: 0,
    });
  });

  test("kubectl-config removes its context, and leaves the user's", async () => {
    const { run, read } = rolesPlay(
      cluster,
      ['kubectl-config'],
      { cluster_name: 'work' },
      { '.kube/config': cluster.configWith() },
    );
    await run();

    expect(await run('-e', 'kubectl_config_state=absent')).toMatchObject({ failure: null, changed: 1 });
    expect(parse(read('.kube/config'))).toMatchObject({ ...JSON.parse(cluster.configWith()), 'current-context': '' });
    expect(await run('-e', 'kubectl_config_state=absent')).toMatchObject(converged);
  });

  test('the example sets up the add-ons alone, with --limit on a worker too, and checks every role before the first change', async () => {
    const host = (name, config) => `${name} ansible_connection=local ansible_become=false kubeconfig_path=${config}`;
    const { run, folder } = playbook(
      {},
      {
        'play.yml': `- import_playbook: ${EXAMPLE}\n`,
        hosts: `[kube_control_plane]\n${host('control', cluster.kubeconfig)}\n[kube_node]\n${host('worker', cluster.kubeconfig)}
[k8s_cluster:children]\nkube_control_plane\nkube_node\n[k8s_cluster:vars]\nkube_config_dir={{ inventory_dir }}/kube\n`,
        'argo.yaml': yaml([configMap('argocd', 'from-the-example')]),
      },
    );
    const addOns = (...args) => run('--skip-tags', 'node', ...args);

    expect(await addOns('-e', 'fluentd_elasticsearch_port=0')).toMatchObject({
      failure: expect.stringContaining('fluentd_elasticsearch_port'),
      changed: 0,
    });
    expect(await addOns('-e', 'argocd_enabled=true argocd_install_url={{inventory_dir}}/argo.yaml')).toMatchObject({
      failure: null,
    });
    expect(cluster.get('-n argocd configmap from-the-example')).toBeDefined();
    expect(await addOns('--limit', 'worker')).toMatchObject({
      ...converged,
      output: expect.stringContaining('[worker -> control]'),
    });

    writeFileSync(join(folder, 'play.yml'), snippetsOf('docs/roles.md', 'yaml')[0]);
    expect(await run()).toMatchObject({ failure: null, changed: 1 });
    expect(cluster.get('-n kube-system daemonset fluentd-es')).toBeUndefined();
  });

  test('the snippets of docs/kubernetes.md run', async () => {
    const tasks = snippetsOf('docs/kubernetes.md', 'yaml').flatMap((text) =>
      parse(text.replaceAll('/etc/kubernetes/admin.conf', cluster.kubeconfig)),
    );
    const { run } = playbook(
      { tasks },
      { 'templates/shop.yml.j2': yaml([namespace('shop'), deployment('shop', 'web')]) },
    );

    expect(await run()).toMatchObject({
      failure: null,
      changed: 1,
      output: expect.stringMatching(/"msg": \[\s*"web"/),
    });
  });
}

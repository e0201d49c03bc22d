import { statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { startBalancer } from '../../support/balancer.js';
import { startNamespaces } from '../../support/real-hosts.js';
import { argoLike, namespace, yaml } from './manifests.js';
import { playbook, rolesPlay } from './playbooks.js';

const ROLES = ['kubectl-config', 'psp', 'rbac', 'fluentd', 'argocd'];
const tester = [{ kind: 'User', name: 'tester' }];

export function testRoles(cluster) {
  const versions = () =>
    cluster
      .get('namespaces,roles,rolebindings,clusterrolebindings,configmaps,services -A')
      .items.filter(({ metadata }) => !/extension-apiserver|kube-root-ca/.test(metadata.name))
      .map(({ kind, metadata }) => `${kind} ${metadata.namespace} ${metadata.name} ${metadata.resourceVersion}`);

  test('--check passes on an empty cluster, and writes nothing', async () => {
    const before = versions();
    const vars = {
      argocd_install_url: 'install.yaml',
      argocd_admin_password: 'open sesame',
      psp_namespaces: { fresh: 'restricted' },
      rbac_bindings: [{ name: 'view', namespace: 'fresh', cluster_role: 'view', subjects: tester }],
    };
    const { run, folder } = rolesPlay(cluster, ROLES, vars, { 'install.yaml': argoLike });

    const { failure, changed, output } = await run('--check', '--diff');

    expect(failure).toBeNull();
    expect(changed).toBeGreaterThan(8);
    expect(output).not.toContain(cluster.read('token'));
    expect(versions()).toEqual(before);
    expect(statSync(join(folder, '.kube'), { throwIfNoEntry: false })).toBeUndefined();
  });

  test('over SSH, with no Python, they converge, also where sshd forwards nothing', async () => {
    const lab = await startNamespaces(2, ['--no-python']);
    onTestFinished(lab.stop);
    const { server } = await startBalancer(cluster, { address: lab.hosts[0].address.replace(/\d+$/, '254') });
    const content = cluster.configWith({ cluster: { server, 'tls-server-name': 'localhost' } });
    const onLab = (play, files) => playbook({ hosts: 'lab', become: true, ...play }, files).run('-i', lab.inventory);
    const roles = { roles: ROLES, vars: { kubeconfig_path: '/root/admin.conf', argocd_install_url: '/run/argo.yaml' } };
    const copies = [
      { copy: { dest: '/root/admin.conf', content } },
      { copy: { dest: '/run/argo.yaml', src: 'argo.yaml' } },
    ];
    await onLab({ tasks: copies }, { 'argo.yaml': argoLike });

    const first = await onLab(roles);
    expect(first.failure).toBeNull();
    // The second host only gets its kubeconfig, and perhaps a folder for it.
    expect([1, 2]).toContain(first.recap.h2.changed);
    expect(cluster.get('-n argocd deployment argocd-server')).toBeDefined();
    const before = versions();
    expect(await onLab(roles)).toMatchObject({ failure: null, changed: 0 });
    expect(versions()).toEqual(before);

    const forbid = {
      replace: { path: '/etc/ssh/lab_authorized_keys', regexp: '^ssh-', replace: 'no-port-forwarding ssh-' },
    };
    expect(await onLab({ tasks: [forbid] })).toMatchObject({ changed: 2 });
    expect(await onLab({ ...roles, roles: ['rbac'] })).toMatchObject({ failure: null, changed: 0 });
    const withoutCurl = {
      ...roles,
      roles: ['rbac'],
      pre_tasks: [{ file: { path: '/usr/bin/curl', state: 'absent' } }],
    };
    expect((await onLab(withoutCurl)).failure).toContain('the host has no curl');
  });

  test('psp refuses a privileged pod in a restricted namespace, and admits it once the level is raised', async () => {
    const vars = {
      psp_namespaces: { shop: 'restricted', lobby: 'baseline' },
      rbac_roles: [{ name: 'pod-maker', rules: [{ apiGroups: [''], resources: ['pods'], verbs: ['create'] }] }],
      rbac_bindings: [{ name: 'pod-maker', cluster_role: 'pod-maker', subjects: tester }],
    };
    const { run } = rolesPlay(cluster, ['psp', 'rbac'], vars);
    const create = (place, securityContext) => {
      const spec = {
        automountServiceAccountToken: false,
        containers: [{ name: 'main', image: 'none', securityContext }],
      };
      const pod = { apiVersion: 'v1', kind: 'Pod', metadata: { generateName: 'pod-' }, spec };
      return cluster.kubectl(`create --as=tester -n ${place} --validate=false -f -`, JSON.stringify(pod));
    };
    const seccomp = cluster.isOld ? {} : { seccompProfile: { type: 'RuntimeDefault' } };
    const modest = { runAsNonRoot: true, allowPrivilegeEscalation: false, capabilities: { drop: ['ALL'] }, ...seccomp };
    const refusal = cluster.isOld ? /Privileged containers are not allowed/ : /violates PodSecurity.*privileged/;

    expect(await run()).toMatchObject({ failure: null });
    expect(await run()).toMatchObject({ failure: null, changed: 0 });
    await expect.poll(() => create('shop', modest).stderr, { timeout: 60_000 }).toBe('');
    expect(create('shop', { privileged: true }).stderr).toMatch(refusal);
    expect(create('shop', { runAsUser: 0 }).stderr).toMatch(/forbidden/);
    expect(create('lobby', { runAsUser: 0 }).stderr).toBe('');
    expect(create('lobby', { privileged: true }).stderr).toMatch(refusal);

    expect(await run('-e', '{"psp_namespaces": {"shop": "privileged"}}')).toMatchObject({ failure: null });
    await expect.poll(() => create('shop', { privileged: true }).stderr, { timeout: 60_000 }).toBe('');
  });

  test('rbac moves a binding to another role, but keeps the old one if the new one is invalid', async () => {
    const bind = (role, subjects = tester) =>
      rolesPlay(cluster, ['rbac'], {
        rbac_bindings: [{ name: 'moving', namespace: 'default', cluster_role: role, subjects }],
      });
    const bound = () => cluster.get('-n default rolebinding moving').roleRef.name;
    await bind('view').run();

    expect(await bind('edit').run('--check')).toMatchObject({ failure: null, changed: 1 });
    const invalid = await bind('edit', [{ kind: 'ServiceAccount', name: 'Not_Valid' }]).run();
    expect(invalid).toMatchObject({ failure: expect.stringContaining('subjects[0].name'), changed: 0 });
    expect(bound()).toBe('view');
    expect(await bind('edit').run()).toMatchObject({ failure: null, changed: 2 });
    expect(bound()).toBe('edit');
  });

  test("kubectl-config keeps the user's contexts, and writes nothing that does not work", async () => {
    const own = {
      'current-context': 'home',
      clusters: [{ name: 'home', cluster: { server: cluster.server } }],
      users: [{ name: 'me', user: { token: 'mine' } }],
      contexts: [{ name: 'home', context: { cluster: 'home', user: 'me' } }],
    };
    const source = cluster.configWith({ user: { 'client-certificate': 'client.crt', 'client-key': 'client.key' } });
    const files = {
      '.kube/config': JSON.stringify(own),
      'pki/admin.conf': source,
      'pki/client.crt': cluster.read('client.crt'),
      'pki/client.key': cluster.read('client.key'),
    };
    const vars = { kubeconfig_path: 'pki/admin.conf', cluster_name: 'work', cluster_vip: 'localhost' };
    const { run, read, folder } = rolesPlay(cluster, ['kubectl-config'], vars, files);

    expect((await run('-e', 'kubectl_config_token=wrong')).failure).toContain('Unauthorized');
    expect((await run('-e', 'cluster_name=me')).failure).toContain('Set kubectl_config_context to another name');
    expect(read('.kube/config')).toBe(files['.kube/config']);
    const first = await run('--diff', '-v');
    expect(first).toMatchObject({ failure: null, changed: 1 });
    expect(first.output).not.toContain('mine');
    expect(await run()).toMatchObject({ failure: null, changed: 0 });

    expect(statSync(join(folder, '.kube/config')).mode & 0o777).toBe(0o600);
    expect(parse(read('.kube/config'))).toMatchObject({
      'current-context': 'work',
      clusters: [
        own.clusters[0],
        { name: 'work', cluster: { server: cluster.server.replace('127.0.0.1', 'localhost') } },
      ],
      users: [own.users[0], { name: 'work' }],
      contexts: [own.contexts[0], { name: 'work' }],
    });
    expect(cluster.kubectl(`--kubeconfig=${folder}/.kube/config auth can-i list secrets`).stdout).toBe('yes');
  });

  test("fluentd fails with the cluster's reason if its pods are refused, and keeps the old static pod", async () => {
    const node = {
      apiVersion: 'v1',
      kind: 'Node',
      metadata: { name: 'lone', labels: { 'kubernetes.io/os': 'linux' } },
    };
    const quota = {
      apiVersion: 'v1',
      kind: 'ResourceQuota',
      metadata: { name: 'none', namespace: 'full' },
      spec: { hard: { pods: '0' } },
    };
    cluster.kubectl('create -f -', yaml([node, namespace('full'), quota]));
    onTestFinished(() => void cluster.kubectl('delete node lone'));
    const vars = { fluentd_namespace: 'full', fluentd_wait_timeout: 2 };
    const { run, read } = rolesPlay(cluster, ['fluentd'], vars, { 'kube/manifests/fluentd-es.yaml': 'old' });

    await expect.poll(async () => (await run()).failure, { timeout: 90_000 }).toMatch(/lacks pods.*forbidden.*quota/);
    expect(read('kube/manifests/fluentd-es.yaml')).toBe('old');
    cluster.kubectl('delete -n full daemonset fluentd-es');
  });

  test('fluentd opens no namespace to privileged pods for a DaemonSet that the server cannot read', async () => {
    const vars = { fluentd_namespace: 'unopened', fluentd_resources: { limits: { memory: 'lots' } } };

    const { failure, changed } = await rolesPlay(cluster, ['fluentd'], vars).run();

    expect({ failure, changed }).toEqual({ failure: expect.stringContaining('quantities must match'), changed: 0 });
  });

  // These fail before the server has a say, so one server is enough.
  if (cluster.isOld) return;
  test.each([
    ...ROLES.map((role) => [role, 'kubeconfig_path', 'nowhere']),
    ['psp', 'psp_state', 'gone'],
    ['psp', 'kubeconfig_host', 'stranger'],
    ['psp', 'psp_namespaces', { fine: 'baseline', shop: 'strict' }],
    ['rbac', 'rbac_cluster_info_name', ''],
    ['rbac', 'rbac_roles', [{ name: 'no-rules' }]],
    ['rbac', 'rbac_roles', [{ name: 'lost', namespace: 'nowhere', rules: [] }]],
    ['rbac', 'rbac_bindings', [{ name: 'no-role', subjects: tester }]],
    ['rbac', 'rbac_bindings', [{ name: 'slip', cluster_role: 'veiw', subjects: tester }]],
    ['rbac', 'rbac_bindings', [{ name: 'slip', namespace: 'default', role: 'view', subjects: tester }]],
    ['fluentd', 'fluentd_log_format', 'xml'],
    ['fluentd', 'fluentd_namespace', 'Logs'],
    ['argocd', 'argocd_namespace', 'Git Ops'],
    ['argocd', 'argocd_install_url', 'nowhere.yaml'],
    ['argocd', 'argocd_install_url', 'page.html'],
    ['argocd', 'argocd_install_checksum', 'sha256:00'],
    ['argocd', 'argocd_admin_password', 'é'.repeat(37)],
    ['kubectl-config', 'kube_apiserver_secure_port', 'high'],
    ['kubectl-config', 'kubectl_config_dest', 'page.html'],
  ])('%s names %s when it is %j, and changes nothing', async (role, name, value) => {
    const vars = { argocd_install_url: 'install.yaml', argocd_namespace: 'unmade', [name]: value };
    const files = { 'install.yaml': yaml([namespace('unmade')]), 'page.html': '<html>Sign in</html>' };

    const { failure, changed } = await rolesPlay(cluster, [role], vars, files).run();

    expect({ failure, changed }).toEqual({ failure: expect.stringContaining(name), changed: 0 });
  });
}

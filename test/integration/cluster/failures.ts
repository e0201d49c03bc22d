// Each failure of docs/roles.md, first in the old way and then with what tsible ships.
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import bcrypt from 'bcryptjs';
import { expect, onTestFinished, test } from 'vitest';
import { startBalancer } from '../../support/balancer.js';
import { node, reportFluentdPod } from './kubelet.js';
import { argoLike, configMap, crd, deployment, namespace, service, yaml } from './manifests.js';
import { playbook, results, rolesPlay, serve } from './playbooks.js';

const FATAL = { isFatal: true };

export function testFailures(cluster) {
  const kubectlTask = (words, objects, kubeconfig = cluster.kubeconfig) => ({
    command: { cmd: `${cluster.program} --kubeconfig=${kubeconfig} ${words} -f -`, stdin: yaml(objects) },
  });

  test('the fluentd manifest is gone', async () => {
    const taints = [{ key: 'node-role.kubernetes.io/control-plane', effect: 'NoSchedule' }];
    cluster.kubectl('create -f -', yaml([node('control', { taints }), node('worker', {}), namespace('logs')]));
    cluster.kubectl('label namespace logs pod-security.kubernetes.io/enforce=baseline');
    onTestFinished(() => void cluster.kubectl('delete node control worker'));
    const bundled = { apiVersion: 'extensions/v1beta1', kind: 'DaemonSet', metadata: { name: 'fluentd-es' } };

    const old = await results(
      cluster,
      {
        download: { get_url: { url: `${await serve({})}/fluentd-es.yaml`, dest: '.', force: true } },
        copy: kubectlTask('apply', [bundled]),
      },
      FATAL,
    );
    expect(old.summary).toContain('answered 404: there is nothing at /fluentd-es.yaml');
    expect(old.summary).toContain('no DaemonSet in extensions/v1beta1: this release of Kubernetes does not serve');
    expect(old.download).toMatchObject({ failed: true, msg: 'Request failed', status_code: 404 });
    expect(old.copy.stderr).toContain('no matches for kind "DaemonSet" in version "extensions/v1beta1"');

    const { run, folder } = rolesPlay(
      cluster,
      ['fluentd'],
      { fluentd_namespace: 'logs', kube_node_name: 'worker', fluentd_wait_timeout: 1 },
      { 'kube/manifests/fluentd-es.yaml': 'old' },
    );
    expect(await run()).toMatchObject({ changed: 2 });
    await reportFluentdPod(cluster, 'logs', 'control');
    await reportFluentdPod(cluster, 'logs', 'worker', 'ImagePullBackOff');
    await expect
      .poll(async () => (await run()).failure, { timeout: 60_000 })
      .toMatch(/on worker is not ready.*ImagePullBackOff/);
    expect(existsSync(join(folder, 'kube/manifests/fluentd-es.yaml'))).toBe(true);
    await reportFluentdPod(cluster, 'logs', 'worker');
    expect(await run()).toMatchObject({ failure: null, changed: 1 });
    expect(cluster.get('-n logs pods -l k8s-app=fluentd-es').items).toHaveLength(2);
    expect(cluster.get('-n logs configmap fluentd-es').data).toEqual({
      'tail_container_parse.conf': '<parse>\n  @type cri\n</parse>\n',
      'partial-lines.conf': expect.stringMatching(/@type concat[^<]*partial_key logtag/),
    });
    expect(cluster.kubectl('auth can-i watch pods -A --as=system:serviceaccount:logs:fluentd-es').stdout).toBe('yes');
    expect(existsSync(join(folder, 'kube/manifests/fluentd-es.yaml'))).toBe(false);
    expect(await run()).toMatchObject({ failure: null, changed: 0 });
    expect(await run('-e', 'fluentd_log_format=json fluentd_wait_timeout=60')).toMatchObject({
      failure: null,
      changed: 1,
    });

    expect((await run('-e', 'fluentd_state=absent fluentd_namespace=default')).failure).toContain(
      'Fluentd runs in logs',
    );
    expect(await run('-e', 'fluentd_state=absent')).toMatchObject({ failure: null, changed: 2 });
    expect(
      cluster.kubectl('get -n logs daemonsets,configmaps,serviceaccounts,clusterroles -o name').stdout,
    ).not.toContain('fluentd');
    expect(cluster.get('namespace logs').metadata.labels['pod-security.kubernetes.io/enforce']).toBe('baseline');
    expect(await run('-e', 'fluentd_state=absent')).toMatchObject({ failure: null, changed: 0 });
  });

  test('the RBAC apply is cut by EOF', async () => {
    const name = 'ibmcloud-cluster-info';
    cluster.kubectl(`delete -n kube-public --ignore-not-found role/${name} rolebinding/${name}`);
    cluster.kubectl('create -f -', yaml([configMap('kube-public', name)]));
    const anonymous = '--as=system:anonymous --as-group=system:unauthenticated';
    const isPublic = () =>
      cluster.kubectl(`get --raw /api/v1/namespaces/kube-public/configmaps/${name} ${anonymous}`).status === 0;
    const [apiGroup, metadata] = ['rbac.authorization.k8s.io', { name, namespace: 'kube-public' }];
    const pair = [
      {
        apiVersion: `${apiGroup}/v1`,
        kind: 'Role',
        metadata,
        rules: [{ apiGroups: [''], resources: ['configmaps'], verbs: ['get'] }],
      },
      { apiVersion: `${apiGroup}/v1`, kind: 'RoleBinding', metadata, roleRef: { apiGroup, kind: 'Role', name } },
    ];
    const write = /^(POST|PATCH) \S*\/roles\b(?!.*dryRun)/;
    const read = /^GET \S*\/roles\//;
    const through = async (faults) => {
      const { server, pending } = await startBalancer(cluster, { faults });
      return { pending, files: { balanced: cluster.configWith({ cluster: { server } }) } };
    };

    // A new kubectl repeats a read by itself.
    const cut = [cluster.isOld ? read : write, 'before'];
    const { old, summary } = await results(
      cluster,
      { old: kubectlTask('apply --validate=false', pair, 'balanced') },
      { ...(await through([cut])), ...FATAL },
    );
    expect(summary).toMatch(
      /dropped the connection without an answer. It accepts connections now. This task is safe to retry/,
    );
    expect(old).toMatchObject({
      rc: 1,
      stdout: `rolebinding.${apiGroup}/${name} created`,
      stderr: expect.stringMatching(/: EOF$/),
    });
    expect(cluster.get(`-n kube-public role ${name}`)).toBeUndefined();
    expect(isPublic()).toBe(false);

    const { pending, files } = await through([
      [/^GET/, 'before'],
      cut,
      [write, 'after'],
      [write, 'after'],
      [/^PATCH/, 503],
    ]);
    const { run } = rolesPlay(cluster, ['rbac'], { kubeconfig_path: 'balanced', rbac_cluster_info: true }, files);
    expect(await run()).toMatchObject({ failure: null, changed: 2 });
    expect(pending).toEqual([]);
    await expect.poll(isPublic, { timeout: 30_000 }).toBe(true);
    expect(await run()).toMatchObject({ failure: null, changed: 0 });
    expect(await run('-e', 'rbac_cluster_info=false')).toMatchObject({ failure: null, changed: 1 });
    await expect.poll(isPublic, { timeout: 30_000 }).toBe(false);
  });

  test('ports have no protocol, and a custom resource comes with its CRD', async () => {
    const jaeger = {
      apiVersion: 'jaegertracing.io/v1',
      kind: 'Jaeger',
      metadata: { name: 'jaeger-prod', namespace: 'observability' },
    };
    const ported = [service('observability', 'zipkin'), deployment('observability', 'jaeger')];
    const foundations = [namespace('observability'), crd('jaegertracing.io', 'Jaeger')];

    // Each server has one half of the failure.
    if (cluster.isOld) {
      const { old, summary } = await results(
        cluster,
        {
          old: kubectlTask('apply --server-side', [service('default', 'zipkin')]),
        },
        FATAL,
      );
      expect(summary).toContain('Hint: A port has no protocol');
      expect(old.stderr).toContain('associative list with keys has an element that omits key field "protocol"');
    } else {
      const { old, summary } = await results(
        cluster,
        { old: kubectlTask('apply --server-side', [foundations[1], jaeger]) },
        FATAL,
      );
      expect(summary).toContain('its CustomResourceDefinition came in the same apply');
      expect(old.stderr).toContain('no matches for kind "Jaeger" in version "jaegertracing.io/v1"');
      cluster.kubectl('delete crd jaegers.jaegertracing.io');
    }

    const definition = [jaeger, ...ported, ...foundations.toReversed()];
    const { run } = playbook({
      tasks: [
        {
          k8s: {
            kubeconfig: cluster.kubeconfig,
            definition,
            apply: true,
            server_side_apply: { field_manager: 'test' },
          },
        },
      ],
    });
    expect(await run('--check')).toMatchObject({
      failure: null,
      changed: 1,
      output: expect.not.stringContaining('WARNING'),
    });
    expect(cluster.get('namespace observability')).toBeUndefined();
    expect(await run()).toMatchObject({ failure: null, changed: 1 });
    const version = () => cluster.get('-n observability service zipkin').metadata.resourceVersion;
    const before = version();
    expect(
      cluster.kubectl('get --raw /apis/jaegertracing.io/v1/namespaces/observability/jaegers/jaeger-prod').status,
    ).toBe(0);
    expect(await run()).toMatchObject({ failure: null, changed: 0 });
    expect(version()).toBe(before);
  });

  test('Argo CD needs a yq that was built for another CPU', async () => {
    const url = `${await serve({ '/install.yaml': argoLike })}/install.yaml`;
    const vars = {
      argocd_namespace: 'gitops',
      argocd_install_url: url,
      argocd_install_checksum: `sha256:${createHash('sha256').update(argoLike).digest('hex')}`,
      argocd_admin_password: 'open sesame',
    };
    const { run, folder } = rolesPlay(cluster, ['argocd'], vars);
    const foreign = readFileSync('/bin/true');
    foreign.writeUInt16LE(process.arch === 'arm64' ? 0x3e : 0xb7, 18);
    writeFileSync(join(folder, 'yq'), foreign, { mode: 0o755 });
    cluster.kubectl('create namespace gitops');
    cluster.kubectl('apply -f -', yaml([deployment('gitops', 'argocd-server', { image: 'older' })]));
    const stored = () => cluster.get('-n gitops secret argocd-secret').data;

    const { old, inShell, output, summary } = await results(
      cluster,
      {
        old: { command: `${folder}/yq` },
        inShell: { shell: `${folder}/yq` },
      },
      FATAL,
    );
    expect(summary.match(/yq is built for \w+, and this host is \w+/g)).toHaveLength(2);
    expect(inShell.rc).toBe(126);
    expect(old).toMatchObject({ failed: true, rc: 8 });
    expect(output).toContain('[Errno 8] Exec format error');

    const first = await run('--diff', '-v');
    expect(first).toMatchObject({ failure: null, changed: 4 });
    const controller = 'system:serviceaccount:gitops:argocd-application-controller';
    expect(cluster.kubectl(`auth can-i list deployments -A --as=${controller}`).stdout).toBe('yes');
    expect(cluster.get('clusterrolebinding argocd-application-controller').subjects[1].namespace).toBe('monitoring');
    expect(cluster.get('namespace gitops').metadata.labels.app).toBe('argocd');
    expect(cluster.get('-n gitops deployment argocd-server').spec.template.spec.containers[0].image).toBe('none');
    expect(cluster.get('-n gitops configmap argocd-cm').data.greeting).toBe('{{ .app.name }} é');
    const data = stored();
    expect(bcrypt.compareSync('open sesame', atob(data['admin.password']))).toBe(true);
    expect(atob(data['admin.passwordMtime'])).toMatch(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$/);

    const second = await run('--diff', '-v');
    expect(second).toMatchObject({ failure: null, changed: 0 });
    expect(stored()).toEqual(data);
    for (const secret of ['open sesame', data['admin.password'], atob(data['admin.password'])])
      expect((first.output + second.output).includes(secret)).toBe(false);

    writeFileSync(join(folder, 'install.yaml'), argoLike);
    expect(await run('-e', `argocd_admin_password=other argocd_install_url=${folder}/install.yaml`)).toMatchObject({
      failure: null,
      changed: 1,
    });
    expect(bcrypt.compareSync('other', atob(stored()['admin.password']))).toBe(true);

    const application = { apiVersion: 'argo.test/v1', kind: 'ApplicationSet', metadata: { name: 'shop' } };
    const applications = '--raw /apis/argo.test/v1/namespaces/gitops/applicationsets';
    cluster.kubectl(`create ${applications} -f -`, JSON.stringify(application));
    expect(await run('-e', 'argocd_state=absent')).toMatchObject({
      failure: expect.stringContaining('gitops/shop'),
      changed: 0,
    });
    cluster.kubectl(`delete ${applications}/shop`);
    expect((await run('-e', 'argocd_state=absent argocd_namespace=other')).failure).toContain('Argo CD runs in gitops');
    const removal = await run('-e', 'argocd_state=absent', '--diff', '-v');
    expect(removal).toMatchObject({ failure: null, changed: 2, output: expect.not.stringContaining('JDJh') });
    expect(cluster.kubectl('get -n gitops deployments,secrets,clusterrolebindings -o name').stdout).not.toMatch(
      /argocd-(?:se|application-controller$)/m,
    );
    await expect
      .poll(() => run('-e', 'argocd_state=absent'), { timeout: 60_000 })
      .toMatchObject({ failure: null, changed: 0 });
  });
}

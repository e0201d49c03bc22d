// What the comparison with kubernetes.core cannot show: lost replies, budgets, secrets and a pod's status.
import { expect, onTestFinished, test } from 'vitest';
import { startBalancer } from '../../support/balancer.js';
import { node, setPodStatus } from './kubelet.js';
import { deployment, namespace, yaml } from './manifests.js';
import { results } from './playbooks.js';

export function testOperations(cluster) {
  test('a JSON patch or a scaling whose reply is lost happens once, and counts as a change', async () => {
    cluster.kubectl('create -f -', yaml([deployment('default', 'once', { args: ['a'] })]));
    const { server: host, pending } = await startBalancer(cluster, {
      faults: [
        [/^PATCH \S*\/once$/, 'after'],
        [/^PATCH \S*\/scale$/, 'after'],
      ],
    });
    const target = { host, api_version: 'apps/v1', kind: 'Deployment', namespace: 'default', name: 'once' };
    const patch = [{ op: 'add', path: '/spec/template/spec/containers/0/args/-', value: 'b' }];
    await expect
      .poll(() => cluster.get('-n default deployment once').status.conditions, { timeout: 60_000 })
      .toHaveLength(2);

    const seen = await results(cluster, {
      patched: { k8s_json_patch: { ...target, patch, hidden_fields: ['metadata.annotations'] } },
      scaled: { k8s_scale: { ...target, replicas: 1, current_replicas: 0, wait: false } },
    });

    expect(seen).toMatchObject({ patched: { changed: true, failed: false }, scaled: { changed: true, failed: false } });
    expect(pending).toEqual([]);
    expect(cluster.get('-n default deployment once').spec).toMatchObject({
      replicas: 1,
      template: { spec: { containers: [{ args: ['a', 'b'] }] } },
    });
  });

  test("a JSON patch shows a Secret's values in no diff and no error", async () => {
    cluster.kubectl('create -n default secret generic patched --from-literal=key=swordfish-one');
    const replace = (path, value) => ({
      k8s_json_patch: { kind: 'Secret', namespace: 'default', name: 'patched', patch: [{ op: 'add', path, value }] },
    });

    const seen = await results(
      cluster,
      {
        changed: replace('/data/key', btoa('swordfish-two')),
        plain: replace('/data/key', 'swordfish-three'),
        dumped: replace('/metadata/labels', { a: 1 }),
      },
      { args: ['--diff'] },
    );

    expect(seen).toMatchObject({ changed: { changed: true }, plain: { failed: true }, dumped: { failed: true } });
    expect(seen.output).not.toMatch(new RegExp(`ordfish|${btoa('swordfish')}`));
  });

  test('a drain removes finished pods unasked, and waits for a disruption budget', async () => {
    const pod = (name) => ({
      apiVersion: 'v1',
      kind: 'Pod',
      metadata: { name, namespace: 'drained', labels: { app: name } },
      spec: {
        nodeName: 'drained',
        terminationGracePeriodSeconds: 0,
        automountServiceAccountToken: false,
        containers: [{ name: 'main', image: 'none' }],
      },
    });
    cluster.kubectl('create -f -', yaml([namespace('drained'), node('drained')]));
    onTestFinished(() => void cluster.kubectl('delete node drained'));
    await expect
      .poll(() => cluster.kubectl('apply -f -', yaml([pod('done'), pod('guarded')])).stderr, { timeout: 60_000 })
      .toBe('');
    setPodStatus(cluster, 'drained', 'done', { phase: 'Succeeded' });
    setPodStatus(cluster, 'drained', 'guarded', { phase: 'Running', conditions: [{ type: 'Ready', status: 'True' }] });
    cluster.kubectl('create -n drained poddisruptionbudget guard --selector=app=guarded --min-available=1');
    const { server: host, requests } = await startBalancer(cluster);
    const evictions = () => requests.filter((request) => request.endsWith('guarded/eviction')).length;

    const draining = results(cluster, {
      finished: { k8s_drain: { name: 'drained', pod_selectors: ['app=done'] } },
      guarded: {
        k8s_drain: { host, name: 'drained', delete_options: { force: true, wait_timeout: 0, wait_sleep: 1 } },
      },
    });
    await expect.poll(evictions, { timeout: 60_000 }).toBeGreaterThan(1);
    expect(cluster.get('-n drained pod guarded')).toBeDefined();
    cluster.kubectl('delete -n drained poddisruptionbudget guard');

    const removed = { changed: true, result: expect.stringContaining('1 Pod(s) deleted') };
    expect(await draining).toMatchObject({ finished: removed, guarded: removed });
    expect(cluster.kubectl('get -n drained pods -o name')).toMatchObject({ status: 0, stdout: '' });
  });

  test("the lookup gives a cluster's text as text, and hides its token", async () => {
    cluster.kubectl('create -n default configmap looked --from-literal=text={{6*7}}');
    const lookup = (options) => ({
      debug: {
        msg: `{{ lookup('k8s', kind='cm', namespace='default', resource_name='looked', ${options}).data.text }}`,
      },
    });

    const seen = await results(cluster, {
      found: lookup(`kubeconfig='${cluster.kubeconfig}'`),
      refused: lookup(`kubeconfig='${cluster.kubeconfig}', api_key='sword' ~ 'fish'`),
    });

    expect(seen.found.msg).toBe('{{6*7}}');
    expect(seen.refused).toMatchObject({ failed: true, msg: expect.stringContaining('401 Unauthorized') });
    expect(seen.output).not.toContain('swordfish');
  });
}

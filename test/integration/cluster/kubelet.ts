// Stands in for the kubelets of a cluster that has none.
import { spawnSync } from 'node:child_process';
import { expect } from 'vitest';
import { yaml } from './manifests.js';

export const node = (name, spec = {}) => ({
  apiVersion: 'v1',
  kind: 'Node',
  metadata: { name, labels: { 'kubernetes.io/os': 'linux' } },
  spec,
});

/** Through the API itself, since an old kubectl cannot write a status. */
export function setPodStatus(cluster, place, name, status) {
  const config = [
    `url = "${cluster.server}/api/v1/namespaces/${place}/pods/${name}/status"`,
    `header = "Authorization: Bearer ${cluster.read('token')}"`,
    'header = "Content-Type: application/merge-patch+json"',
    `cacert = "${cluster.folder}/ca.crt"`,
  ];
  const args = [
    '--fail',
    '--noproxy',
    '*',
    '--config',
    '-',
    '--request',
    'PATCH',
    '--data',
    JSON.stringify({ status }),
  ];
  expect(spawnSync('curl', args, { input: config.join('\n') }).status).toBe(0);
}

/** Puts the DaemonSet's pod on its node, and reports it as ready or as waiting for a reason. */
export async function reportFluentdPod(cluster, place, nodeName, reason) {
  const find = () =>
    cluster.get(`-n ${place} pods`).items.find(({ spec }) => JSON.stringify(spec.affinity).includes(`["${nodeName}"]`));
  await expect.poll(find, { timeout: 60_000 }).toBeDefined();
  const { name } = find().metadata;
  const binding = { apiVersion: 'v1', kind: 'Binding', metadata: { name }, target: { kind: 'Node', name: nodeName } };
  cluster.kubectl(`create -n ${place} -f -`, yaml([binding]));
  const state = reason ? { waiting: { reason } } : { running: {} };
  setPodStatus(cluster, place, name, {
    containerStatuses: [{ name: 'fluentd', image: 'fluentd', imageID: '', restartCount: 0, ready: !reason, state }],
  });
}

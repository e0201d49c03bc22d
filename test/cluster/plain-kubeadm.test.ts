// The example on a cluster that an administrator has made with kubeadm alone. Each test builds on the last.
import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { kubeletProcess, snapshot, startLab, WAIT } from './lab.js';

let lab: Awaited<ReturnType<typeof startLab>>;
const BOTH = 'control1,worker1';
const NODE = ['--tags', 'node'];

beforeAll(async () => {
  lab = await startLab(['control1', 'worker1']);
  const { control1, worker1 } = lab.hosts;
  const script = readFileSync(new URL('plain-host', import.meta.url));
  await Promise.all([control1, worker1].map((host, at) => host.sh(script, lab.mirror.url, String(at))));
  await control1.sh(`kubeadm init --kubernetes-version=v1.34.3 --apiserver-advertise-address=${control1.address} \
    --cri-socket=unix:///run/own/containerd.sock --pod-network-cidr=10.50.0.0/16 --service-cidr=10.60.0.0/16 --service-dns-domain=own.test`);
  const command = await control1.sh('kubeadm token create --print-join-command');
  await worker1.sh(`${command.trim()} --cri-socket=unix:///run/own/containerd.sock --node-name=named`);
  await lab.kubectl('wait --for=condition=Ready --timeout=4m node/h1 node/named');
});

afterAll(() => lab?.stop());

const settingsOf = async (node) =>
  JSON.parse(await lab.kubectl(`get --raw /api/v1/nodes/${node}/proxy/configz`)).kubeletconfig;

test("every node stays Ready, with its own runtime, network and settings, and the role's on top", async () => {
  const { worker1 } = lab.hosts;
  const ownFiles = () =>
    worker1.sh(
      'cat /etc/containerd/config.toml /etc/default/kubelet /var/lib/kubelet/{config.yaml,*.env} /etc/cni/net.d/*',
    );
  const before = await ownFiles();
  const variables = {
    node_kubelet_config: { maxPods: 77 },
    kubelet_additional_options: ['--image-gc-high-threshold=91'],
  };

  const { output } = await lab.converge(BOTH, variables);

  expect(await lab.readiness()).toBe('h1=True named=True');
  expect(await settingsOf('named')).toMatchObject({
    maxPods: 77,
    imageGCHighThresholdPercent: 91,
    podsPerCore: 99,
    clusterDNS: ['10.60.0.10'],
    clusterDomain: 'own.test',
    containerRuntimeEndpoint: 'unix:///run/own/containerd.sock',
  });
  expect(await settingsOf('h1')).toMatchObject({ maxPods: 77, imageGCHighThresholdPercent: 91, podsPerCore: 98 });
  expect(await ownFiles()).toBe(before);
  expect(await lab.kubectl('get daemonsets -n kube-system -o name')).not.toContain('pod-network');
  // The second node is restarted only once the first is Ready again.
  const steps = output
    .slice(output.indexOf('Restart the nodes of a running cluster'))
    .match(/^(?:changed: \[\w+\] => \(item=kubelet\)|TASK \[node : Wait until the node is Ready again)/gm);
  expect(steps.map((step) => /\[(\w+)\]/.exec(step)?.[1] ?? 'wait')).toEqual(['control1', 'wait', 'worker1', 'wait']);
  expect(await lab.converge(BOTH, variables)).toMatchObject({ changed: 0 });
});

test('a node that does not return gets its old settings back, and the next is not touched', async () => {
  const { worker1 } = lab.hosts;
  const untouched = () => Promise.all([snapshot(worker1), kubeletProcess(worker1)]);
  const before = await untouched();

  const { failure } = await lab.site(
    BOTH,
    { node_kubelet_config: { maxPods: 'many' }, node_restart_timeout: 5 },
    ...NODE,
  );

  expect(failure).toMatch(/The node h1 did not return to Ready.*no further node was restarted/);
  expect(await untouched()).toEqual(before);
  await expect.poll(() => settingsOf('h1').catch(() => ({})), WAIT).toMatchObject({ maxPods: 77 });
});

test.each([
  [{ kube_version: '1.35.0' }, 'must not be newer than the control plane'],
  [{ kube_version: '1.33.5' }, 'changes only the patch release'],
  [{ kube_pod_subnet: '10.244.0.0/16' }, 'It cannot be changed'],
  [{ dns_domain: 'other.test' }, "The cluster's domain is own.test"],
])('%j stops the run before anything changes', async (variables, reason) => {
  expect(await lab.site(BOTH, variables)).toMatchObject({ failure: expect.stringContaining(reason), changed: 0 });
});

test("the role's own pod network is added and removed, and a manifest takes its place", async () => {
  const { control1, worker1 } = lab.hosts;
  const network = (variables) => lab.site(BOTH, variables, '--tags', 'pod-network');
  const traces = () =>
    worker1.sh(
      'ls /etc/cni/net.d; ls /sys/class/net | grep pods.vxlan || true; iptables-save | grep -c pod-network || true',
    );
  const manifest = JSON.stringify({
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name: 'replaced', namespace: 'default' },
  });
  const replaced = {
    pod_network_manifest: join(lab.directory, 'network.json'),
    pod_network_checksum: createHash('sha256').update(manifest).digest('hex'),
  };
  writeFileSync(replaced.pod_network_manifest, manifest);
  for (const host of [control1, worker1]) await host.sh('mv /etc/cni/net.d/own.conflist /root');

  expect(await network({})).toMatchObject({ failure: null, changed: 1 });
  await expect.poll(traces, WAIT).toBe('10-pod-network.conflist\npods.vxlan\n3\n');
  await lab.kubectl('rollout status -n kube-system daemonset pod-network');
  expect((await network(replaced)).failure).toContain('Remove that first');

  expect(await network({ pod_network_state: 'absent' })).toMatchObject({ failure: null });
  expect(await traces()).toBe('0\n');
  expect(
    await lab.kubectl('get -n kube-system daemonsets,configmaps,serviceaccounts,clusterroles -o name'),
  ).not.toContain('pod-network');
  expect(await network({ pod_network_state: 'absent' })).toMatchObject({ failure: null, changed: 0 });

  expect((await network({ ...replaced, pod_network_checksum: '00' })).failure).toContain(
    'pod_network_checksum does not match',
  );
  expect(await network(replaced)).toMatchObject({ failure: null, changed: 1 });
  expect(await lab.kubectl('get configmap replaced -o name')).toBe('configmap/replaced');
  for (const host of [control1, worker1]) await host.sh('mv /root/own.conflist /etc/cni/net.d');
});

test('a worker is drained and removed, and never reset', async () => {
  const remove = () => lab.converge('worker1', { kubeadm_join_state: 'absent' }, '--tags', 'kubeadm');

  await remove();

  expect(await lab.kubectl('get nodes -o name')).toBe('node/h1');
  expect(await lab.hosts.worker1.sh('systemctl is-active kubelet || ls /etc/kubernetes/kubelet.conf')).toBe(
    'inactive\n/etc/kubernetes/kubelet.conf\n',
  );
  expect(await remove()).toMatchObject({ changed: 0 });
});

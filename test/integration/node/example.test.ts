// inventories/cluster as far as stand-in packages take it, and what it refuses. test/cluster runs all of it with the real ones.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { project } from '../../support/project.js';
import { parseRecap } from '../../support/recap.js';
import { startSystemdHosts } from '../../support/systemd-hosts.js';

const EXAMPLE = fileURLToPath(new URL('../../../inventories/cluster', import.meta.url));
const fixture = (name) => readFileSync(new URL(name, import.meta.url));
let lab: Awaited<ReturnType<typeof startSystemdHosts>>;

beforeAll(async () => {
  lab = await startSystemdHosts(3);
  const [control, worker, network] = lab.hosts;
  await network.sh(fixture('network'), network.address);
  for (const host of [control, worker]) await host.sh(`${fixture('machine')}\nhostname ${host.name}`, network.address);
});

afterAll(() => lab?.stop());

/** The example's second worker is left out. `more` is a further inventory. */
async function site(flags, { inventory = 'hosts.ini', more = '', limit = 'control1,worker1' } = {}) {
  const [control, worker] = lab.hosts;
  const { runAsync } = project({
    addresses: `control1 ansible_host=${control.address}\nworker1 ansible_host=${worker.address}\n${more}
[all:vars]\nansible_ssh_private_key_file=${lab.keyFile}\nansible_ssh_common_args='-o UserKnownHostsFile=${lab.knownHostsFile}'\n`,
  });
  const { status, output } = await runAsync(
    `tsible-playbook -i '${EXAMPLE}/${inventory}' -i addresses -l ${limit} ${flags} '${EXAMPLE}/site.yml'`,
  );
  const changed = Object.values(parseRecap(output)).reduce((sum, counts) => sum + counts.changed, 0);
  return {
    failure: status === 0 ? null : (output.match(/^(?:fatal|failed): .*/gm)?.join('\n') ?? output),
    changed,
    output,
  };
}

const refusal = (reason) => ({ failure: expect.stringMatching(reason), changed: 0 });

/** The files that kubeadm leaves. */
const member = (
  authority,
) => `mkdir -p /etc/kubernetes/{pki,manifests}; echo 'kind: Config' > /etc/kubernetes/kubelet.conf
  printf '%s\\n' '-----BEGIN CERTIFICATE-----' ${authority} '-----END CERTIFICATE-----' > /etc/kubernetes/pki/ca.crt`;

const DOCKERS_CONTAINERD = `cd "$(mktemp -d)"; mkdir -p io/{DEBIAN,usr/lib/systemd/system}
  printf '%s\\n' '[Service]' 'ExecStart=sleep inf' '[Install]' WantedBy=multi-user.target > io/usr/lib/systemd/system/containerd.service
  printf '%s: %s\\n' Package containerd.io Version 1.7.0 Architecture all Maintainer none Description Stand-in Conflicts containerd > io/DEBIAN/control
  dpkg-deb --build io; dpkg --install io.deb`;

test.each([
  ['-e kube_pod_subnet=10.244.0.0', /kube_pod_subnet must be/],
  ['-e kube_pod_subnet=10.100.0.0/16', /must not overlap/],
  ['-e kube_pod_subnet=10.213.0.0/16', /must not overlap/],
  ['-e kube_node_name=same', /control1 and worker1 would share/],
  ['-e kube_node_ip=192.0.2.99', /kube_node_ip must be/],
  ['-e node_ready_timeout=5m', /node_ready_timeout/],
  ['-e kube_version=1.28.0', /needs 1.31 or later/],
  ['-e pod_network_manifest=https://mirror.example.com/network.yml', /pod_network_checksum must be/],
  [`-e '{"psp_namespaces": {"shop": "strict"}}'`, /psp_namespaces has/],
])('%s stops the run before anything changes', async (flags, reason) => {
  expect(await site(flags)).toMatchObject(refusal(reason));
});

test('a second control plane host, and a worker without a control plane, are refused by name', async () => {
  expect(await site('', { more: '[kube_control_plane]\nworker1' })).toMatchObject(
    refusal(/kube_control_plane lists control1, worker1/),
  );
  expect(await site('', { limit: 'worker1' })).toMatchObject(refusal(/control1 runs no control plane yet/));
});

test('a worker of another version than the new control plane stops the run before anything changes', async () => {
  expect(await site('', { more: 'worker1 kube_version=1.33.5' })).toMatchObject(refusal(/same minor release/));
});

test("a kubelet that is not kubeadm's, and the network of an earlier cluster, stop the run before anything changes", async () => {
  const worker = lab.hosts[1];
  await worker.sh('systemd-run --unit=other --property=Type=forking busybox httpd -p 10250');
  expect(await site('')).toMatchObject(refusal(/worker1 seems to belong to another cluster/));

  await worker.sh('systemctl stop other; mkdir -p /etc/cni/net.d; touch /etc/cni/net.d/10-flannel.conflist');
  expect(await site('')).toMatchObject(refusal(/on worker1 has 10-flannel.conflist/));
  await worker.sh('mv /etc/cni/net.d/{10-flannel,87-podman}.conflist');
});

test("on fresh hosts it passes --check, and its first step prepares them once, keeping Docker's containerd", async () => {
  await lab.hosts[1].sh(DOCKERS_CONTAINERD);
  expect(await site('--check')).toMatchObject({
    failure: null,
    output: expect.stringContaining('kubeadm join would add'),
  });

  expect(await site('--tags node')).toMatchObject({ failure: null });

  expect(await lab.hosts[1].sh('apt-mark showhold; systemctl is-active containerd kubelet')).toBe(
    'kubeadm\nkubectl\nkubelet\nactive\nactive\n',
  );
  expect(await lab.hosts[1].sh("dpkg-query -Wf '${db:Status-Status}' containerd.io")).toBe('installed');
  expect(await site('--tags node', { inventory: 'hosts.yml' })).toMatchObject({ failure: null, changed: 0 });
});

test('a host of another cluster, and a version that the control plane forbids, stop the run before anything changes', async () => {
  const [control, worker] = lab.hosts;
  await worker.sh(member('THEIRS'));
  expect(await site('')).toMatchObject(refusal(/worker1 belongs to another cluster.*control1 runs no control plane/));
  await control.sh(
    `${member('OURS')}; echo 'image: registry.k8s.io/kube-apiserver:v1.34.3' > /etc/kubernetes/manifests/kube-apiserver.yaml`,
  );
  expect(await site('', { limit: 'worker1' })).toMatchObject(
    refusal(/worker1 belongs to another cluster: its certificate authority/),
  );
  expect(await worker.sh('cat /etc/kubernetes/kubelet.conf')).toBe('kind: Config\n');

  await worker.sh('rm /etc/kubernetes/{kubelet.conf,pki/ca.crt}');
  expect(await site('--tags node -e kube_version=1.34.4', { limit: 'worker1' })).toMatchObject(
    refusal(/must not be newer/),
  );
  expect(await site('--tags node -e kube_version=1.33.5', { limit: 'worker1' })).toMatchObject(
    refusal(/needs the same minor release/),
  );
});

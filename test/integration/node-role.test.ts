import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { parse } from 'yaml';
import { project } from '../support/project.js';
import { snippetsOf } from '../support/snippets.js';
import { startSystemdHosts } from '../support/systemd-hosts.js';

const fixture = (name) => fileURLToPath(new URL(`node/${name}`, import.meta.url));
const OPENSHIFT = { openshift_deployment_type: 'origin', openshift_pkg_version: '-3.9.0' };
const NETWORK_MANAGER = `
  mkdir -p /etc/NetworkManager/{conf,dispatcher}.d; touch /etc/NetworkManager/dispatcher.d/99-origin-dns.sh
  printf '[Service]\\nExecStart=sleep inf\\nExecReload=sh -c "grep -h ^nameserver /etc/resolv.conf >> /run/reloads"\\n' > /lib/systemd/system/NetworkManager.service
  systemctl start NetworkManager`;
let lab: Awaited<ReturnType<typeof startSystemdHosts>>;
let upstream: string;
let fingerprint: string;

beforeAll(async () => {
  lab = await startSystemdHosts(13);
  const network = lab.hosts.shift();
  upstream = network.address;
  fingerprint = (await network.sh(readFileSync(fixture('network')), upstream)).trim();
});

afterAll(() => lab?.stop());

const secondServer = () => upstream.replace(/\d+$/, '53');

/** A host that no other test has touched. Its DNS works, and its package manager is dnf unless told otherwise. */
async function freshNode(preparation = '') {
  const host = lab.hosts.shift();
  await host.sh(`${readFileSync(fixture('machine'))}\n${preparation}`, upstream);
  const base = { node_package_manager: 'dnf', node_dns_probe_name: 'repo.corp.test', node_cluster_dns: upstream };
  const role = (variables = {}, ...flags) => host.play(fixture('role.yml'), { ...base, ...variables }, ...flags);
  return {
    ...host,
    role,
    async converge(variables = {}, ...flags) {
      const { status, output, recap } = await role(variables, ...flags);
      expect(status, output).toBe(0);
      return recap;
    },
    resolve: async (name) => (await host.sh(`getent hosts ${name} || true`)).split(' ')[0],
    settings: (path) => host.sh(`grep -v '^#' ${path}`),
    snapshot: () => host.sh("find /etc /usr/bin /lib/modules -printf '%p %y %s %C@\\n' | sort | sha256sum"),
  };
}

test('the old way breaks DNS and cannot install packages; the role then needs upstreams, and with them repairs the node', async () => {
  const node = await freshNode();

  const old = await node.play(fixture('old-way.yml'));
  expect(old.status).toBe(2);
  expect(old.output).toContain("Failed to download metadata for repo 'r': Cannot download repomd.xml");
  expect(old.output).toContain(
    `Hint: repo.corp.test does not resolve on this host. It asked the nameserver ${node.address}, from /etc/resolv.conf, which is this host itself. Its dnsmasq has no-resolv, and no upstream server.`,
  );
  expect(await node.resolve('repo.corp.test')).toBe('');

  const broken = await node.snapshot();
  const refused = await node.role(OPENSHIFT);
  expect(refused.recap).toMatchObject({ changed: 0, failed: 1 });
  expect(refused.output).toMatch(/No upstream DNS server is left.*Set node_dns_upstreams/);
  await node.converge({ ...OPENSHIFT, node_dns_upstreams: [upstream] }, '--check');
  expect(await node.snapshot()).toBe(broken);

  await node.converge({ ...OPENSHIFT, node_dns_upstreams: [node.address, upstream] });
  expect(await node.settings('/etc/resolv.conf')).toBe(`search cluster.local corp.test\nnameserver ${node.address}\n`);
  expect(await node.resolve('repo.corp.test')).toBe(upstream);
  expect(await node.sh('rpm -qa --qf "%{NAME}\\n" | sort | xargs; systemctl is-active origin-node')).toBe(
    'conntrack-tools dnsmasq origin-node origin-sdn-ovs\nactive\n',
  );
  expect(await node.converge(OPENSHIFT)).toMatchObject({ changed: 0 });
});

test('where the old way fails, on a fresh host with a tab after nameserver, the role installs the same packages', async () => {
  const node = await freshNode(`
    printf 'domain old.test\\r\\nsearch corp.test\\nnameserver 127.0.0.1\\nnameserver\\t%s # ours\\noptions ndots:2' $1 > /etc/resolv.conf
    ${NETWORK_MANAGER}`);
  const variables = { openshift_deployment_type: 'origin', openshift_release: 'v3.9' };

  await node.converge(variables);

  expect(await node.sh('rpm -q origin-node origin-sdn-ovs')).toMatch(/origin-node-3.9.0.*\norigin-sdn-ovs-3.9.0/);
  expect(await node.settings('/etc/resolv.conf')).toBe(
    `search cluster.local corp.test\nnameserver ${node.address}\noptions ndots:2\n`,
  );
  expect(await node.settings('/etc/dnsmasq.d/origin-upstream-dns.conf')).toBe(`server=${upstream}\n`);
  expect(await node.resolve('repo')).toBe(upstream);
  expect(await node.resolve('web.shop.svc')).toBe('10.96.0.80');
  expect(await node.sh('cd /etc/NetworkManager; cat conf.d/*; ls dispatcher.d')).toBe('[main]\ndns=none\n');
  // NetworkManager was reloaded once, while resolv.conf was still the old one.
  expect(await node.sh('cat /run/reloads')).toBe(`nameserver 127.0.0.1\nnameserver\t${upstream} # ours\n`);
  expect(await node.converge(variables)).toMatchObject({ changed: 0 });
});

test('with apt, check mode changes nothing on a fresh host, a run sets up kernel and kubelet, and the next changes nothing', async () => {
  const node = await freshNode(`echo "KUBELET_EXTRA_ARGS='--own=\\"a b\\"'" > /etc/default/kubelet`);
  const variables = {
    node_package_manager: 'apt',
    kubelet_additional_options: [`--node-labels=note=50% "$HOME" it's a\\b`],
    node_kubelet_config: { maxPods: 50, authentication: { anonymous: { enabled: true } } },
    https_proxy: `http://me:s3cret@${upstream}:3128`,
  };

  const fresh = await node.snapshot();
  const checked = await node.role(variables, '--check', '--diff');
  expect(checked.status, checked.output).toBe(0);
  expect(checked.output).toContain(`+nameserver ${node.address}`);
  expect(checked.output).not.toContain('s3cret');
  expect(await node.snapshot()).toBe(fresh);

  await node.converge(variables);
  expect(await node.sh('systemctl is-enabled kubelet dnsmasq containerd')).toBe('enabled\nenabled\nenabled\n');
  expect((await node.sh('cat /run/started')).trim().split('\n')).toEqual([
    '--config=/var/lib/kubelet/config.yaml',
    '--own=a b',
    '--config-dir=/etc/kubernetes/kubelet.conf.d',
    ...variables.kubelet_additional_options,
    variables.https_proxy,
  ]);
  expect(parse(await node.sh('cat /etc/kubernetes/kubelet.conf.d/50-node.conf'))).toEqual({
    apiVersion: 'kubelet.config.k8s.io/v1beta1',
    kind: 'KubeletConfiguration',
    clusterDNS: [upstream],
    resolvConf: '/etc/origin/node/resolv.conf',
    ...variables.node_kubelet_config,
  });
  expect(await node.sh("dpkg-query -Wf '${Version} ${db:Status-Want}' kubeadm; ls /etc/apt/sources.list.d")).toBe(
    '1.34.3-1.1 hold',
  );
  expect(await node.sh('cat /etc/fstab /etc/lab/swap')).toBe(
    '/dev/lab1 /data ext4 noauto 0 2\n# /dev/lab2\tnone\tswap\tnoauto 0 0\n',
  );
  expect(await node.sh('cat /etc/modules-load.d/{overlay,br_netfilter}.conf')).toBe('overlay\nbr_netfilter\n');
  expect(await node.sh('grep forward /etc/sysctl.d/99-kubernetes.conf; cat /etc/lab/net.ipv4.ip_forward')).toBe(
    'net.ipv4.ip_forward=1\n1\n',
  );

  expect(await node.converge(variables)).toMatchObject({ changed: 0 });
  expect(await node.converge(variables, '--check')).toMatchObject({ changed: 0 });

  await node.converge({ ...variables, kube_version: '1.34.4' });
  expect(await node.sh('dpkg-query -W kubelet; apt-mark showhold')).toBe(
    'kubelet\t1.34.4-1.1\nkubeadm\nkubectl\nkubelet\n',
  );
});

test('with dnf, check mode works on a fresh host, and a changed setting restarts the kubelet', async () => {
  const node = await freshNode();
  const fresh = await node.snapshot();

  expect((await node.converge({}, '--check')).changed).toBeGreaterThan(0);
  expect(await node.snapshot()).toBe(fresh);

  await node.converge();
  await node.converge({ kubelet_additional_options: ['--v=2'] });
  expect(await node.sh('cat /run/started')).toContain('--v=2\n');
  expect(await node.sh('dnf -qy upgrade > /dev/null; rpm -q kubelet')).toBe('kubelet-1.34.3-1.noarch\n');
  await node.converge({ kube_version: '1.34.4' });
  expect(await node.sh('rpm -q kubelet')).toBe('kubelet-1.34.4-1.noarch\n');
});

test('when the check after the switch fails, resolv.conf is the link that it was, and NetworkManager has it back', async () => {
  // systemd-resolved's layout, and a dnsmasq that goes down just as the host starts to use it.
  const node = await freshNode(`
    mkdir -p /run/systemd/resolve; mv /etc/resolv.conf /run/systemd/resolve/; ln -s ../run/systemd/resolve/resolv.conf /etc/
    printf '#!/bin/sh\\n[ ! -d /etc/systemd ] || [ -L /etc/resolv.conf ] || systemctl stop dnsmasq\\nexec /usr/bin/getent "$@"\\n' > /usr/local/sbin/getent
    chmod +x /usr/local/sbin/getent
    ${NETWORK_MANAGER}`);

  const { status, output } = await node.role();

  expect(status).toBe(2);
  expect(output).toMatch(/Resolve the probe name after the switch.* failed.*resolv.conf is as it was/);
  expect(await node.sh('readlink /etc/resolv.conf; ls /etc/NetworkManager/conf.d')).toBe(
    '../run/systemd/resolve/resolv.conf\n',
  );
  expect(await node.resolve('repo.corp.test')).toBe(upstream);
});

test('a dnsmasq that does not resolve is never switched to, and a node that already used it falls back to its upstreams', async () => {
  const node = await freshNode();
  const { folder } = project({ 'deaf.conf': 'local=/corp.test/\n' });
  const deaf = { openshift_node_dnsmasq_additional_config_file: join(folder, 'deaf.conf') };
  const identify = () => node.sh('stat -c "%i %z" /etc/resolv.conf');

  const original = await identify();
  expect((await node.role(deaf)).output).toMatch(/Resolve the probe name through dnsmasq.* failed.*is as it was/);
  expect(await identify()).toBe(original);

  await node.converge();
  expect((await node.role(deaf)).output).toContain('now names the upstream servers');
  expect(await node.resolve('repo.corp.test')).toBe(upstream);
});

test("behind systemd-resolved's stub, the upstreams are resolved's own", async () => {
  const node = await freshNode(`
    mkdir -p /run/systemd/resolve; mv /etc/resolv.conf /run/systemd/resolve/
    dnsmasq --conf-file=/dev/null --no-resolv --bind-interfaces --listen-address=127.0.0.53 --server=$1 --pid-file=
    echo 'nameserver 127.0.0.53' > /run/systemd/resolve/stub-resolv.conf; ln -s /run/systemd/resolve/stub-resolv.conf /etc/resolv.conf`);

  await node.converge();

  expect(await node.settings('/etc/origin/node/resolv.conf')).toBe(`nameserver ${upstream}\n`);
  expect(await node.sh('cat /run/systemd/resolve/stub-resolv.conf')).toBe('nameserver 127.0.0.53\n');
  expect(await node.resolve('repo.corp.test')).toBe(upstream);

  // DHCP brings another server, while the old one still answers. No run is needed, and the next one agrees.
  await node.sh(
    `cd /run/systemd/resolve; printf 'nameserver %s\\n' ${node.address} ${secondServer()} > new; mv new resolv.conf`,
  );
  await expect.poll(() => node.resolve('which.corp.test'), { timeout: 60_000 }).toBe(secondServer());
  expect(await node.settings('/etc/origin/node/resolv.conf')).toBe(`nameserver ${secondServer()}\n`);
  expect(await node.converge()).toMatchObject({ changed: 0 });
});

test("NetworkManager's servers repair a node and are followed, but do not replace servers that were set by hand", async () => {
  const node = await freshNode(NETWORK_MANAGER);
  const announce = (server) =>
    node.sh(`mkdir -p /run/NetworkManager; echo nameserver ${server} > /run/NetworkManager/no-stub-resolv.conf`);
  await announce(secondServer());
  await node.converge();
  expect(await node.converge()).toMatchObject({ changed: 0 });
  expect(await node.resolve('which.corp.test')).toBe(upstream);

  await node.sh(`rm -r /etc/origin; systemctl stop dnsmasq; echo nameserver ${node.address} > /etc/resolv.conf`);
  await node.converge();
  expect(await node.resolve('which.corp.test')).toBe(secondServer());
  await announce(upstream);
  await expect.poll(() => node.resolve('which.corp.test'), { timeout: 60_000 }).toBe(upstream);

  await node.converge({ node_dns_upstreams: [secondServer()] });
  expect(await node.sh('systemctl is-active node-dns-upstreams.path || true')).toBe('inactive\n');
});

test("unasked, DNS stays as it is and pods get the servers behind the stub; the README's example then adds the cache", async () => {
  const node = await freshNode(`
    mkdir -p /run/systemd/resolve; mv /etc/resolv.conf /run/systemd/resolve/; echo 'nameserver 127.0.0.53' > /etc/resolv.conf
    dnsmasq --conf-file=/dev/null --no-resolv --bind-interfaces --listen-address=127.0.0.53 --server=$1 --pid-file=`);
  const [snippet] = snippetsOf('roles/node/README.md', 'yaml');
  const { folder } = project({ 'readme.yml': snippet, groups: `[kube_node]\n${node.name}\n` });

  expect(await node.play(fixture('role.yml'))).toMatchObject({ status: 0 });
  expect(await node.sh('cat /etc/resolv.conf; grep resolvConf /etc/kubernetes/kubelet.conf.d/*')).toBe(
    'nameserver 127.0.0.53\nresolvConf: /run/systemd/resolve/resolv.conf\n',
  );

  expect(await node.play(join(folder, 'readme.yml'), {}, '-i', join(folder, 'groups'))).toMatchObject({ status: 0 });
  expect(await node.sh('grep nameserver /etc/resolv.conf; grep -h maxPods /etc/kubernetes/kubelet.conf.d/*')).toBe(
    `nameserver ${node.address}\nmaxPods: 200\n`,
  );
});

test.each([
  ['apt', "dpkg-query -Wf '${Version}' kubelet", /NO_PUBKEY|not signed|couldn't be verified/],
  ['dnf', "rpm -q --qf '%{VERSION}' kubelet", /fingerprint/],
])(
  '%s installs from a mirror only with the right key, and a container runtime of its own is left alone',
  async (manager, query, refusal) => {
    const node = await freshNode('mkdir /etc/containerd; echo "version = 2" > /etc/containerd/config.toml');
    const variables = {
      node_package_manager: manager,
      node_dnsmasq_enabled: false,
      kube_version: 'v1.33.5',
      kube_package_mirror: 'http://repo.corp.test/mirror/',
    };

    expect((await node.role(variables)).output).toMatch(refusal);
    const trusting = { ...variables, kube_package_key_fingerprint: fingerprint };
    await node.converge(trusting);

    expect(await node.sh(query)).toMatch(/^1.33.5/);
    expect(await node.sh('cat /etc/containerd/config.toml')).toBe('version = 2\n');
    expect(await node.converge(trusting)).toMatchObject({ changed: 0 });
  },
);

test('a wrong variable is named, and nothing changes', async () => {
  const node = await freshNode();
  const fresh = await node.snapshot();
  const wrong = {
    disable_swap: 'perhaps',
    dns_domain: 'two words',
    kube_manifest_dir: 'manifests',
    kubelet_options: '--v=2',
    kube_version: '1.34',
    kube_package_mirror: 'https://me:secret@mirror.test',
    node_registry_mirrors: { 'docker.io': 'mirror.test' },
    node_dns_upstreams: ['dns.corp.test'],
    node_dns_probe_name: 'unknown.corp.test',
    openshift_deployment_type: 'online',
    openshift_dns_ip: upstream,
    openshift_node_dnsmasq_additional_config_file: '/no/such.conf',
  };

  for (const [name, value] of Object.entries(wrong)) {
    const { recap, output } = await node.role({ [name]: value });
    expect(recap, name).toMatchObject({ changed: 0, failed: 1 });
    expect(output.match(/^(?:fatal|failed): .*/m)[0]).toContain(name);
  }
  expect(await node.snapshot()).toBe(fresh);
});

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { parse } from 'yaml';
import { project } from '../support/project.js';
import { startSystemdHosts } from '../support/systemd-hosts.js';

const fixture = (name) => fileURLToPath(new URL(`node/${name}`, import.meta.url));
const OPENSHIFT = { openshift_deployment_type: 'origin', openshift_pkg_version: '-3.9.0' };
const NETWORK_MANAGER = `
  mkdir -p /etc/NetworkManager/{conf,dispatcher}.d; touch /etc/NetworkManager/dispatcher.d/99-origin-dns.sh
  printf '[Service]\\nExecStart=sleep inf\\nExecReload=sh -c "grep -h ^nameserver /etc/resolv.conf >> /run/reloads"\\n' > /lib/systemd/system/NetworkManager.service
  systemctl start NetworkManager`;
let lab: Awaited<ReturnType<typeof startSystemdHosts>>;
let upstream: string;

beforeAll(async () => {
  lab = await startSystemdHosts(9);
  const network = lab.hosts.shift();
  upstream = network.address;
  await network.sh(readFileSync(fixture('network')), upstream);
});

afterAll(() => lab?.stop());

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
  const node = await freshNode();
  const variables = {
    node_package_manager: 'apt',
    kubelet_additional_options: ['--node-labels=note=50% "$HOME"'],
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
  expect(await node.sh('systemctl is-enabled kubelet dnsmasq; tail -n 2 /run/started')).toBe(
    `enabled\nenabled\n--node-labels=note=50% "$HOME"\n${variables.https_proxy}\n`,
  );
  expect(parse(await node.sh('cat /etc/kubernetes/kubelet-config.yaml'))).toMatchObject({
    maxPods: 50,
    failSwapOn: true,
    resolvConf: '/etc/origin/node/resolv.conf',
    authentication: { anonymous: { enabled: true }, webhook: { enabled: true } },
  });
  expect(await node.sh('cat /etc/fstab /etc/lab/swap')).toBe(
    '/dev/lab1 /data ext4 noauto 0 2\n# /dev/lab2\tnone\tswap\tnoauto 0 0\n',
  );
  expect(await node.sh('cat /etc/modules-load.d/{overlay,br_netfilter}.conf')).toBe('overlay\nbr_netfilter\n');
  expect(await node.sh('grep forward /etc/sysctl.d/99-kubernetes.conf; cat /etc/lab/net.ipv4.ip_forward')).toBe(
    'net.ipv4.ip_forward=1\n1\n',
  );

  expect(await node.converge(variables)).toMatchObject({ changed: 0 });
  expect(await node.converge(variables, '--check')).toMatchObject({ changed: 0 });
});

test('with dnf, check mode works on a fresh host, and a changed setting restarts the kubelet', async () => {
  const node = await freshNode();
  const fresh = await node.snapshot();

  expect((await node.converge({}, '--check')).changed).toBeGreaterThan(0);
  expect(await node.snapshot()).toBe(fresh);

  await node.converge();
  await node.converge({ kubelet_additional_options: ['--v=2'] });
  expect(await node.sh('cat /run/started')).toContain('--v=2\n');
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
});

test('a wrong variable is named, and nothing changes', async () => {
  const node = await freshNode();
  const fresh = await node.snapshot();
  const wrong = {
    disable_swap: 'perhaps',
    dns_domain: 'two words',
    kube_manifest_dir: 'manifests',
    kubelet_options: '--v=2',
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

// The second run of nine public roles on one host, beside Mitogen. Their repositories are not part of this one.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, createReadStream, existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { startNamespaces } from '../test/support/real-hosts.js';
import { measure } from './measure.js';
import { faster, race } from './race.js';
import { here, tsible } from './runners.js';

/** For each repository's directory, the roles that are timed. */
const ROLES = {
  prometheus: ['node_exporter', 'alertmanager'],
  'k3s-ansible': ['prereq'],
  kubespray: ['bootstrap_os', 'kubernetes/preinstall'],
  debops: ['cron', 'logrotate', 'etc_services', 'etc_aliases'],
};
const KUBESPRAY_VARIABLES = {
  // The host shares this machine's kernel, whose swap, modules and limits must stay as they are.
  kubelet_fail_swap_on: false,
  kubelet_protect_kernel_defaults: false,
  enable_nodelocaldns: false,
  sysctl_minimum_values: {},
  kube_network_plugin: 'flannel',
  upstream_dns_servers: ['127.0.0.2'],
  // Ansible's `hostname` needs D-Bus, which does not run on a lab host.
  override_system_hostname: false,
  // Without these, Ansible 2.20 fails on resolv.conf.
  base: '',
  head: '',
};
const KUBESPRAY_GROUPS = ['kube_control_plane', 'kube_node', 'etcd', 'k8s_cluster'];

export async function publicRoles(bench) {
  const { checkouts, stage } = bench;
  const missing = Object.keys(ROLES).find((name) => !existsSync(join(checkouts ?? '', name)));
  if (missing !== undefined) throw new Error(`--checkouts must name a directory that holds ${missing}.`);
  const scratch = join(stage.folder, 'public');
  const server = await serveDownloads(join(scratch, 'downloads'));
  const lab = await startNamespaces(1, ['--systemd']);
  try {
    appendFileSync(lab.inventory, KUBESPRAY_GROUPS.map((group) => `\n[${group}]\nh1\n`).join(''));
    const prepare = [here('../packages/cli/bin/tsible.js'), 'lab', '-b', '-i', lab.inventory];
    await measure({ argv: [process.execPath, ...prepare, '-m', 'script', '-a', here('public/prepare.sh')] }, bench);
    const downloads = `http://127.0.0.1:${server.address().port}`;
    const inProject = { ...bench, env: searchPaths(checkouts, scratch) };
    const roles = {};
    for (const [repository, names] of Object.entries(ROLES)) {
      for (const role of names) {
        const variables = JSON.stringify({ role, checkouts, scratch, downloads, ...KUBESPRAY_VARIABLES });
        const args = ['-i', lab.inventory, '-e', variables, here(`public/${repository}.yml`)];
        roles[`${repository} ${role}`] = await secondRun(inProject, args);
      }
    }
    return { roles, checks: checksOf(roles) };
  } finally {
    server.close();
    await lab.stop();
  }
}

/** The times of a playbook that has run before. Some roles need two runs until nothing changes. */
export async function secondRun(bench, args, rivals = ['mitogen']) {
  const command = tsible(args, bench.bridge);
  for (let count = 0; count < 2; count++) await measure(command, bench);
  return race(
    bench,
    { tsible: () => command },
    rivals.map((name) => [name, () => args]),
  );
}

function checksOf(roles) {
  const each = Object.entries(roles).map(([name, times]) => ({
    ...faster(times, 'mitogen', 3),
    name: `times as fast as mitogen: ${name}`,
  }));
  const mean = each.reduce((product, { value }) => product * value, 1) ** (1 / each.length);
  return [...each, { name: 'times as fast as mitogen, geometric mean', value: mean || undefined, least: 8 }];
}

export function searchPaths(checkouts, scratch) {
  mkdirSync(join(scratch, 'ansible_collections/prometheus'), { recursive: true });
  symlinkSync(join(checkouts, 'prometheus'), join(scratch, 'ansible_collections/prometheus/prometheus'));
  return {
    ANSIBLE_COLLECTIONS_PATH: `${scratch}:${checkouts}/debops/ansible/collections`,
    ANSIBLE_ROLES_PATH: `${checkouts}/kubespray/roles`,
    ANSIBLE_LIBRARY: `${checkouts}/kubespray/library`,
  };
}

/** Serves Debian's builds of the Prometheus programs, packed as their releases are. */
export async function serveDownloads(folder) {
  mkdirSync(folder, { recursive: true });
  execFileSync(here('public/pack-downloads.sh'), { cwd: folder, stdio: 'pipe' });
  const server = createServer(({ url }, response) => createReadStream(join(folder, url)).pipe(response));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server;
}

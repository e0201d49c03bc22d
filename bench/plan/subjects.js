// The playbooks whose plans are checked. Each starts its own fresh hosts, and resolves to `{ hosts, args, env, stop }`.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { EXAMPLE, startExampleHosts } from '../../test/support/example-cluster.js';
import { startSystemdHosts } from '../../test/support/systemd-hosts.js';
import { searchPaths, serveDownloads } from '../public.js';
import { here } from '../runners.js';

export const SUBJECTS = {
  converge: () => onOneHost([here('converge.yml')]),
  site: () => onOneHost([here('site.yml')]),
  cluster,
  apache: geerlingguy('apache', ['apache2', 'apache2-utils']),
  haproxy: geerlingguy('haproxy', ['haproxy']),
  memcached: geerlingguy('memcached', ['memcached']),
  mysql: geerlingguy('mysql', ['default-mysql-server', 'python3-mysqldb', 'python3-pymysql']),
  nginx: geerlingguy('nginx', ['nginx']),
  postfix: geerlingguy('postfix', ['postfix']),
  postgresql: geerlingguy('postgresql', [
    'postgresql',
    'postgresql-15',
    'postgresql-common',
    'postgresql-contrib',
    'python3-psycopg2',
    'libpq-dev',
  ]),
  redis: geerlingguy('redis', ['redis-server']),
  varnish: geerlingguy('varnish', ['varnish'], { varnish_apt_use_packagecloud: false }),
  node_exporter: prometheus('node_exporter'),
  alertmanager: prometheus('alertmanager'),
};

async function onOneHost(args, prepare) {
  const lab = await startSystemdHosts(1);
  await prepare?.(lab.hosts[0]).catch(async (error) => {
    await lab.stop();
    throw error;
  });
  return { hosts: { h1: lab.hosts[0] }, args: ['-i', lab.inventory, ...args], stop: lab.stop };
}

async function cluster() {
  const names = ['control1', 'worker1'];
  const { hosts, inventoryFlags, stop } = await startExampleHosts(names);
  return { hosts, args: [...inventoryFlags, '--limit', names.join(), `${EXAMPLE}/site.yml`], stop };
}

/** A lab host is a copy of this machine, which may have the role's packages, so they are purged from it. */
function geerlingguy(name, packages, variables = {}) {
  return async (bench) => {
    const role = `ansible-role-${name}`;
    requireCheckout(bench, role);
    const repository = join(bench.stage.folder, bench.stage.fresh('packages'));
    mkdirSync(repository);
    execFileSync(here('plan/pack-packages.sh'), packages, { cwd: repository, stdio: 'pipe' });
    const args = ['-e', JSON.stringify({ role, ...variables }), here('plan/role.yml')];
    const preparation = readFileSync(here('plan/prepare.sh'), 'utf8');
    const lab = await onOneHost(args, (host) => host.sh(preparation, repository, ...packages));
    return { ...lab, env: { ANSIBLE_ROLES_PATH: bench.checkouts } };
  };
}

function prometheus(role) {
  return async (bench) => {
    requireCheckout(bench, 'prometheus');
    const scratch = join(bench.stage.folder, bench.stage.fresh(role));
    const server = (await serveDownloads(join(scratch, 'downloads'))).unref();
    const variables = { role, scratch, downloads: `http://127.0.0.1:${server.address().port}` };
    const lab = await onOneHost(['-e', JSON.stringify(variables), here('public/prometheus.yml')]);
    return { ...lab, env: searchPaths(bench.checkouts, scratch), stop: () => lab.stop().finally(() => server.close()) };
  };
}

function requireCheckout({ checkouts }, name) {
  if (checkouts === undefined || !existsSync(join(checkouts, name)))
    throw new Error(`--checkouts must name a directory that holds ${name}.`);
}

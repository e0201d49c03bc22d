import { posix } from 'node:path';
import type { Survey } from '@tsible/core/module';
import { type Collector, contentOf } from './collector.js';
import { identifyDistribution } from './distribution.js';

/** In order of preference, for a family that has no manager of its own. */
const PACKAGE_MANAGERS = Object.entries({
  '/sbin/apk': 'apk',
  '/usr/bin/pacman': 'pacman',
  '/usr/bin/zypper': 'zypper',
  '/usr/bin/apt-get': 'apt',
  '/usr/bin/dnf': 'dnf',
  '/usr/bin/microdnf': 'dnf',
  '/usr/bin/yum': 'yum',
  '/usr/bin/emerge': 'portage',
  '/usr/bin/xbps-install': 'xbps',
  '/bin/opkg': 'opkg',
});
const FAMILY_MANAGERS: Readonly<Record<string, string>> = { Debian: 'apt', Suse: 'zypper', Altlinux: 'apt_rpm' };
const OSTREE = '/run/ostree-booted';

export const packageManager: Collector = {
  name: 'pkg_mgr',
  requires: ['distribution'],
  minimal: true,
  needs: () => ({
    list: [...PACKAGE_MANAGERS.map(([path]) => path), OSTREE],
    links: ['/usr/bin/dnf', '/usr/bin/microdnf'],
  }),
  collect: (survey) => ({ pkg_mgr: packageManagerOf(survey) }),
};

export function packageManagerOf(survey: Pick<Survey, 'files' | 'paths' | 'links'>): string {
  const { family } = identifyDistribution(survey);
  const present = PACKAGE_MANAGERS.filter(([path]) => survey.paths.has(path));
  if (family !== 'RedHat') return FAMILY_MANAGERS[family] ?? present[0]?.[1] ?? 'unknown';
  if (survey.paths.has(OSTREE)) return 'atomic_container';
  const [path = '', name = 'unknown'] = present.find(([, one]) => one === 'dnf' || one === 'yum') ?? [];
  return survey.links.get(path)?.endsWith('dnf5') ? 'dnf5' : name;
}

const INIT_NAMES: Readonly<Record<string, string>> = {
  procd: 'openwrt_init',
  'runit-init': 'runit',
  svscan: 'svc',
  'openrc-init': 'openrc',
};
const SYSTEMD_RUNNING = '/run/systemd/system';

export const serviceManager: Collector = {
  name: 'service_mgr',
  requires: ['platform', 'distribution'],
  minimal: true,
  needs: () => ({
    read: ['/proc/1/comm'],
    list: [SYSTEMD_RUNNING, '/sbin/initctl', '/sbin/openrc', '/etc/init.d'],
    links: ['/sbin/init'],
  }),
  collect: (survey) => ({ service_mgr: serviceManagerOf(survey) }),
};

/** The first process names the manager, unless it is plain `init` or a container's shell. */
function serviceManagerOf(survey: Survey): string {
  const { paths, links } = survey;
  const first = posix.basename(contentOf(survey, '/proc/1/comm') ?? 'init');
  if (first !== 'init' && !first.endsWith('sh')) return INIT_NAMES[first] ?? first;
  if (paths.has(SYSTEMD_RUNNING)) return 'systemd';
  if (paths.has('/sbin/initctl')) return 'upstart';
  if (paths.has('/sbin/openrc')) return 'openrc';
  if (links.get('/sbin/init')?.endsWith('/systemd')) return 'systemd';
  return paths.has('/etc/init.d') ? 'sysvinit' : 'service';
}

export const systemd: Collector = {
  name: 'systemd',
  minimal: false,
  needs: () => ({ probes: { systemd: { argv: ['systemctl', '--version'], when: SYSTEMD_RUNNING } } }),
  collect({ probes }) {
    const [, version, features] = /^systemd (\d+).*\n(.*)/.exec(probes.get('systemd') ?? '') ?? [];
    return version === undefined ? {} : { systemd: { version: Number(version), features } };
  },
};

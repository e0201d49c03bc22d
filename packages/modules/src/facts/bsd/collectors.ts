// The common facts of macOS and the BSDs. A collector that knows only Linux gives nothing here, never zeros.
import { ModuleError, type PlainObject, type Survey } from '@tsible/core/module';
import type { Collector } from '../collector.js';
import { platform, unameOf } from '../platform.js';
import { hardware } from './hardware.js';
import { network } from './network.js';

const SYSTEMS = ['Darwin', 'FreeBSD', 'NetBSD', 'OpenBSD'];
const PORTABLE = ['platform', 'date_time', 'env', 'dns', 'local', 'ssh_pub_keys', 'selinux', 'apparmor', 'fips'];

/** In order of preference. */
const PACKAGE_MANAGERS = Object.entries({
  '/usr/sbin/pkg': 'pkgng',
  '/opt/homebrew/bin/brew': 'homebrew',
  '/usr/local/bin/brew': 'homebrew',
  '/opt/local/bin/port': 'macports',
  '/usr/pkg/bin/pkgin': 'pkgin',
});

type Replacement = Pick<Collector, 'needs' | 'collect'>;

const REPLACEMENTS: Readonly<Record<string, Replacement>> = {
  hardware,
  network,
  distribution: {
    needs: (options) => ({
      probes: { ...platform.needs(options).probes, macos: { argv: ['sw_vers', '-productVersion'] } },
    }),
    collect: (survey, { identity }) => ({ ...distributionOf(survey, identity.system), os_family: identity.system }),
  },
  pkg_mgr: {
    needs: () => ({ list: PACKAGE_MANAGERS.map(([path]) => path) }),
    collect({ paths }, { identity }) {
      const [, found = 'unknown'] = PACKAGE_MANAGERS.find(([path]) => paths.has(path)) ?? [];
      return { pkg_mgr: identity.system === 'OpenBSD' ? 'openbsd_pkg' : found };
    },
  },
  service_mgr: {
    needs: () => ({}),
    collect: (_, { identity }) => ({ service_mgr: identity.system === 'Darwin' ? 'launchd' : 'bsdinit' }),
  },
};

/** The counterparts of the collectors that `gather_subset` chose. */
export function bsdCollectors(chosen: readonly Collector[], system: string): Collector[] {
  if (!SYSTEMS.includes(system))
    throw new ModuleError('option-unimplemented', `Gathering facts is not implemented for the system ${system}.`);
  return chosen.flatMap((collector) => {
    const replacement = collector.name === 'user' ? userOn(system, collector) : REPLACEMENTS[collector.name];
    if (replacement !== undefined) return { ...collector, ...replacement };
    return PORTABLE.includes(collector.name) ? collector : [];
  });
}

/** On macOS, people's accounts are not in /etc/passwd, and `id -P` prints three fields more than that file has. */
function userOn(system: string, linux: Collector): Replacement {
  if (system !== 'Darwin') return linux;
  return {
    needs: () => ({ probes: { account: { argv: ['id', '-P'] } } }),
    collect(survey, options) {
      const entry = (survey.probes.get('account') ?? '').split(':').toSpliced(4, 3).join(':');
      return linux.collect({ ...survey, probes: new Map([['passwd', entry]]) }, options);
    },
  };
}

function distributionOf(survey: Survey, system: string): PlainObject {
  const release = unameOf(survey, 'osrelease');
  if (system === 'OpenBSD') {
    const stage = /^OpenBSD [\d.]+-(\S+)/.exec(unameOf(survey, 'version'))?.[1];
    return { distribution: system, distribution_version: release, distribution_release: stage ?? 'release' };
  }
  const version = system === 'Darwin' ? survey.probes.get('macos')?.trim() : /^\d+\.\d+/.exec(release)?.[0];
  if (version === undefined)
    throw new ModuleError('facts-unreadable', `Could not read the version of ${system} with uname and sw_vers.`);
  return {
    distribution: system === 'Darwin' ? 'MacOSX' : system,
    distribution_release: release,
    distribution_version: version,
    distribution_major_version: version.split('.')[0],
  };
}

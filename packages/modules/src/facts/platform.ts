import { ModuleError, type Probe, type Survey } from '@tsible/core/module';
import { type Collector, contentOf } from './collector.js';

const KERNEL = '/proc/sys/kernel';
/** For each of the kernel's files, the option of `uname` that prints the same where there is no such file. */
const UNAME_OPTIONS = { ostype: '-s', osrelease: '-r', version: '-v', hostname: '-n', arch: '-m' } as const;

/** The system interpreters that Ansible would find. Only these are probed, since they start quickly. */
const PYTHONS = ['/usr/bin/python3', '/usr/libexec/platform-python'] as const;

export const platform: Collector = {
  name: 'platform',
  provides: ['system', 'kernel', 'kernel_version', 'machine', 'python_version', 'architecture', 'machine_id'],
  minimal: true,
  needs: () => ({
    read: [
      ...Object.keys(UNAME_OPTIONS).map((name) => `${KERNEL}/${name}`),
      '/var/lib/dbus/machine-id',
      '/etc/machine-id',
    ],
    probes: { ...unameProbes(), ...pythonProbes() },
    ownNames: true,
  }),
  collect(survey) {
    const machine = machineOf(survey);
    const nodename = unameOf(survey, 'hostname');
    const fqdn = survey.ownNames.find((name) => name.includes('.')) ?? survey.ownNames[0] ?? nodename;
    const architecture = /^i[3-6]86$/.test(machine) ? 'i386' : machine;
    return {
      system: unameOf(survey, 'ostype'),
      kernel: unameOf(survey, 'osrelease'),
      kernel_version: unameOf(survey, 'version'),
      machine,
      python_version: pythonOf(survey)?.version.join('.'),
      fqdn,
      hostname: nodename.split('.')[0],
      nodename,
      domain: fqdn.split('.').slice(1).join('.'),
      userspace_bits: /64|s390x/.test(machine) ? '64' : '32',
      architecture,
      userspace_architecture: ['x86_64', 'i386'].includes(architecture) ? architecture : undefined,
      machine_id: contentOf(survey, '/var/lib/dbus/machine-id') ?? contentOf(survey, '/etc/machine-id'),
    };
  },
};

export const python: Collector = {
  name: 'python',
  minimal: true,
  needs: () => ({ probes: pythonProbes() }),
  collect(survey) {
    const found = pythonOf(survey);
    if (found === undefined) return {};
    const [major, minor, micro] = found.version;
    const version = { major, minor, micro, releaselevel: 'final', serial: 0 };
    const details = { executable: found.executable, has_sslcontext: true, type: 'cpython' };
    return { python: { version, version_info: [...found.version, 'final', 0], ...details } };
  },
};

export function machineOf(survey: Survey): string {
  return unameOf(survey, 'arch');
}

export function unameOf(survey: Survey, name: keyof typeof UNAME_OPTIONS): string {
  const value = contentOf(survey, `${KERNEL}/${name}`) ?? survey.probes.get(name)?.trim();
  if (value !== undefined) return value;
  throw new ModuleError('facts-unreadable', `Could not gather facts: 'uname ${UNAME_OPTIONS[name]}' failed.`);
}

function unameProbes(): Record<string, Probe> {
  const probe = (name: string, option: string): Probe => ({ argv: ['uname', option], unless: `${KERNEL}/${name}` });
  return Object.fromEntries(Object.entries(UNAME_OPTIONS).map(([name, option]) => [name, probe(name, option)]));
}

/** With `-V` Python ends before it loads anything. */
function pythonProbes() {
  const [usual, redHats] = PYTHONS;
  return {
    python0: { argv: [usual, '-V'], when: usual },
    python1: { argv: [redHats, '-V'], when: redHats, unless: usual },
  };
}

function pythonOf({ probes }: Survey): { executable: string; version: number[] } | undefined {
  return PYTHONS.flatMap((executable, at) => {
    const version = /(\d+)\.(\d+)\.(\d+)/.exec(probes.get(`python${at}`) ?? '');
    return version ? { executable, version: version.slice(1).map(Number) } : [];
  })[0];
}

import type { Survey } from '@tsible/core/module';
import { type Collector, contentOf } from './collector.js';

const KERNEL = '/proc/sys/kernel';

/** The system interpreters that Ansible would find. Only these are probed, since they start quickly. */
const PYTHONS = ['/usr/bin/python3', '/usr/libexec/platform-python'] as const;

export const platform: Collector = {
  name: 'platform',
  provides: ['system', 'kernel', 'kernel_version', 'machine', 'python_version', 'architecture', 'machine_id'],
  minimal: true,
  needs: () => ({
    read: [
      ...['ostype', 'osrelease', 'version', 'hostname', 'arch'].map((name) => `${KERNEL}/${name}`),
      '/var/lib/dbus/machine-id',
      '/etc/machine-id',
    ],
    probes: { machine: { argv: ['uname', '-m'], unless: `${KERNEL}/arch` }, ...pythonProbes() },
    ownNames: true,
  }),
  collect(survey) {
    const machine = machineOf(survey);
    const nodename = contentOf(survey, `${KERNEL}/hostname`) ?? '';
    const fqdn = survey.ownNames.find((name) => name.includes('.')) ?? survey.ownNames[0] ?? nodename;
    const architecture = /^i[3-6]86$/.test(machine) ? 'i386' : machine;
    return {
      system: contentOf(survey, `${KERNEL}/ostype`),
      kernel: contentOf(survey, `${KERNEL}/osrelease`),
      kernel_version: contentOf(survey, `${KERNEL}/version`),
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
  return contentOf(survey, `${KERNEL}/arch`) ?? survey.probes.get('machine')?.trim() ?? '';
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

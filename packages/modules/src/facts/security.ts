import { type Collector, contentOf, parseAssignments, wordsOf } from './collector.js';

const SELINUX = '/sys/fs/selinux';
const APPARMOR = '/sys/kernel/security/apparmor';
const FIPS = '/proc/sys/crypto/fips_enabled';
const HOST_KEY_TYPES = ['dsa', 'rsa', 'ecdsa', 'ed25519'];

const selinux: Collector = {
  name: 'selinux',
  minimal: true,
  needs: () => ({ read: [`${SELINUX}/enforce`, `${SELINUX}/policyvers`, '/etc/selinux/config'] }),
  collect(survey) {
    const enforce = contentOf(survey, `${SELINUX}/enforce`);
    const config = parseAssignments(survey.files.get('/etc/selinux/config'));
    const enabled = {
      status: 'enabled',
      policyvers: Number(contentOf(survey, `${SELINUX}/policyvers`) ?? 0),
      config_mode: config.SELINUX ?? 'unknown',
      mode: enforce === '1' ? 'enforcing' : 'permissive',
      type: config.SELINUXTYPE ?? 'unknown',
    };
    return { selinux: enforce === undefined ? { status: 'disabled' } : enabled, selinux_python_present: true };
  },
};

const apparmor: Collector = {
  name: 'apparmor',
  minimal: true,
  needs: () => ({ list: [APPARMOR] }),
  collect: ({ paths }) => ({ apparmor: { status: paths.has(APPARMOR) ? 'enabled' : 'disabled' } }),
};

const fips: Collector = {
  name: 'fips',
  minimal: true,
  needs: () => ({ read: [FIPS] }),
  collect: (survey) => ({ fips: contentOf(survey, FIPS) === '1' }),
};

const capabilities: Collector = {
  name: 'caps',
  provides: ['system_capabilities', 'system_capabilities_enforced'],
  minimal: true,
  needs: () => ({ probes: { capsh: { argv: ['capsh', '--print'] } } }),
  collect({ probes }) {
    const current = /^Current:(.*)$/m.exec(probes.get('capsh') ?? '')?.[1]?.trim();
    if (current === undefined) return { system_capabilities_enforced: 'N/A', system_capabilities: 'N/A' };
    const names = (current.split('=')[1] ?? '').split(',').map((name) => name.trim());
    const unlimited = current === '=ep';
    return { system_capabilities_enforced: unlimited ? 'False' : 'True', system_capabilities: unlimited ? [] : names };
  },
};

const hostKeys: Collector = {
  name: 'ssh_pub_keys',
  provides: ['ssh_host_pub_keys', ...HOST_KEY_TYPES.map((type) => `ssh_host_key_${type}_public`)],
  minimal: true,
  needs: () => ({ read: HOST_KEY_TYPES.map((type) => `/etc/ssh/ssh_host_${type}_key.pub`) }),
  collect: ({ files }) =>
    Object.fromEntries(
      HOST_KEY_TYPES.flatMap((type) => {
        const [keyType, key] = wordsOf(files.get(`/etc/ssh/ssh_host_${type}_key.pub`));
        const name = `ssh_host_key_${type}_public`;
        return Object.entries({ [name]: key, [`${name}_keytype`]: keyType });
      }),
    ),
};

export const securityCollectors: readonly Collector[] = [selinux, apparmor, fips, capabilities, hostKeys];

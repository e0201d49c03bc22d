import { Float, type Plain, type PlainObject, type Survey } from '@tsible/core/module';
import { type Collector, contentOf, parseAssignments, wordsOf } from './collector.js';
import { LSB_PROGRAM, readOsRelease } from './distribution.js';

const user: Collector = {
  name: 'user',
  provides: [
    ...['user_id', 'user_uid', 'user_gid', 'user_gecos', 'user_dir', 'user_shell'],
    ...['real_user_id', 'effective_user_id', 'effective_group_ids'],
  ],
  minimal: true,
  // Root is always in the file. Any other user may come from a directory server.
  needs: ({ identity: { uid } }) =>
    uid === 0
      ? { read: ['/etc/passwd'] }
      : { read: ['/etc/passwd'], probes: { passwd: { argv: ['getent', 'passwd', String(uid)] } } },
  collect({ files, probes }, { identity: { uid, gid, user: name, env } }) {
    const entries = (probes.get('passwd') ?? files.get('/etc/passwd') ?? '').split('\n').map((line) => line.split(':'));
    const [, , , group = gid, gecos = '', home = env.HOME, shell = env.SHELL] =
      entries.find(([one]) => one === name) ?? [];
    return {
      user_id: name,
      user_uid: uid,
      user_gid: Number(group),
      user_gecos: gecos,
      user_dir: home,
      user_shell: shell,
      real_user_id: uid,
      effective_user_id: uid,
      real_group_id: gid,
      effective_group_id: gid,
    };
  },
};

const env: Collector = {
  name: 'env',
  minimal: true,
  needs: () => ({}),
  collect: (_, { identity }) => ({ env: identity.env }),
};

const commandLine: Collector = {
  name: 'cmdline',
  minimal: true,
  needs: () => ({ read: ['/proc/cmdline'] }),
  collect({ files }) {
    const values = new Map<string, (string | true)[]>();
    for (const word of files.get('/proc/cmdline')?.match(/(?:"[^"]*"|\S)+/g) ?? []) {
      const [key = '', value = true] = word.split(/=(.*)/s);
      values.set(key, value === true ? [value] : [...(values.get(key) ?? []), value]);
    }
    const last = [...values].map(([key, all]) => [key, all.at(-1)]);
    const every = [...values].map(([key, all]) => [key, all.length === 1 ? all[0] : all]);
    return { cmdline: Object.fromEntries(last), proc_cmdline: Object.fromEntries(every) };
  },
};

const dns: Collector = {
  name: 'dns',
  minimal: true,
  needs: () => ({ read: ['/etc/resolv.conf'] }),
  collect({ files }) {
    const lines = (files.get('/etc/resolv.conf') ?? '').split('\n').map(wordsOf);
    const last = (keyword: string) => lines.findLast(([first]) => first === keyword)?.slice(1);
    const nameservers = lines.flatMap(([keyword, ...addresses]) => (keyword === 'nameserver' ? addresses : []));
    const options = last('options')?.map((option): [string, Plain] => {
      const [name = '', value = true] = option.split(/:(.*)/);
      return [name, value];
    });
    const facts = { domain: last('domain')?.[0], search: last('search'), sortlist: last('sortlist') };
    return {
      dns: {
        nameservers: nameservers.length > 0 ? nameservers : undefined,
        ...facts,
        options: options && Object.fromEntries(options),
      },
    };
  },
};

/** Debian's `lsb_release` is slow, and only repeats os-release. */
const lsb: Collector = {
  name: 'lsb',
  minimal: true,
  needs: () => ({
    read: ['/etc/lsb-release', '/etc/os-release'],
    list: [LSB_PROGRAM],
    probes: { lsb: { argv: ['lsb_release', '-a'], unless: '/etc/debian_version' } },
  }),
  collect(survey) {
    const { release, ...rest } = lsbOf(survey);
    return {
      lsb: { ...rest, release, major_release: typeof release === 'string' ? release.split('.')[0] : undefined },
    };
  },
};

function lsbOf(survey: Survey): PlainObject {
  const printed = survey.probes.get('lsb');
  if (printed !== undefined) {
    const field = (name: string) => new RegExp(`^${name}:\\s*(.*)$`, 'm').exec(printed)?.[1];
    return {
      id: field('Distributor ID'),
      description: field('Description'),
      release: field('Release'),
      codename: field('Codename'),
    };
  }
  const file = parseAssignments(survey.files.get('/etc/lsb-release'));
  const os = survey.paths.has(LSB_PROGRAM) ? readOsRelease(survey) : {};
  return {
    id: file.DISTRIB_ID ?? os.ID?.replace(/^./, (first) => first.toUpperCase()),
    description: file.DISTRIB_DESCRIPTION ?? os.PRETTY_NAME,
    release: file.DISTRIB_RELEASE ?? os.VERSION_ID ?? (os.ID && 'n/a'),
    codename: file.DISTRIB_CODENAME ?? os.VERSION_CODENAME,
  };
}

const chroot: Collector = {
  name: 'chroot',
  provides: ['is_chroot'],
  minimal: false,
  needs: () => ({ probes: { chroot: { argv: ['test', '!', '/', '-ef', '/proc/1/root/.'], when: '/proc/1/root/.' } } }),
  collect: ({ probes }, { identity }) => ({ is_chroot: Boolean(identity.env.debian_chroot) || probes.has('chroot') }),
};

const loadAverage: Collector = {
  name: 'loadavg',
  minimal: false,
  needs: () => ({ read: ['/proc/loadavg'] }),
  collect({ files }) {
    const [one, five, fifteen] = wordsOf(files.get('/proc/loadavg')).map((load) => new Float(Number(load)));
    return { loadavg: { '1m': one, '5m': five, '15m': fifteen } };
  },
};

const iscsi: Collector = {
  name: 'iscsi',
  minimal: false,
  needs: () => ({ read: ['/etc/iscsi/initiatorname.iscsi'] }),
  collect: ({ files }) => ({
    iscsi_iqn: parseAssignments(files.get('/etc/iscsi/initiatorname.iscsi')).InitiatorName ?? '',
  }),
};

const nvme: Collector = {
  name: 'nvme',
  minimal: false,
  needs: () => ({ read: ['/etc/nvme/hostnqn'] }),
  collect: (survey) => ({ hostnqn: /^nqn\..*/m.exec(contentOf(survey, '/etc/nvme/hostnqn') ?? '')?.[0] ?? '' }),
};

const fibreChannel: Collector = {
  name: 'fibre_channel_wwn',
  minimal: false,
  needs: () => ({ read: ['/sys/class/fc_host/*/port_name'] }),
  collect: ({ files }) => ({
    fibre_channel_wwn: [...files]
      .filter(([path]) => path.startsWith('/sys/class/fc_host/'))
      .map(([, name]) => name.trim().slice(2)),
  }),
};

export const systemCollectors: readonly Collector[] = [
  user,
  env,
  commandLine,
  dns,
  lsb,
  chroot,
  loadAverage,
  iscsi,
  nvme,
  fibreChannel,
];

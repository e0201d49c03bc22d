import { defineModule, type Host, ModuleError, param } from '@tsible/core/module';
import { invalidOption } from '../shared/options.js';
import { linesOf, textOf } from '../shared/text-file.js';
import { changeSetting, plannedSetting } from './planned-setting.js';
import { rewrite } from './settings-file.js';

/** Where a system without systemd keeps its name. */
interface NameFile {
  readonly path: string;
  readonly line: RegExp;
  format(name: string): string;
}

const PLAIN = { line: /^\s*([^#\s]\S*)/, format: (name: string) => name };
const DEFAULT_FILE: NameFile = { ...PLAIN, path: '/etc/hostname' };
const FILES: Readonly<Record<string, NameFile>> = {
  alpine: DEFAULT_FILE,
  sles: { ...PLAIN, path: '/etc/HOSTNAME' },
  redhat: { path: '/etc/sysconfig/network', line: /^\s*HOSTNAME=(\S*)/, format: (name) => `HOSTNAME=${name}` },
  openrc: { path: '/etc/conf.d/hostname', line: /^\s*hostname="?([^"\s]*)/, format: (name) => `hostname="${name}"` },
};
/** The running system's name, as a plan keeps it. */
const SETTING = 'host name';
const OTHER_SYSTEMS = ['freebsd', 'generic', 'macos', 'macosx', 'darwin', 'openbsd', 'solaris'];

export const hostname = defineModule({
  name: 'ansible.builtin.hostname',
  linuxOnly: true,
  checkMode: true,
  plans: true,
  factNames: /^(?:hostname|nodename|fqdn|domain)$/,
  params: {
    name: param.str({ required: true }),
    use: param.choice(['debian', 'systemd', ...Object.keys(FILES), ...OTHER_SYSTEMS]),
  },
  async run({ params: { name, use }, host, checkMode }) {
    if (use && OTHER_SYSTEMS.includes(use))
      throw new ModuleError('option-unimplemented', `'use: ${use}' is not implemented.`);
    if (!/^\w[\w.-]{0,63}$/.test(name))
      throw invalidOption(`'${name}' is not a host name of at most 64 letters, digits, dots and hyphens.`);
    const { current, permanent, file } = await readNames(host, use);
    const changed = current !== name || permanent !== name;
    if (changed && !checkMode)
      await (file || host.plan ? setByFile(host, file ?? DEFAULT_FILE, current, name) : setBySystemd(host, name));
    if (plannedSetting(host, SETTING) !== undefined)
      host.plan?.noteUnknownResult('The full name depends on what the resolver says of the new name.', [
        'ansible_fqdn',
        'ansible_domain',
      ]);
    const ansible_fqdn = await fullName(host, checkMode ? current : name);
    const ansible_facts = {
      ansible_hostname: name.split('.')[0],
      ansible_nodename: name,
      ansible_fqdn,
      ansible_domain: ansible_fqdn.split('.').slice(1).join('.'),
    };
    const diff = { before: `hostname = ${current === name ? permanent : current}\n`, after: `hostname = ${name}\n` };
    return { changed, name, ansible_facts, diff: changed ? diff : undefined };
  },
});

/** `file` is absent where systemd keeps the name. */
async function readNames(
  host: Host,
  use = '',
): Promise<{ current: string; permanent: string; file: NameFile | undefined }> {
  const file = FILES[use] ?? DEFAULT_FILE;
  const systemd = {
    static: { argv: ['hostnamectl', '--static', 'status'] },
    transient: { argv: ['hostnamectl', '--transient', 'status'] },
  };
  const { files, probes } = await host.files.survey({
    read: [file.path, '/proc/sys/kernel/hostname'],
    probes: FILES[use] ? {} : systemd,
  });
  const planned = plannedSetting(host, SETTING);
  const [written = ''] = linesOf(files.get(file.path) ?? '').flatMap((line) => file.line.exec(line)?.[1] ?? []);
  const current = probes.get('transient')?.trim();
  if (current !== undefined) {
    const permanent = host.plan ? written : (probes.get('static')?.trim() ?? '');
    return { current: planned ?? current, permanent, file: undefined };
  }
  if (use === 'systemd')
    throw new ModuleError('program-missing', 'hostnamectl is missing, or systemd does not answer it.');
  return { current: planned ?? files.get('/proc/sys/kernel/hostname')?.trim() ?? '', permanent: written, file };
}

/** The static name is set first, or NetworkManager may restore the old one. */
async function setBySystemd(host: Host, name: string): Promise<void> {
  await host.runOrFail(['hostnamectl', '--pretty', '--static', 'set-hostname', name]);
  await host.runOrFail(['hostnamectl', '--transient', 'set-hostname', name]);
}

/** A plan takes this way under systemd too, which keeps the static name in the same file. */
async function setByFile(host: Host, { path, line, format }: NameFile, current: string, name: string): Promise<void> {
  await changeSetting(host, { name: SETTING, before: current, after: name }, () => host.runOrFail(['hostname', name]));
  await rewrite(
    host,
    { path, apply: (text) => textOf([...linesOf(text).filter((other) => !line.test(other)), format(name)]) },
    false,
  );
}

async function fullName(host: Host, name: string): Promise<string> {
  const { ownNames } = await host.files.survey({ ownNames: true });
  return ownNames.find((known) => known.includes('.')) ?? ownNames[0] ?? name;
}

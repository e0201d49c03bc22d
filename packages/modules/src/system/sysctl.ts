import { defineModule, type Host, ModuleError, param, parseBoolean } from '@tsible/core/module';
import { requireNotEmpty } from '../shared/options.js';
import { requireProgram } from '../shared/program.js';
import { linesOf, TextFile, textOf } from '../shared/text-file.js';
import { parameterSetting, planParameters, words } from './planned-kernel.js';
import { plannedSetting } from './planned-setting.js';
import { rewrite } from './settings-file.js';

const ENV = { LC_ALL: 'C' };
// sysctl can complain of a value and still exit 0.
const REFUSAL = /^sysctl: setting key "[^"]+": (?:Invalid argument|Read-only file system)$/m;

export const sysctl = defineModule({
  name: 'ansible.posix.sysctl',
  linuxOnly: true,
  checkMode: true,
  plans: true,
  subject: { kind: 'path', option: 'sysctl_file' },
  params: {
    name: param.str({ required: true, aliases: ['key'] }),
    value: param.str({ aliases: ['val'] }),
    state: param.choice(['present', 'absent'], { default: 'present' }),
    reload: param.bool({ default: true }),
    sysctl_set: param.bool({ default: false }),
    ignoreerrors: param.bool({ default: false }),
    sysctl_file: param.path({ default: '/etc/sysctl.conf' }),
  },
  async run({ params, host, checkMode }) {
    const { reload, sysctl_set, ignoreerrors, sysctl_file: path } = params;
    requireNotEmpty({ sysctl_file: path });
    const name = checkName(params.name.trim());
    const value = params.state === 'present' ? wantedValue(params.value) : undefined;
    const { text, live } = await read(host, path, name);
    const fileDiffers = parseSettings(text).get(name) !== value;
    const liveDiffers = value !== undefined && words(live) !== words(value);
    const changed = fileDiffers || (liveDiffers && (reload || sysctl_set));
    const apply = (failure: string, args: string[], settings: ReadonlyMap<string, string>): Promise<void> =>
      host.plan
        ? planParameters(host, host.plan, settings, { ignoresUnknown: ignoreerrors, failure })
        : runSysctl(host, args, ignoreerrors, failure);
    // The value is applied to the kernel first, so that one which it rejects is not saved for the next boot.
    if (sysctl_set && liveDiffers && !checkMode)
      await apply(`setting ${name} failed`, ['-w', `${name}=${value}`], new Map([[name, value]]));
    const edit = { path, apply: (current: string) => withSetting(current, name, value) };
    const diff = fileDiffers ? await rewrite(host, edit, checkMode) : undefined;
    if (changed && reload && !checkMode)
      await apply('Failed to reload sysctl', ['-p', path], parseSettings(edit.apply(text)));
    return { changed, diff };
  },
});

function checkName(name: string): string {
  if (/^[^-#;=\n][^=\n]*$/.test(name)) return name;
  throw new ModuleError('option-invalid', name === '' ? 'name cannot be blank' : `'${name}' is not a sysctl's name.`);
}

function wantedValue(given: string | undefined): string {
  if (given === undefined) {
    throw new ModuleError('option-missing', 'state is present but all of the following are missing: value');
  }
  if (given === '') throw new ModuleError('option-invalid', 'value cannot be blank');
  const value = given.trim();
  if (value.includes('\n')) throw new ModuleError('option-invalid', 'value must be one line.');
  const flag = parseBoolean(value);
  return flag === undefined ? value : String(Number(flag));
}

async function read(host: Host, path: string, name: string): Promise<{ text: string; live: string }> {
  const [file, kernel] = await host.runAll([
    { argv: ['cat', '--', path], env: ENV, onlyReads: true },
    { argv: ['sysctl', '-e', '-n', name], onlyReads: true },
  ]);
  if (file && file.rc !== 0 && !file.stderr.includes('No such file')) {
    throw new ModuleError('file-unreadable', `Failed to read ${path}: ${file.stderr.trim()}`);
  }
  const live = kernel ? requireProgram('sysctl', kernel).stdout : '';
  const isAltered = host.plan && (file?.rc !== 0 || (await host.plan.altersAny([path])));
  const text = isAltered ? (await TextFile.read(host, path)).text : (file?.stdout ?? '');
  return { text, live: plannedSetting(host, parameterSetting(name)) ?? live };
}

async function runSysctl(host: Host, args: string[], ignoreUnknown: boolean, failure: string): Promise<void> {
  const { rc, stdout, stderr } = await host.run(['sysctl', ...(ignoreUnknown ? ['-e'] : []), ...args], { env: ENV });
  if (rc !== 0 || REFUSAL.test(stderr)) throw new ModuleError('sysctl-failed', `${failure}: ${stdout}${stderr}`);
}

function settingOf(line: string): [string, string] | undefined {
  const [, key, value = ''] = /^(?![#;])([^=]*)=(.*)/s.exec(line.trim()) ?? [];
  return key === undefined ? undefined : [key.trim(), value.trim()];
}

/** The last line for a key wins, as it does in the kernel. */
function parseSettings(text: string): Map<string, string> {
  return new Map(
    linesOf(text)
      .map(settingOf)
      .filter((setting) => setting !== undefined),
  );
}

/**
 * As in Ansible, each key is written once, as `key=value`. A key keeps its last position, since one setting can undo
 * another.
 */
export function withSetting(text: string, name: string, value: string | undefined): string {
  const lines = linesOf(text);
  const settings = lines.map(settingOf);
  const lastPlaces = new Map(settings.map((setting, at) => [setting?.[0], at]));
  const kept = lines.flatMap((line, at) => {
    const [key, old] = settings[at] ?? [];
    if (key === undefined) return line.trim();
    const wanted = key === name ? value : old;
    return wanted === undefined || lastPlaces.get(key) !== at ? [] : `${key}=${wanted}`;
  });
  return textOf(value === undefined || lastPlaces.has(name) ? kept : [...kept, `${name}=${value}`]);
}

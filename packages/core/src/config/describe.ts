import { readChoice } from './choices.js';
import { type SettingSources, settingsReader } from './load.js';
import { READABLE_SETTINGS, SETTINGS, type Setting } from './table.js';

type SettingValue = string | number | boolean | readonly string[] | null;

export interface SettingDescription extends Omit<Setting<unknown>, 'type' | 'fallback'> {
  readonly fallback: SettingValue;
  /** Ansible writes its general settings in capitals, and the options of its plugins in lower case. */
  readonly isOfPlugin: boolean;
  readonly value: SettingValue;
  /** As `ansible-config dump` writes it: `default`, `env: NAME`, or the path of the file. */
  readonly origin: string;
}

const { privateKey, privateKeyPassphrase, becomePassword, sudoPassword, suPassword, doasPassword } = SETTINGS;
const SECRET: readonly Setting<unknown>[] = [
  privateKey,
  privateKeyPassphrase,
  becomePassword,
  sudoPassword,
  suPassword,
  doasPassword,
];

/** Every setting with its value and its source, sorted by name. Passwords and keys are masked. */
export function describeSettings(sources: SettingSources): SettingDescription[] {
  const { configFile, read } = settingsReader(sources);
  const here = {
    directory: sources.cwd,
    cwd: sources.cwd,
    env: { ...sources.env, ANSIBLE_HOME: String(read(SETTINGS.home).value) },
  };
  const rows = [...Object.values(SETTINGS), ...READABLE_SETTINGS].map((row): SettingDescription => {
    const { name, env, ini } = row;
    const fallback = (readChoice(row, null, here) ?? null) as SettingValue;
    const { from, variable, value = null } = read(row);
    const origin = { caller: 'cli', environment: `env: ${variable}`, file: configFile ?? '', default: 'default' }[from];
    const shown = SECRET.includes(row) && value !== null ? '********' : (value as SettingValue);
    return { name, env, ini, fallback, origin, isOfPlugin: name !== name.toUpperCase(), value: shown };
  });
  const file = { name: 'CONFIG_FILE', env: ['ANSIBLE_CONFIG'], ini: [], fallback: null, isOfPlugin: false };
  return [...rows, { ...file, origin: '', value: configFile ?? null }].sort((a, b) => (a.name < b.name ? -1 : 1));
}

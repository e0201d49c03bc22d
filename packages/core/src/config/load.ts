import { statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { didYouMean, type Position, UsageError, ValueError } from '../errors/index.js';
import {
  expandHome,
  type IniEntry,
  isDirectory,
  isFile,
  parseIni,
  readBytes,
  toSource,
  type Warn,
} from '../files/index.js';
import { fromPlain, type Plain, type Value } from '../values/index.js';
import { type Choices, keyOfSetting, readChoice } from './choices.js';
import { SETTINGS, SETTINGS_WITHOUT_EFFECT, type Setting, type Settings } from './table.js';
import type { Origin } from './types.js';

type Environment = Origin['env'];

const ROWS: readonly (readonly [string, Setting<unknown>])[] = Object.entries(SETTINGS);
const OWN_SECTIONS = ['defaults', 'ssh_connection', 'privilege_escalation', 'inventory', 'tsible'];

export interface SettingSources {
  readonly cwd: string;
  readonly env: Environment;
  readonly warn: Warn;
  readonly chosen?: Choices | undefined;
}

/** The settings of a run. Strongest first: the caller's choices, the environment, the one `ansible.cfg` that is found. */
export function loadSettings({ cwd, env, warn, chosen = {} }: SettingSources): Settings {
  const configFile = findConfigFile(cwd, env, warn);
  const entries = configFile === undefined ? [] : parseIni(toSource(configFile, readBytes(configFile)));
  const written = new Map(entries.map((entry) => [`${entry.section}.${entry.key}`, entry]));
  warnOfUnknownKeys(written, warn);

  function read({ env: variables, ini, type, fallback }: Setting<unknown>): unknown {
    const variable = variables.find((name) => env[name] !== undefined && env[name] !== '');
    if (variable !== undefined) return parse(variable, () => type(env[variable] ?? '', { directory: cwd, env }));
    const entry = ini.map((key) => written.get(key)).find((candidate) => candidate !== undefined);
    if (entry === undefined || (entry.value === '' && fallback === undefined)) {
      return fallback === undefined ? undefined : type(fallback, { directory: cwd, env });
    }
    return parse(entry.key, () => type(entry.value, { directory: dirname(configFile ?? cwd), env }), entry.position);
  }

  const choices = Object.entries(chosen).flatMap(([name, value]) => {
    const key = keyOfSetting(name);
    return value === undefined
      ? []
      : [[key, parse(name, () => readChoice(SETTINGS[key], value, { directory: cwd, env }))]];
  });
  return Object.fromEntries([...ROWS.map(([key, row]) => [key, read(row)]), ...choices, ['configFile', configFile]]);
}

/** A setting by Ansible's name for it, for the `config` lookup. */
export function settingByName(settings: Settings, name: string): Value | undefined {
  const key = name === 'CONFIG_FILE' ? 'configFile' : ROWS.find(([, row]) => row.name === name)?.[0];
  return key === undefined ? undefined : fromPlain((settings[key as keyof Settings] ?? null) as Plain);
}

function parse(name: string, read: () => unknown, position?: Position): unknown {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof ValueError)) throw error;
    throw new UsageError(error.code, `Invalid value for the setting ${name}: ${error.message}.`, {
      position,
      hint: error.hint,
    });
  }
}

function findConfigFile(cwd: string, env: Environment, warn: Warn): string | undefined {
  const named = env.ANSIBLE_CONFIG ? resolve(cwd, expandHome(env.ANSIBLE_CONFIG, env.HOME)) : undefined;
  const chosen = named !== undefined && isDirectory(named) ? join(named, 'ansible.cfg') : named;
  if (chosen !== undefined && isFile(chosen)) return chosen;
  const local = join(cwd, 'ansible.cfg');
  if (isFile(local)) {
    // Anyone could have put it there, and it can name programs to run.
    if ((statSync(cwd).mode & 0o002) === 0) return local;
    warn(`${local} is ignored, because its folder is world writable. Set ANSIBLE_CONFIG to use it all the same.`);
  }
  return [expandHome('~/.ansible.cfg', env.HOME), '/etc/ansible/ansible.cfg'].find(isFile);
}

function warnOfUnknownKeys(written: ReadonlyMap<string, IniEntry>, warn: Warn): void {
  const known = ROWS.flatMap(([, row]) => row.ini);
  for (const [name, { section, key, position }] of written) {
    if (!OWN_SECTIONS.includes(section) || known.includes(name) || SETTINGS_WITHOUT_EFFECT.includes(key)) continue;
    const home = known.find((candidate) => candidate.endsWith(`.${key}`))?.split('.')[0];
    const siblings = known
      .filter((candidate) => candidate.startsWith(`${section}.`))
      .map((candidate) => candidate.slice(section.length + 1));
    const hint = home === undefined ? didYouMean(key, siblings) : `It belongs under [${home}].`;
    warn(
      `The setting '${key}' under [${section}] is unknown or not implemented, and has no effect. ${hint ?? ''}`.trim(),
      position,
    );
  }
}

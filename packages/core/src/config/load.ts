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
import { type Choices, keysOfSetting, readChoice } from './choices.js';
import { READABLE_SETTINGS, SETTINGS, type Setting, type Settings } from './table.js';
import { list, type Origin } from './types.js';
import { hasNoEffect } from './without-effect.js';

type Environment = Origin['env'];

type Key = keyof typeof SETTINGS;

/** In order of precedence, highest first. */
const SOURCES = ['caller', 'environment', 'file', 'default'] as const;

export interface Reading {
  readonly from: (typeof SOURCES)[number];
  /** The environment variable that gave the value. */
  readonly variable?: string;
  readonly value: unknown;
}

const ROWS: readonly (readonly [string, Setting<unknown>])[] = Object.entries(SETTINGS);
const OWN_SECTIONS = ['defaults', 'ssh_connection', 'privilege_escalation', 'inventory', 'tsible'];

export interface SettingSources {
  readonly cwd: string;
  readonly env: Environment;
  readonly warn: Warn;
  readonly chosen?: Choices | undefined;
}

/** The settings of a run. Strongest first: the caller's choices, the environment, the one `ansible.cfg` that is found. */
export function loadSettings(sources: SettingSources): Settings {
  const { configFile, read } = settingsReader(sources);
  const values = (Object.keys(SETTINGS) as Key[]).map((key) => {
    const own = read(SETTINGS[key]);
    const general = generalSettingOf(key);
    const isOutranked = general && SOURCES.indexOf(read(SETTINGS[general]).from) < SOURCES.indexOf(own.from);
    return [key, isOutranked ? undefined : own.value];
  });
  const readable = Object.fromEntries(READABLE_SETTINGS.map((row) => [row.name, read(row).value]));
  return Object.fromEntries([...values, ['configFile', configFile], ['readable', readable]]);
}

interface SettingsReader {
  readonly configFile: string | undefined;
  read(row: Setting<unknown>): Reading;
}

export function settingsReader({ cwd, env, warn, chosen = {} }: SettingSources): SettingsReader {
  const configFile = findConfigFile(cwd, env, warn);
  const entries = configFile === undefined ? [] : parseIni(toSource(configFile, readBytes(configFile)));
  const written = new Map(entries.map((entry) => [`${entry.section}.${entry.key}`, entry]));
  warnOfUnknownKeys(written, warn);

  const choices = new Map<Setting<unknown>, { name: string; value: Choices[string] }>(
    Object.entries(chosen)
      .flatMap(([name, value]) => keysOfSetting(name).map((key) => [SETTINGS[key], { name, value }] as const))
      .filter(([, { value }]) => value !== undefined),
  );

  function readRow(row: Setting<unknown>, expanding: Environment): Reading {
    const choice = choices.get(row);
    const { type, fallback } = row;
    const here = { directory: cwd, cwd, env: expanding };
    if (choice !== undefined)
      return { from: 'caller', value: parse(choice.name, () => readChoice(row, choice.value ?? null, here)) };
    // An empty variable empties a list, or text that is empty by default. Any other type has no empty value.
    const takesEmpty = fallback !== undefined && (type === list || fallback === '');
    const variable = row.env.find((name) => env[name] !== undefined && (takesEmpty || env[name] !== ''));
    if (variable !== undefined)
      return { from: 'environment', variable, value: parse(variable, () => type(env[variable] ?? '', here)) };
    const entry = row.ini.map((name) => written.get(name)).find((candidate) => candidate !== undefined);
    if (entry === undefined || (entry.value === '' && fallback === undefined))
      return { from: 'default', value: fallback === undefined ? undefined : type(fallback, here) };
    const origin = { ...here, directory: dirname(configFile ?? cwd) };
    return { from: 'file', value: parse(entry.key, () => type(entry.value, origin), entry.position) };
  }

  const withHome = { ...env, ANSIBLE_HOME: String(readRow(SETTINGS.home, env).value) };
  return { configFile, read: (row) => readRow(row, row === SETTINGS.home ? env : withHome) };
}

/** A become method's own setting wins over the general one, unless that comes from a stronger source. */
function generalSettingOf(key: Key): Key | undefined {
  const option = /^(?:sudo|su|doas)(User|Exe|Flags|Password)$/.exec(key)?.[1];
  return option === undefined ? undefined : (`become${option}` as Key);
}

/** A setting by Ansible's name for it, for the `config` lookup. */
export function settingByName(settings: Settings, name: string): Value | undefined {
  if (Object.hasOwn(settings.readable, name)) return fromPlain(settings.readable[name] as Plain);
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
    // In a world-writable directory anyone could have put the file there, and it can name programs to run.
    if ((statSync(cwd).mode & 0o002) === 0) return local;
    warn(`${local} is ignored, because its folder is world writable. Set ANSIBLE_CONFIG to use it all the same.`);
  }
  return [expandHome('~/.ansible.cfg', env.HOME), '/etc/ansible/ansible.cfg'].find(isFile);
}

function warnOfUnknownKeys(written: ReadonlyMap<string, IniEntry>, warn: Warn): void {
  const known = ROWS.flatMap(([, row]) => row.ini);
  for (const [name, { section, key, position, isInherited }] of written) {
    if (isInherited || !OWN_SECTIONS.includes(section) || known.includes(name) || hasNoEffect(section, key)) continue;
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

import { type Host, type HostPlan, ModuleError } from '@tsible/core/module';
import { type GroupEntry, readAccounts } from '../records.js';
import type { Group, User } from './entries.js';
import processOwnersScript from './process-owners.sh';
import type { Settings } from './settings.js';
import type { Tables } from './tables.js';

/** One run of a shadow tool, whose effect is to be computed. */
export interface Call {
  readonly host: Host;
  readonly plan: HostPlan;
  readonly tables: Tables;
  readonly settings: Settings;
  /** The account that it acts on. */
  readonly name: string;
  /** By letter. An option without a value has ''. */
  readonly options: ReadonlyMap<string, string>;
  readonly stdin: string;
}

/** The exit codes that the shadow tools share. */
export const EXIT = {
  denied: 1,
  usage: 2,
  badValue: 3,
  idInUse: 4,
  notFound: 6,
  primaryGroup: 8,
  nameInUse: 9,
  home: 12,
} as const;

/** The tool would fail. What it has recorded by then stays, as it would on the host. */
export class Refusal extends ModuleError {
  constructor(
    readonly rc: number,
    message: string,
  ) {
    super('account-tool-failed', message);
  }
}

const LARGEST_ID = 2 ** 32 - 2;
const DAY_MS = 86_400_000;

export function localUser({ tables, plan, name }: Call): User {
  return tables.users.get(name) ?? notLocal(plan, name, '/etc/passwd');
}

export function localGroup({ tables, plan, name }: Call): Group {
  return tables.groups.get(name) ?? notLocal(plan, name, '/etc/group');
}

/** The module has found the account, so it comes from a directory service. */
function notLocal(plan: HostPlan, name: string, file: string): never {
  plan.noteUnknown(`The account ${name} is not in ${file}, so the effect of the change is not known.`);
  throw new Refusal(EXIT.notFound, `'${name}' does not exist in ${file}`);
}

export function existingGroup({ tables, plan }: Call, key: string): GroupEntry {
  const found = tables.findGroup(key);
  if (found !== undefined) return found;
  plan.noteAbsent('group', key);
  throw new Refusal(EXIT.notFound, `group '${key}' does not exist`);
}

export function groupsOption(call: Call): string[] | undefined {
  const keys = call.options.get('G')?.split(',').filter(Boolean);
  return keys?.map((key) => existingGroup(call, key).name);
}

export function idOption({ options }: Call, letter: string, kind: 'user' | 'group'): number | undefined {
  const text = options.get(letter);
  if (text === undefined) return undefined;
  if (!/^\d+$/.test(text) || Number(text) > LARGEST_ID)
    throw new Refusal(EXIT.badValue, `invalid ${kind} ID '${text}'`);
  return Number(text);
}

/** A number of days, or -1 for none. */
export function daysOption({ options }: Call, letter: string): number | undefined {
  const text = options.get(letter);
  if (text === undefined) return undefined;
  if (Number(text) < -1) throw new Refusal(EXIT.badValue, `invalid numeric argument '${text}'`);
  return Number(text);
}

/** Days since 1970, or -1 for an empty date. */
export function dayOf(date: string): number {
  const time = Date.parse(date);
  return Number.isNaN(time) ? -1 : Math.floor(time / DAY_MS);
}

const FIELDS = [
  { letter: 'c', title: 'comment', valid: /^[^:\n]*$/ },
  { letter: 'd', title: 'home directory', valid: /^\/[^:\n]*$/ },
  { letter: 's', title: 'shell', valid: /^(?:[/*][^:\n]*)?$/ },
];

export function checkFields({ options }: Call): void {
  for (const { letter, title, valid } of FIELDS) {
    const value = options.get(letter);
    if (value !== undefined && !valid.test(value)) throw new Refusal(EXIT.badValue, `invalid ${title} '${value}'`);
  }
}

/** Every system refuses some names and accepts some. Between the two, they differ. */
export function checkNewName({ name, plan }: Call, kind: 'user' | 'group'): void {
  if (!/^[^-+~:,\s][^:,\s]*$/.test(name) || Buffer.byteLength(name) > 32)
    throw new Refusal(EXIT.badValue, `invalid ${kind} name '${name}'`);
  if (!/^[a-z_][\w.-]*\$?$/i.test(name))
    plan.noteAssumption(`The host must accept '${name}' as the name of a ${kind}.`);
}

/** A new package may add system accounts of its own, which then take the next ids. */
export function noteChosenId({ plan, options }: Call, resultKeys: readonly string[]): void {
  if (options.has('r') && [...plan.all('package').values()].some((state) => state !== null))
    plan.noteUnknownResult('The id depends on the accounts that earlier packages add.', resultKeys);
}

/** The tools refuse a user who has a process. One that runs now may have ended by then. */
export async function checkIdle({ host, name, plan }: Call, { uid }: User): Promise<void> {
  const owners = await readAccounts(host, processOwnersScript, []);
  if (owners.split('\n').includes(String(uid)))
    plan.noteAssumption(`The processes of ${name} must have ended by then.`);
}

import { Dict, defineModule, type Host, ModuleError, param, splitLines, type Value } from '@tsible/core/module';
import getentScript from './getent.sh';
import getentServiceScript from './getent-service.sh';
import { lookUpPlanned } from './planned/look-up.js';
import type { AccountDatabase } from './planned/overlay.js';

const ACCOUNT_DATABASES: readonly AccountDatabase[] = ['passwd', 'shadow', 'group', 'gshadow'];
const NOT_FOUND = 2;
const FAILURES: Readonly<Record<number, string>> = {
  1: 'Missing arguments, or database unknown.',
  2: 'One or more supplied key could not be found in the database.',
  3: 'Enumeration not supported on this database.',
};

export const getent = defineModule({
  name: 'ansible.builtin.getent',
  checkMode: true,
  plans: true,
  neverChanges: true,
  factNames: /^getent_/,
  params: {
    database: param.str({ required: true }),
    key: param.str(),
    service: param.str(),
    split: param.str(),
    fail_key: param.bool({ default: true }),
  },
  async run({ params: { database, key, service, split, fail_key }, host }) {
    const { rc, stdout, stderr } = await lookUp(host, database, key, service);
    const facts = (entries: Dict): Dict => Dict.of([`getent_${database}`, entries]);
    const separator = split || (ACCOUNT_DATABASES.some((name) => name === database) ? ':' : undefined);
    if (rc === 0) return { changed: false, ansible_facts: facts(parseEntries(stdout, separator)) };
    const msg = FAILURES[rc] ?? stderr.trim();
    if (rc !== NOT_FOUND || fail_key) throw new ModuleError('getent-failed', msg);
    return { changed: false, msg, ansible_facts: facts(Dict.of([key ?? null, null])) };
  },
});

async function lookUp(
  host: Host,
  database: string,
  key: string | undefined,
  service: string | undefined,
): Promise<{ readonly rc: number; readonly stdout: string; readonly stderr: string }> {
  const accounts = ACCOUNT_DATABASES.find((name) => name === database);
  if (host.plan && accounts && (service === undefined || service === 'files')) {
    const stdout = await lookUpPlanned(host, host.plan, accounts, key);
    return { rc: key !== undefined && stdout === '' ? NOT_FOUND : 0, stdout, stderr: '' };
  }
  const query = key === undefined ? [database] : [database, key];
  return service === undefined
    ? host.script(getentScript, query, { onlyReads: true })
    : host.script(getentServiceScript, [service, '--', ...query], { onlyReads: true });
}

/** A name with one record maps to its fields, and one with several to a list of them. */
function parseEntries(text: string, separator: string | undefined): Dict {
  const entries = new Map<string, Value[][]>();
  for (const line of splitLines(text)) {
    const [name = '', ...fields] = separator === undefined ? line.trim().split(/\s+/) : line.split(separator);
    entries.set(name, [...(entries.get(name) ?? []), fields]);
  }
  return new Dict<Value>([...entries].map(([name, found]) => [name, found.length > 1 ? found : found.flat()]));
}

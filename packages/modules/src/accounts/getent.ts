import { Dict, defineModule, ModuleError, param, splitLines, type Value } from '@tsible/core/module';
import getentScript from './getent.sh';
import getentServiceScript from './getent-service.sh';

const COLON_SEPARATED = ['passwd', 'shadow', 'group', 'gshadow'];
const NOT_FOUND = 2;
const FAILURES: Readonly<Record<number, string>> = {
  1: 'Missing arguments, or database unknown.',
  2: 'One or more supplied key could not be found in the database.',
  3: 'Enumeration not supported on this database.',
};

export const getent = defineModule({
  name: 'ansible.builtin.getent',
  checkMode: true,
  factNames: /^getent_/,
  params: {
    database: param.str({ required: true }),
    key: param.str(),
    service: param.str(),
    split: param.str(),
    fail_key: param.bool({ default: true }),
  },
  async run({ params: { database, key, service, split, fail_key }, host }) {
    const query = key === undefined ? [database] : [database, key];
    const { rc, stdout, stderr } = await (service === undefined
      ? host.script(getentScript, query)
      : host.script(getentServiceScript, [service, '--', ...query]));
    const facts = (entries: Dict): Dict => Dict.of([`getent_${database}`, entries]);
    const separator = split || (COLON_SEPARATED.includes(database) ? ':' : undefined);
    if (rc === 0) return { changed: false, ansible_facts: facts(parseEntries(stdout, separator)) };
    const msg = FAILURES[rc] ?? stderr.trim();
    if (rc !== NOT_FOUND || fail_key) throw new ModuleError('getent-failed', msg);
    return { changed: false, msg, ansible_facts: facts(Dict.of([key ?? null, null])) };
  },
});

/** A name with one record maps to its fields, and one with several to a list of them. */
function parseEntries(text: string, separator: string | undefined): Dict {
  const entries = new Map<string, Value[][]>();
  for (const line of splitLines(text)) {
    const [name = '', ...fields] = separator === undefined ? line.trim().split(/\s+/) : line.split(separator);
    entries.set(name, [...(entries.get(name) ?? []), fields]);
  }
  return new Dict<Value>([...entries].map(([name, found]) => [name, found.length > 1 ? found : found.flat()]));
}

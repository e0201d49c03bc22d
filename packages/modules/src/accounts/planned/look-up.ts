import type { Host, HostPlan } from '@tsible/core/module';
import { readAccounts, records } from '../records.js';
import { ACCOUNT_KINDS, type AccountDatabase, noteLookUp, withPlanned } from './overlay.js';
import readDatabaseScript from './read-database.sh';

/** What `getent DATABASE [KEY]` will print once the plan is applied. It takes one round trip. */
export async function lookUpPlanned(
  host: Host,
  plan: HostPlan,
  database: AccountDatabase,
  key: string | undefined,
): Promise<string> {
  const kind = ACCOUNT_KINDS[database];
  const isSecret = database.endsWith('shadow');
  const isId = !isSecret && /^\d+$/.test(key ?? '');
  // If the plan takes an id from one account, another may still have it.
  const listsAll = key === undefined || (isId && plan.all(kind).size > 0);
  const real = await readAccounts(host, readDatabaseScript, [database, listsAll ? 'yes' : '', ...(key ? [key] : [])]);
  const isHidden = isSecret && real === '' && (await host.identity()).uid !== 0;
  const entries = records(isHidden ? '' : withPlanned(plan, database, real));
  const found = key === undefined ? entries : entries.filter((fields) => fields[isId ? 2 : 0] === key).slice(0, 1);
  for (const [name = ''] of found) noteLookUp(plan, kind, name, true);
  if (key !== undefined && found.length === 0) noteLookUp(plan, kind, key, false);
  const planned = found.flatMap(([name = '']) => (plan.all(kind).has(name) ? name : []));
  if (database === 'shadow' && planned.length > 0)
    plan.noteUnknownResult('The day on which a password was last set depends on the day of the run.', planned);
  return found.map((fields) => `${fields.join(':')}\n`).join('');
}

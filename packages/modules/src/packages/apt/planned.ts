import { type HostPlan, ModuleError, type ModuleResult } from '@tsible/core/module';
import { type PackageChange, recordPackages } from '../planned.js';
import { noteDependsOnLists, willBeRefreshed } from './lists.js';
import type { AptContext } from './params.js';

/** What `apt-get --simulate` printed, or the failure that it gave. */
export type Simulated = string | ModuleError;

/** Records what an apt-get command would do after the earlier tasks. `words` start with the verb. */
export async function planAptGet(
  { host, params }: AptContext,
  plan: HostPlan,
  words: readonly string[],
  simulated: Simulated,
): Promise<ModuleResult> {
  const [verb = ''] = words;
  const named = words.includes('--') ? words.slice(words.indexOf('--') + 1).map(parseArgument) : [];
  const planned = plan.all('package');
  const isStale = willBeRefreshed(host);
  if (simulated instanceof ModuleError && !isStale && !named.some(({ name }) => planned.has(name))) throw simulated;
  const found = simulated instanceof ModuleError ? [] : changesIn(simulated, isStale);
  const changes = new Map(
    found
      .filter(({ name, after }) => !planned.has(name) || (after === null) !== (planned.get(name) === null))
      .map((change) => [change.name, change]),
  );
  for (const { name, version } of named) {
    const state = plan.find('package', name);
    const isUnlisted = simulated instanceof ModuleError && state === undefined;
    if (verb === 'remove' && state) changes.set(name, { name, before: state.version, after: null });
    else if (verb === 'install' && (state === null || isUnlisted))
      changes.set(name, { name, before: null, after: version });
  }
  if (simulated instanceof ModuleError && verb === 'install')
    plan.noteAssumption(
      'The package lists must have the packages once they are refreshed. What these depend on is not known.',
    );
  else if (simulated instanceof ModuleError) noteDependsOnLists(host);
  if (
    changes.size === 0 &&
    (verb.endsWith('upgrade') || params.state === 'latest') &&
    !named.some(({ name }) => planned.has(name))
  )
    noteDependsOnLists(host);
  if (verb === 'autoremove' && planned.size > 0 && changes.size === 0)
    plan.noteUnknown('It depends on what the earlier tasks leave unused.', {
      kind: 'package',
      name: [...planned.keys()].at(-1) ?? '',
    });
  await recordPackages(host, plan, [...changes.values()]);
  return { changed: changes.size > 0 };
}

function parseArgument(argument: string): { name: string; version: string } {
  const [, name = '', version = ''] = /^([^=:]+)[^=]*=?(.*)$/.exec(argument) ?? [];
  return { name, version };
}

/** With lists that will be refreshed, the versions that the run will get are not known. */
function changesIn(output: string, isStale: boolean): PackageChange[] {
  const lines = output.matchAll(/^(Inst|Remv|Purg) ([^\s:]+)\S*(?: \[(\S+)\])?(?: \((\S+))?/gm);
  return Array.from(lines, ([, action, name = '', before, after = '']) =>
    action === 'Inst'
      ? { name, before: before ?? null, after: isStale ? '' : after }
      : { name, before: before ?? '', after: null },
  );
}

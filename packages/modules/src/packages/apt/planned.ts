import type { Host, HostPlan, ModuleError, ModuleResult } from '@tsible/core/module';
import { noteRemovedFiles, noteUnknownDependencies, type PackageChange, recordPackages } from '../planned.js';
import { noteDependsOnLists, willBeRefreshed } from './lists.js';
import type { AptContext } from './params.js';

/** What `apt-get --simulate` printed, or the failure that it gave. */
export type Simulated = string | ModuleError;

type Named = { readonly name: string; readonly version: string };

/** Records what an apt-get command would do after the earlier tasks. `words` start with the verb. */
export async function planAptGet(
  { host, params, checkMode }: AptContext,
  plan: HostPlan,
  words: readonly string[],
  simulated: Simulated,
): Promise<ModuleResult> {
  const [verb = ''] = words;
  const named = words.includes('--') ? words.slice(words.indexOf('--') + 1).map(parseArgument) : [];
  const planned = plan.all('package');
  const isStale = willBeRefreshed(host);
  const namesPlanned = named.some(({ name }) => planned.has(name));
  let found: PackageChange[] = [];
  if (typeof simulated === 'string') found = changesIn(simulated, isStale);
  else if (isStale && verb === 'install' && params.state !== 'latest' && simulated.code === 'package-unknown') {
    found = named.map(({ name, version }) => ({ name, before: null, after: version }));
    if (!checkMode) noteUnknownDependencies(plan, 'The refreshed package lists must have the packages.');
  } else if (verb !== 'remove' || !namesPlanned) {
    noteDependsOnLists(host);
    throw simulated;
  }
  const changes = afterEarlierTasks(plan, verb, named, found);
  const mayUpgrade = verb.endsWith('upgrade') || params.state === 'latest';
  if (changes.length === 0 && mayUpgrade && !namesPlanned) noteDependsOnLists(host);
  if (changes.length === 0 && verb === 'autoremove')
    plan.noteDependsOnAll(['package'], 'It depends on what the earlier tasks leave unused.');
  if (!checkMode) await noteRemovals(host, plan, changes);
  if (checkMode) plan.noteUnknownResult('What the package manager prints is not known.');
  else await recordPackages(host, plan, changes);
  return { changed: changes.length > 0 };
}

/** apt simulates from the real host, which lacks what earlier tasks install and still has what they remove. */
function afterEarlierTasks(
  plan: HostPlan,
  verb: string,
  named: readonly Named[],
  simulated: readonly PackageChange[],
): PackageChange[] {
  const planned = plan.all('package');
  const isStillDue = ({ name, after }: PackageChange): boolean =>
    !planned.has(name) || (after === null) !== (planned.get(name) === null);
  const changes = new Map(simulated.filter(isStillDue).map((change) => [change.name, change]));
  for (const { name, version } of named) {
    const state = plan.find('package', name);
    if (verb === 'remove' && state) changes.set(name, { name, before: state.version, after: null });
    if (verb === 'install' && (state === null || (state && version !== '' && version !== state.version)))
      changes.set(name, { name, before: null, after: version });
  }
  return [...changes.values()];
}

async function noteRemovals(host: Host, plan: HostPlan, changes: readonly PackageChange[]): Promise<void> {
  const names = changes.filter(({ after }) => after === null).map(({ name }) => name);
  if (names.length === 0) return;
  for (const subject of names.map((name) => ({ kind: 'setting', name: `dpkg selection of ${name}` }) as const))
    if (plan.find(subject.kind, subject.name)?.text === 'hold')
      plan.noteUnknown('That task holds the package.', subject);
  const { stdout } = await host.run(['dpkg-query', '-L', '--', ...names], { onlyReads: true, ownPipes: false });
  noteRemovedFiles(plan, stdout);
}

function parseArgument(argument: string): Named {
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

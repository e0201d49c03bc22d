import { type Host, type HostPlan, ModuleError } from '@tsible/core/module';
import { MODULE_SETTING } from './module-files.js';
import { plannedSetting, recordSetting } from './planned-setting.js';

export function parameterSetting(name: string): string {
  return `kernel parameter ${name}`;
}

/** The kernel separates several values with tabs. */
export function words(value: string): string {
  return value.trim().split(/\s+/).join(' ');
}

/** Records what sysctl would write into the kernel. `failure` starts the message if the kernel lacks a key. */
export async function planParameters(
  host: Host,
  plan: HostPlan,
  wanted: ReadonlyMap<string, string>,
  { ignoresUnknown, failure }: { readonly ignoresUnknown: boolean; readonly failure: string },
): Promise<void> {
  // A key with a pattern stands for many, and one after a hyphen may fail.
  const entries = [...wanted].filter(([key]) => !/^-|[*?[]/.test(key));
  const replies = await host.runAll(
    entries.flatMap(([key]) =>
      [
        ['test', '-e', pathOf(key)],
        ['test', '-w', pathOf(key)],
        ['sysctl', '-e', '-n', key],
      ].map((argv) => ({ argv, onlyReads: true })),
    ),
  );
  for (const [at, [key, value]] of entries.entries()) {
    const [exists, isWritable, live] = replies.slice(3 * at);
    const name = parameterSetting(key);
    if (exists?.rc !== 0 && !awaitsModule(plan, key)) {
      if (ignoresUnknown) continue;
      throw new ModuleError('sysctl-failed', `${failure}: the kernel has no parameter ${key}.`);
    }
    if (exists?.rc === 0 && isWritable?.rc !== 0)
      plan.noteUnknown(`${pathOf(key)} cannot be written, which only some versions of sysctl take for a failure.`);
    const before = plannedSetting(host, name) ?? words(live?.stdout ?? '');
    if (before !== words(value)) recordSetting(host, { name, before, after: words(value) });
  }
}

/** A kernel module brings parameters of its own. */
function awaitsModule(plan: HostPlan, key: string): boolean {
  const [name] = [...plan.all('setting')].findLast(([one, state]) => state && one.startsWith(MODULE_SETTING)) ?? [];
  if (name !== undefined) plan.noteUnknown(`The kernel has no parameter ${key} yet.`, { kind: 'setting', name });
  return name !== undefined;
}

/** If its first separator is a dot, a key has dots and slashes the other way round. */
function pathOf(key: string): string {
  return `/proc/sys/${/^[^.]*\//.test(key) ? key : key.replace(/[./]/g, (mark) => (mark === '.' ? '/' : '.'))}`;
}

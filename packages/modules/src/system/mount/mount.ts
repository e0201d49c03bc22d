import { type Change, defineModule, ModuleError } from '@tsible/core/module';
import { flagWith, requireNotEmpty, requireOptions } from '../../shared/options.js';
import { type MountContext, mountParams, type ObservedMount, observeMount, runOnPath } from './observed.js';
import { hasOtherSource, IN_MEMORY, isBind } from './source.js';
import { findEntry, type MountEntry, withEntry, withoutEntry } from './table.js';

interface MountResult {
  readonly changed: boolean;
  readonly backup?: string | undefined;
}

export const mount = defineModule({
  name: 'ansible.posix.mount',
  linuxOnly: true,
  checkMode: true,
  plans: true,
  subject: { kind: 'path', option: 'path' },
  params: mountParams,
  async run(context) {
    const { params, host } = context;
    const { state, src, fstype, fstab } = params;
    requireNotEmpty({ path: params.path, fstab });
    if (['mounted', 'present', 'ephemeral'].includes(state)) {
      requireOptions(`state is ${state}`, { src, fstype });
      // An empty field would shift the others on its line.
      requireNotEmpty({ src, fstype });
    }
    const entry = entryOf(params);
    const { changed, backup = '' } = await host.withLock(fstab, async () =>
      converge(context, await observeMount(context), entry),
    );
    const opts = params.opts_no_log ? 'VALUE_SPECIFIED_IN_NO_LOG_PARAMETER' : entry.opts;
    return { changed, ...entry, src, fstype, opts, fstab, boot: params.boot ? 'yes' : 'no', backup_file: backup };
  },
});

function entryOf({ path, src = '', fstype = '', opts, dump, passno, boot }: MountContext['params']): MountEntry {
  const options = (opts || 'defaults').split(',');
  // Ansible adds `noauto` even if `opts` has it, and a line that Ansible wrote must count as unchanged.
  const added = boot ? [] : ['noauto'];
  return { name: path, src, fstype, opts: [...options, ...added].join(','), dump: dump || '0', passno: passno || '0' };
}

async function converge(context: MountContext, observed: ObservedMount, entry: MountEntry): Promise<MountResult> {
  const { params, checkMode } = context;
  switch (params.state) {
    case 'present':
      return saveTable(context, observed, withEntry(observed.fstab.text, entry));
    case 'absent_from_fstab':
      return saveTable(context, observed, withoutEntry(observed.fstab.text, params.path, params.src));
    case 'absent':
      return remove(context, observed, entry);
    case 'mounted':
      return mountFromTable(context, observed, entry);
    case 'unmounted':
      if (observed.mounted && !checkMode) await runOnPath(context, ['umount'], 'unmounting');
      return { changed: observed.mounted !== undefined };
    case 'remounted':
      if (!checkMode) await remount(context, observed);
      return { changed: true };
    case 'ephemeral':
      await mountOnce(context, observed, entry);
      return { changed: true };
  }
}

async function saveTable(
  { host, params, checkMode }: MountContext,
  { fstab }: ObservedMount,
  text: string,
): Promise<MountResult> {
  const changed = text !== fstab.text;
  if (!changed || checkMode) return { changed };
  const { backup } = await host.files.change(fstab.changesFor(text, { backup: params.backup && fstab.exists }));
  return { changed, backup };
}

/** The fstab entry is removed only after unmounting, so that a failed task tries again on the next run. */
async function remove(context: MountContext, observed: ObservedMount, entry: MountEntry): Promise<MountResult> {
  const { host, params, checkMode } = context;
  const text = withoutEntry(observed.fstab.text, params.path, params.src);
  const isListed = text !== observed.fstab.text;
  const unmounts =
    observed.mounted !== undefined && (isListed || !params.src || !(await hasOtherSource(host, observed, entry)));
  if (unmounts && observed.isStacked)
    throw new ModuleError('mount-occupied', `Several file systems are mounted on ${params.path}.`, {
      hint: "Unmount each with 'state: unmounted'.",
    });
  if (checkMode) return { changed: isListed || unmounts };
  if (unmounts) await runOnPath(context, ['umount'], 'unmounting');
  const { backup } = await saveTable(context, observed, text);
  if (observed.point.stat?.kind === 'directory' && (isListed || unmounts))
    await host.files.change([
      isListed
        ? { kind: 'remove-empty-folder', path: params.path }
        : { kind: 'remove-listed', files: [], folders: [params.path] },
    ]);
  return { changed: isListed || unmounts, backup };
}

/** A remount would keep the old source. A bind mount is stacked on the existing mount, as in Ansible. */
async function mountFromTable(context: MountContext, observed: ObservedMount, entry: MountEntry): Promise<MountResult> {
  const { host, params, checkMode } = context;
  const isOther = await hasOtherSource(host, observed, entry);
  if (isOther && !isBind(entry)) {
    const message = `${params.path} is already mounted from ${observed.mounted?.src}, and not from ${entry.src}.`;
    throw new ModuleError('mount-occupied', message, { hint: "Unmount it first, with 'state: unmounted'." });
  }
  const isMounted = observed.mounted !== undefined && !isOther;
  const saved = await saveTable(context, observed, withEntry(observed.fstab.text, entry));
  if (isMounted && !saved.changed) return saved;
  try {
    if (!checkMode)
      await (isMounted ? remount(context, observed) : mountInNewFolder(context, observed, tableOption(context)));
  } catch (error) {
    await restore(context, observed);
    throw error;
  }
  return { ...saved, changed: true };
}

/**
 * An entry that cannot be mounted would block the next boot, so it is rolled back. Anything unmounted for it is mounted
 * again.
 */
async function restore(context: MountContext, before: ObservedMount): Promise<void> {
  const { host, params } = context;
  const { fstab, mounted } = await observeMount(context);
  await host.files.change(fstab.changesFor(before.fstab.text));
  if (before.mounted === undefined || mounted !== undefined) return;
  const { src, fstype, opts } = before.mounted;
  const source = findEntry(before.fstab.text, params.path) ? tableOption(context) : ['-t', fstype, '-o', opts, src];
  await runOnPath(context, ['mount', ...source], 'mounting');
}

async function mountOnce(
  context: MountContext,
  observed: ObservedMount,
  { src, fstype, opts }: MountEntry,
): Promise<void> {
  if (observed.mounted && observed.mounted.src !== src && !observed.isBound) {
    const message = 'Ephemeral mount point is already mounted with a different source than the specified one.';
    throw new ModuleError('mount-occupied', message, { hint: 'Unmount it first.' });
  }
  if (context.checkMode) return;
  const options = ['-t', fstype, '-o', observed.mounted ? `remount,${opts}` : opts, src.replace(/^-/, './-')];
  await (observed.mounted
    ? runOnPath(context, ['mount', ...options], 'mounting')
    : mountInNewFolder(context, observed, options));
}

async function mountInNewFolder(
  context: MountContext,
  { point }: ObservedMount,
  options: readonly string[],
): Promise<void> {
  const { files } = context.host;
  const folders = point.stat ? [] : [...point.missingParents, point.path];
  if (folders.length > 0) await files.change(folders.map((path): Change => ({ kind: 'make-folder', path })));
  try {
    await runOnPath(context, ['mount', ...options], 'mounting');
  } catch (error) {
    await files.change(folders.toReversed().map((path): Change => ({ kind: 'remove-empty-folder', path })));
    throw error;
  }
}

/** Where the kernel refuses a remount, the file system is mounted afresh, unless that would drop its files or the task's own options. */
async function remount(context: MountContext, { mounted }: ObservedMount): Promise<void> {
  const { state, opts } = context.params;
  const own = state === 'remounted' && opts && opts !== 'defaults' ? `,${opts}` : '';
  try {
    await runOnPath(context, ['mount', '-o', `remount${own}`, ...tableOption(context)], 'remounting');
  } catch (error) {
    if (own !== '' || IN_MEMORY.includes(mounted?.fstype ?? '') || !(error instanceof ModuleError)) throw error;
    await runOnPath(context, ['umount'], 'remounting');
    await runOnPath(context, ['mount', ...tableOption(context)], 'remounting');
  }
}

function tableOption({ params: { fstab } }: MountContext): string[] {
  return flagWith('-T', fstab === '/etc/fstab' ? undefined : fstab);
}

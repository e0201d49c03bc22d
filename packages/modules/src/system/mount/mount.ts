import { type Change, defineModule, ModuleError } from '@tsible/core/module';
import { flagWith, requireNotEmpty, requireOptions } from '../../shared/options.js';
import { type MountContext, mountParams, readScene, runOnPath, type Scene } from './scene.js';
import { hasOtherSource, IN_MEMORY, isBind } from './source.js';
import { findEntry, type MountEntry, withEntry, withoutEntry } from './table.js';

interface Outcome {
  readonly changed: boolean;
  readonly backup?: string | undefined;
}

export const mount = defineModule({
  name: 'ansible.posix.mount',
  checkMode: true,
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
      converge(context, await readScene(context), entry),
    );
    const opts = params.opts_no_log ? 'VALUE_SPECIFIED_IN_NO_LOG_PARAMETER' : entry.opts;
    return { changed, ...entry, src, fstype, opts, fstab, boot: params.boot ? 'yes' : 'no', backup_file: backup };
  },
});

function entryOf({ path, src = '', fstype = '', opts, dump, passno, boot }: MountContext['params']): MountEntry {
  const options = (opts || 'defaults').split(',');
  const added = boot || options.includes('noauto') ? [] : ['noauto'];
  return { name: path, src, fstype, opts: [...options, ...added].join(','), dump: dump || '0', passno: passno || '0' };
}

async function converge(context: MountContext, scene: Scene, entry: MountEntry): Promise<Outcome> {
  const { params, checkMode } = context;
  switch (params.state) {
    case 'present':
      return saveTable(context, scene, withEntry(scene.fstab.text, entry));
    case 'absent_from_fstab':
      return saveTable(context, scene, withoutEntry(scene.fstab.text, params.path, params.src));
    case 'absent':
      return remove(context, scene, entry);
    case 'mounted':
      return mountFromTable(context, scene, entry);
    case 'unmounted':
      if (scene.mounted && !checkMode) await runOnPath(context, ['umount'], 'unmounting');
      return { changed: scene.mounted !== undefined };
    case 'remounted':
      if (!checkMode) await remount(context, scene);
      return { changed: true };
    case 'ephemeral':
      await mountOnce(context, scene, entry);
      return { changed: true };
  }
}

async function saveTable({ host, params, checkMode }: MountContext, { fstab }: Scene, text: string): Promise<Outcome> {
  const changed = text !== fstab.text;
  if (!changed || checkMode) return { changed };
  const { backup } = await host.files.change(fstab.changesFor(text, { backup: params.backup && fstab.exists }));
  return { changed, backup };
}

/** The fstab entry is removed only after unmounting, so that a failed task tries again on the next run. */
async function remove(context: MountContext, scene: Scene, entry: MountEntry): Promise<Outcome> {
  const { host, params, checkMode } = context;
  const text = withoutEntry(scene.fstab.text, params.path, params.src);
  const isListed = text !== scene.fstab.text;
  const unmounts =
    scene.mounted !== undefined && (isListed || !params.src || !(await hasOtherSource(host, scene, entry)));
  if (unmounts && scene.isStacked)
    throw new ModuleError('mount-occupied', `Several file systems are mounted on ${params.path}.`, {
      hint: "Unmount each with 'state: unmounted'.",
    });
  if (checkMode) return { changed: isListed || unmounts };
  if (unmounts) await runOnPath(context, ['umount'], 'unmounting');
  const { backup } = await saveTable(context, scene, text);
  if (scene.point.stat?.kind === 'directory' && (isListed || unmounts))
    await host.files.change([
      isListed
        ? { kind: 'remove-empty-folder', path: params.path }
        : { kind: 'remove-listed', files: [], folders: [params.path] },
    ]);
  return { changed: isListed || unmounts, backup };
}

/** A remount would keep the old source. A bind mount is stacked on the existing mount, as in Ansible. */
async function mountFromTable(context: MountContext, scene: Scene, entry: MountEntry): Promise<Outcome> {
  const { host, params, checkMode } = context;
  const isOther = await hasOtherSource(host, scene, entry);
  if (isOther && !isBind(entry)) {
    const message = `${params.path} is already mounted from ${scene.mounted?.src}, and not from ${entry.src}.`;
    throw new ModuleError('mount-occupied', message, { hint: "Unmount it first, with 'state: unmounted'." });
  }
  const isMounted = scene.mounted !== undefined && !isOther;
  const saved = await saveTable(context, scene, withEntry(scene.fstab.text, entry));
  if (isMounted && !saved.changed) return saved;
  try {
    if (!checkMode)
      await (isMounted ? remount(context, scene) : mountInNewFolder(context, scene, tableOption(context)));
  } catch (error) {
    await restore(context, scene);
    throw error;
  }
  return { ...saved, changed: true };
}

/**
 * An entry that cannot be mounted would block the next boot, so it is rolled back. Anything unmounted for it is mounted
 * again.
 */
async function restore(context: MountContext, before: Scene): Promise<void> {
  const { host, params } = context;
  const { fstab, mounted } = await readScene(context);
  await host.files.change(fstab.changesFor(before.fstab.text));
  if (before.mounted === undefined || mounted !== undefined) return;
  const { src, fstype, opts } = before.mounted;
  const source = findEntry(before.fstab.text, params.path) ? tableOption(context) : ['-t', fstype, '-o', opts, src];
  await runOnPath(context, ['mount', ...source], 'mounting');
}

async function mountOnce(context: MountContext, scene: Scene, { src, fstype, opts }: MountEntry): Promise<void> {
  if (scene.mounted && scene.mounted.src !== src && !scene.isBound) {
    const message = 'Ephemeral mount point is already mounted with a different source than the specified one.';
    throw new ModuleError('mount-occupied', message, { hint: 'Unmount it first.' });
  }
  if (context.checkMode) return;
  const options = ['-t', fstype, '-o', scene.mounted ? `remount,${opts}` : opts, src.replace(/^-/, './-')];
  await (scene.mounted
    ? runOnPath(context, ['mount', ...options], 'mounting')
    : mountInNewFolder(context, scene, options));
}

async function mountInNewFolder(context: MountContext, { point }: Scene, options: readonly string[]): Promise<void> {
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
async function remount(context: MountContext, { mounted }: Scene): Promise<void> {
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

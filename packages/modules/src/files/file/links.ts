import { posix } from 'node:path';
import { type Change, type FileStat, type Host, linkDestination, ModuleError } from '@tsible/core/module';
import { type AttributePlan, attributeChanges } from '../../shared/attributes.js';
import { stateOf } from '../../shared/describe.js';
import { destinationOf } from '../../shared/write.js';
import { conflict, detailed, namesAttributes, type ObservedFile, type Plan } from './observed.js';

export async function planLink(observed: ObservedFile): Promise<Plan> {
  const { file, options } = observed;
  const { path, force, follow } = options;
  const state = stateOf(file.stat);
  if (observed.context.params.src === '') throw conflict(`src is empty, so ${path} cannot link to it`, file);
  const src = options.src ?? (follow && file.resolves ? file.target : undefined);
  if (src === undefined && state !== 'link') {
    throw new ModuleError('option-missing', 'src is required for creating new symlinks');
  }
  if (options.src !== undefined && !force && !observed.sourceExists) {
    const missing = linkDestination(path, options.src);
    const message = `src file does not exist, use "force=yes" if you really want to create the link: ${missing}`;
    throw conflict(message, file, { path, src });
  }
  if (state !== 'absent' && state !== 'link' && !force) {
    throw conflict(`refusing to convert from ${state} to symlink for ${path}`, file);
  }
  if (
    state !== 'absent' &&
    state !== 'link' &&
    src !== undefined &&
    posix.normalize(linkDestination(path, src)) === posix.normalize(path)
  )
    throw conflict(`refusing to replace ${path} with a link to itself`, file);
  if (state === 'directory') await requireEmpty(observed);
  const relinked = src !== undefined && src !== file.target;
  const link: Change[] = relinked ? [{ kind: 'link', path, target: src, hard: false }] : [];
  const clear: Change[] = state === 'directory' ? [{ kind: 'remove-empty-folder', path }] : [];
  const attributes = await planLinkAttributes(observed, relinked);
  const [before, after] = state === 'link' ? [{ src: file.target }, { src }] : [{ state }, { state: 'link' }];
  return {
    changes: [...clear, ...link, ...(attributes ? attributeChanges(attributes.path, attributes) : [])],
    result: { dest: path, src: src ?? null },
    subject: file,
    before: { ...attributes?.before, ...(relinked ? before : {}) },
    after: { ...attributes?.after, ...(relinked ? after : {}) },
  };
}

async function requireEmpty({ context, file }: ObservedFile): Promise<void> {
  const [{ tree }] = (await context.host.files.inspect([{ path: file.path, tree: { depth: 1 } }])).files;
  if (tree.size > 0) throw conflict(`the directory ${file.path} is not empty, refusing to convert it`, file);
}

/** With `follow`, attributes go to what the link points to. */
async function planLinkAttributes(
  observed: ObservedFile,
  relinked: boolean,
): Promise<(AttributePlan & { path: string }) | undefined> {
  const { file, options, wanted, plan, context } = observed;
  if (!namesAttributes(options) || (context.checkMode && file.stat === undefined)) return undefined;
  if (!options.follow) {
    return { ...plan(relinked || !file.stat ? wanted.fresh('link') : detailed(file.stat, file)), path: file.path };
  }
  const target = observed.source ?? file;
  // A new target that is reached through the old link becomes a cycle, so what it leads to now must not be changed.
  const isCycle =
    relinked &&
    file.stat?.kind === 'link' &&
    target.resolves &&
    (await passesThrough(context.host, target.path, file.stat));
  if (target.followed && !isCycle) return { ...plan(detailed(target.followed, target)), path: target.realPath };
  context.warn(
    'Cannot set fs attributes on a non-existent symlink target. follow should be set to False to avoid this.',
  );
  return undefined;
}

/** Whether resolving `path` follows `link`. The path must resolve, or the search would not end. */
async function passesThrough(host: Host, path: string, link: FileStat): Promise<boolean> {
  const prefixes = Array.from(path.matchAll(/[^/]+/g), (name) => path.slice(0, name.index + name[0].length));
  const { files } = await host.files.inspect(prefixes.map((prefix) => ({ path: prefix })));
  for (const { path: prefix, stat, target } of files) {
    if (stat?.inode === link.inode && stat.device === link.device) return true;
    if (target !== undefined && (await passesThrough(host, linkDestination(prefix, target), link))) return true;
  }
  return false;
}

export function planHardLink({
  file,
  source,
  options: { path, src, force, follow },
  plan,
  context,
}: ObservedFile): Plan {
  const result = { dest: path, src: src ?? null };
  const state = stateOf(file.stat);
  const original = source ?? file;
  if (source === undefined && state !== 'hard') {
    throw new ModuleError('option-missing', 'src is required for creating new hardlinks');
  }
  if (original.followed === undefined) throw conflict('src does not exist', file, result);
  const { path: target, stat = original.followed } = destinationOf(original, follow);
  const linked = file.stat?.inode === stat.inode && file.stat.device === stat.device;
  if ((!linked || state === 'file') && !force && state !== 'absent' && state !== 'link') {
    const obstacle = state === 'hard' ? 'different hard link' : state;
    throw conflict(`Cannot link, ${obstacle} exists at destination`, file, result);
  }
  const link: Change[] = linked ? [] : [{ kind: 'link', path, target, hard: true }];
  const attributes = context.checkMode && state === 'absent' ? undefined : plan(detailed(stat, original));
  return {
    changes: [...link, ...(attributes ? attributeChanges(path, attributes) : [])],
    result,
    subject: file,
    before: { ...attributes?.before, state: linked ? undefined : state },
    after: { ...attributes?.after, state: linked ? undefined : 'hard' },
  };
}

import { type Change, ModuleError } from '@tsible/core/module';
import { attributeChanges } from '../../shared/attributes.js';
import { stateOf } from '../../shared/describe.js';
import { joinPath, planFolders } from '../../shared/folders.js';
import { destinationOf } from '../../shared/write.js';
import { conflict, detailed, type ObservedFile, type Plan } from './observed.js';
import { planRecursion } from './recurse.js';

export function planAbsent({ file, options: { path }, context }: ObservedFile): Plan {
  const result = { path, state: 'absent' };
  // A trailing slash names a directory, so it does not match a file of that name.
  if (path.endsWith('/') && !file.isDirectory) return { changes: [], result, subject: { path, stat: undefined } };
  if (file.stat === undefined) return { changes: [], result, subject: file };
  if (/^\/+$/.test(path)) throw new ModuleError('file-root', 'Refusing to remove the root directory.');
  const names = (folders: boolean): string[] =>
    [...file.tree]
      .filter(([, { stat }]) => (stat.kind === 'directory') === folders)
      .map(([name]) => joinPath(path, name));
  const listed = context.diffMode && file.stat.kind === 'directory';
  return {
    changes: [{ kind: 'remove', path: file.path }],
    result,
    subject: file,
    before: {
      state: stateOf(file.stat),
      path_content: listed ? { directories: names(true), files: names(false) } : undefined,
    },
    after: { state: 'absent' },
  };
}

export function planFile({ file, options, plan }: ObservedFile): Plan {
  const subject = destinationOf(file, options.follow);
  const { path, stat } = subject;
  const state = stateOf(stat);
  if (stat === undefined || (state !== 'file' && state !== 'hard')) {
    throw conflict(`file (${path}) is ${state}, cannot continue`, subject, { path, state });
  }
  const attributes = plan(detailed(stat, file));
  return { ...attributes, changes: attributeChanges(path, attributes), result: { path }, subject };
}

export async function planDirectory(observed: ObservedFile): Promise<Plan> {
  const { file, options } = observed;
  const subject = destinationOf(file, options.follow);
  const { path, stat } = subject;
  if (stat === undefined) return planNewDirectory(observed, path);
  if (stat.kind !== 'directory') throw conflict(`${path} already exists as a ${stateOf(stat)}`, subject);
  const attributes = observed.plan(detailed(stat, file));
  const below = options.recurse ? await planRecursion(observed) : [];
  return { ...attributes, changes: [...attributeChanges(path, attributes), ...below], result: { path }, subject };
}

/** In check mode attributes are not checked, since an earlier task might have created the owner. */
function planNewDirectory({ file, wanted, withTimes, context }: ObservedFile, path: string): Plan {
  const paths = [...file.missingParents, path];
  const { changes, attributes } = context.checkMode
    ? { changes: paths.map((one): Change => ({ kind: 'make-folder', path: one })), attributes: undefined }
    : planFolders(paths, wanted, file.ancestor);
  const timed = attributes && withTimes(attributes);
  const { atime, mtime } = timed?.change ?? {};
  return {
    changes: [...changes, { kind: 'set', paths, attributes: { atime, mtime } }],
    result: { path },
    subject: { path, stat: undefined },
    before: { ...timed?.before, state: 'absent' },
    after: { ...timed?.after, state: 'directory' },
  };
}

export function planTouch({ file, options, wanted, plan, context }: ObservedFile): Plan {
  const { path, stat } = destinationOf(file, options.follow);
  const named = { result: { dest: file.path }, subject: file };
  const create: Change[] = stat === undefined ? [{ kind: 'make-file', path }] : [];
  if (stat === undefined && context.checkMode) return { ...named, changes: create };
  const attributes = plan(stat ? detailed(stat, file) : wanted.fresh('file'));
  const set: Change[] = stat
    ? attributeChanges(path, attributes)
    : [{ kind: 'set', paths: [path], attributes: attributes.all }];
  return {
    ...named,
    changes: [...create, ...set],
    before: { ...attributes.before, state: stateOf(file.stat) },
    after: { ...attributes.after, state: 'touch' },
  };
}

import {
  type Change,
  type FileEntry,
  type FileStat,
  type FileState,
  linkDestination,
  ModuleError,
  type PlainObject,
} from '@tsible/core/module';
import { type AttributePlan, accountsOf, detailsOf, type Subject, WantedAttributes } from '../../shared/attributes.js';
import { describeFile } from '../../shared/describe.js';
import type { FileContext, FileOptions } from './params.js';
import { planTimes, wantedTimes } from './times.js';

/** The options and the host's state from which `file` plans its changes. */
export interface ObservedFile {
  readonly context: FileContext;
  readonly options: FileOptions;
  readonly file: FileState;
  /**
   * The state of `src`. It is always read for a hard link, and for a symbolic link if attributes are set on its target.
   */
  readonly source: FileState | undefined;
  readonly sourceExists: boolean;
  readonly wanted: WantedAttributes;
  /** Compares a path with the wanted attributes and times. */
  plan(subject: Subject & Partial<Pick<FileStat, 'atime' | 'mtime'>>): AttributePlan;
  /** Adds the wanted times to the plan of a path that is about to be made. */
  withTimes(plan: AttributePlan): AttributePlan;
}

/** The changes and the result that one state's planner produces. */
export interface Plan {
  readonly changes: readonly Change[];
  /** The keys that name the path in the result. */
  readonly result: PlainObject;
  /** The path whose attributes the result gives, and what they are before the changes. */
  readonly subject: { readonly path: string; readonly stat: FileStat | undefined };
  readonly before?: PlainObject | undefined;
  readonly after?: PlainObject | undefined;
}

export async function observeFile(context: FileContext, options: FileOptions): Promise<ObservedFile> {
  const { host, diffMode } = context;
  const { path, state, src, follow, recurse } = options;
  const times = wantedTimes(options);
  const details = detailsOf(options);
  const givenLink = state === 'link' && src !== undefined;
  const query = {
    ...details,
    path: state === 'absent' ? path.replace(/(?<=[^/])\/+$/, '') : path,
    follow: follow && state !== 'absent' && !givenLink,
    ancestor: state === 'directory',
    tree: recurse || (state === 'absent' && diffMode) ? details : undefined,
  };
  const sourcePath = src === undefined ? [] : [givenLink ? linkDestination(path, src) : src];
  const describeSource = state === 'hard' || (follow && namesAttributes(options));
  const sourceQuery = describeSource ? sourcePath.map((one) => ({ ...details, path: one, follow: true })) : [];
  const localTimes = Object.values(times).flatMap((time) => (time === undefined || time === 'now' ? [] : time));
  const found = await host.files.inspect([query, ...sourceQuery], {
    ...(state === 'absent' ? {} : accountsOf(options)),
    exists: sourcePath,
    localTimes,
  });
  const wanted = new WantedAttributes(options, found, await host.identity());
  return {
    context,
    options,
    file: found.files[0],
    source: found.files[1],
    sourceExists: found.existing.size > 0,
    wanted,
    plan: ({ atime, mtime, ...subject }) =>
      planTimes(
        wanted.plan(subject),
        times,
        found.epochs,
        atime === undefined || mtime === undefined ? undefined : { atime, mtime },
      ),
    withTimes: (plan) => planTimes(plan, times, found.epochs, undefined),
  };
}

export function namesAttributes(options: FileOptions): boolean {
  const { mode, owner, group, seuser, serole, setype, selevel, attributes, modification_time, access_time } = options;
  const given = [mode, owner, group, seuser, serole, setype, selevel, attributes, modification_time, access_time];
  return given.some((value) => value !== undefined && value !== null);
}

/** A path's `stat` together with the details that were read of it. */
export function detailed(stat: FileStat, { flags, defaultLabel }: FileState | FileEntry): FileStat & Subject {
  return { ...stat, flags, defaultLabel };
}

/** An error whose result describes the conflicting path. */
export function conflict(
  message: string,
  { path, stat }: Plan['subject'],
  result: PlainObject = { path },
): ModuleError {
  return new ModuleError('file-conflict', message, { result: { ...result, ...describeFile(stat) } });
}

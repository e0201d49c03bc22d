import {
  type FileStat,
  type FileState,
  type Host,
  type Install,
  ModuleError,
  param,
  splitShellWords,
} from '@tsible/core/module';
import { type AttributePlan, attributeParams, type Subject, type WantedAttributes } from './attributes.js';

/** The options of every module that writes a file's content. */
export const writeParams = {
  ...attributeParams,
  backup: param.bool({ default: false }),
  validate: param.str(),
};

export type WriteOptions = Pick<Install, 'validate' | 'backup' | 'backupOf' | 'unsafeWrites'>;

export async function writeOptionsOf(
  params: { readonly validate?: string | undefined; readonly backup?: boolean; readonly unsafe_writes: boolean },
  host: Host,
): Promise<WriteOptions> {
  const { validate, backup, unsafe_writes: unsafeWrites } = params;
  return { validate: validate ? await parseValidate(validate, host) : undefined, backup, unsafeWrites };
}

async function parseValidate(command: string, host: Host): Promise<string[][]> {
  if (!command.includes('%s')) {
    const hint = 'Write %s where the command takes the path of the new file.';
    throw new ModuleError('validate-invalid', `validate must contain %s: ${command}`, { hint });
  }
  const words = await Promise.all(splitShellWords(command).map((word) => host.expandPath(word)));
  return words.map((word) => word.replace(/%[%s]/g, (found) => (found === '%s' ? '\0' : '%')).split('\0'));
}

/** The place that a file is written to. */
export interface Destination {
  readonly path: string;
  /** What is there now. */
  readonly stat: FileStat | undefined;
  readonly details?: Pick<FileState, 'flags' | 'defaultLabel'> | undefined;
  /** Its directory, from which a new file may inherit the group. */
  readonly parent?: Pick<FileStat, 'mode' | 'gid'> | undefined;
}

/** The end of a link that was followed, or else the path itself. */
export function destinationOf(state: FileState, follow: boolean): Destination {
  return { path: follow ? state.realPath : state.path, stat: follow ? state.followed : state.stat, details: state };
}

/** The path itself. If it is a link, the file that replaces it inherits the attributes of the link's target. */
export function inPlaceOfLink(state: FileState): Destination {
  return { path: state.path, stat: state.followed?.kind === 'file' ? state.followed : state.stat, details: state };
}

export function subjectOf({ stat, details }: Destination & { readonly stat: FileStat }): Subject {
  return { ...stat, flags: details?.flags, defaultLabel: details?.defaultLabel };
}

/**
 * Plans new content for the destination. An existing file keeps the attributes that the task does not set; a link has
 * none to keep. `startMode` overrides the file's current or default mode.
 */
export function planInstall(
  destination: Destination,
  content: Install['content'],
  wanted: WantedAttributes,
  options: WriteOptions,
  startMode?: number,
): { install: Install; attributes: AttributePlan } {
  const { path, stat, details, parent } = destination;
  const replaces = stat?.kind === 'link' ? undefined : stat;
  if (replaces && replaces.kind !== 'file') {
    throw new ModuleError('file-special', `${path} is not a regular file, so it is not replaced.`);
  }
  const subject = replaces ? { ...replaces, defaultLabel: details?.defaultLabel } : wanted.fresh('file', parent);
  const plan = wanted.plan({ ...subject, mode: startMode ?? subject.mode });
  const attributes = { ...plan.all, mode: plan.mode };
  return { install: { kind: 'install', path, content, replaces, attributes, ...options }, attributes: plan };
}

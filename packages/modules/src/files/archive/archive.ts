import { type ActionContext, type Command, type FileEntry, param } from '@tsible/core/module';
import { attributeParams } from '../../shared/attributes.js';

export const unarchiveParams = {
  ...attributeParams,
  src: param.str({ required: true }),
  dest: param.path({ required: true }),
  remote_src: param.bool(),
  copy: param.bool(),
  creates: param.path(),
  decrypt: param.bool({ default: true }),
  list_files: param.bool({ default: false }),
  keep_newer: param.bool({ default: false }),
  exclude: param.list(param.str(), { default: [] }),
  include: param.list(param.str(), { default: [] }),
  extra_opts: param.list(param.str(), { default: [] }),
  validate_certs: param.bool({ default: true }),
  // Accepted and unused: it tunes how Ansible reads files to compare them, which the target's own tools do here.
  io_buffer_size: param.int(),
};

export type UnarchiveContext = ActionContext<typeof unarchiveParams>;

/** An archive on the target that was read to its end without errors. */
export interface Archive {
  /** Ansible's name for the format. */
  readonly handler: string;
  /** The names that it would write, as the archive spells them. */
  readonly members: readonly string[];
  /** The link members that the tool would follow while extracting. A hard link names its `original`. */
  readonly links: readonly { readonly name: string; readonly original: string | undefined }[];
  /** True if the task asks to write through links to directories in `dest`, wherever they point. */
  readonly trustsLinks: boolean;
  /** Whether the tool writes into existing files, or removes whole directories, instead of replacing single files. */
  readonly overwrites: boolean;
  readonly emptiesFolders: boolean;
  /** A line for each way in which the destination differs. */
  differences(destination: Destination): Promise<string[]>;
  extraction(destination: Destination): Command;
}

/** The state of `dest` before extraction. Paths are relative to it, and `.` is `dest` itself. */
export interface Destination {
  /** Its real path. */
  readonly root: string;
  /** What is at each path that the archive writes, parents first. A linked folder is also there as `path/.`. */
  readonly before: ReadonlyMap<string, FileEntry | undefined>;
  /** Links to directories at paths where the archive has a directory. They are kept, and written through. */
  readonly linkedFolders: ReadonlySet<string>;
}

/** Opens an archive of one format. If the file cannot be read, it returns the tool's error message. */
export type Opener = (context: UnarchiveContext, path: string, dest: string) => Promise<Archive | string>;

/** English messages, and file names without escaping. */
export const TOOL_ENVIRONMENT = { LC_ALL: 'C.UTF-8', LANGUAGE: 'C' };

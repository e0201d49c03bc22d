import { type ActionContext, type Command, type Entry, param } from '@tsible/core/module';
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
  // It tunes how Ansible reads files to compare them, which the target's own tools do here.
  io_buffer_size: param.int(),
};

export type UnarchiveContext = ActionContext<typeof unarchiveParams>;

/** An archive on the target that has been read to its end without a fault. */
export interface Archive {
  /** Ansible's name for the format. */
  readonly handler: string;
  /** The names that it would write, as the archive spells them. */
  readonly members: readonly string[];
  /** The members that are links, where the tool itself would go through them. A hard one names its `original`. */
  readonly links: readonly { readonly name: string; readonly original: string | undefined }[];
  /** The task asks for writes through the links to folders in `dest`, wherever they lead. */
  readonly trustsLinks: boolean;
  /** The tool writes into the files that are there, or removes whole folders, in place of replacing single files. */
  readonly overwrites: boolean;
  readonly emptiesFolders: boolean;
  /** A line for each way in which the destination differs. */
  differences(destination: Destination): Promise<string[]>;
  extraction(destination: Destination): Command;
}

/** `dest` before the extraction. Paths are below it, and `.` is itself. */
export interface Destination {
  /** Its real path. */
  readonly root: string;
  /** What is at each path that the archive writes, parents first. A linked folder is also there as `path/.`. */
  readonly before: ReadonlyMap<string, Entry | undefined>;
  /** The links to folders that are where the archive has a folder. They stay, and are written through. */
  readonly linkedFolders: ReadonlySet<string>;
}

/** A format gives its tool's complaint for a file that it cannot read. */
export type Opener = (context: UnarchiveContext, path: string, dest: string) => Promise<Archive | string>;

/** English messages, and names as they are. */
export const TOOL_ENVIRONMENT = { LC_ALL: 'C.UTF-8', LANGUAGE: 'C' };

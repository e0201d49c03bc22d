import {
  type Change,
  type FileState,
  type ModuleContext,
  ModuleError,
  type ModuleResult,
  type PlainObject,
  param,
  RejectedError,
} from '@tsible/core/module';
import {
  type AttributePlan,
  accountsOf,
  attributeChanges,
  detailsOf,
  WantedAttributes,
} from '../../shared/attributes.js';
import { contentOf } from '../../shared/describe.js';
import { printable } from '../../shared/diff.js';
import { codecFor } from '../../shared/encoding.js';
import { changeOrCleanUp } from '../../shared/folders.js';
import { destinationOf, planInstall, subjectOf, writeOptionsOf, writeParams } from '../../shared/write.js';

/** The options of the modules that edit a text file. */
export const editParams = {
  ...writeParams,
  path: param.path({ required: true, aliases: ['dest', 'destfile', 'name'] }),
  encoding: param.str({ default: 'utf-8' }),
};

type EditContext = ModuleContext<typeof editParams>;

export interface Saved {
  readonly changed: boolean;
  /** The editor's message, with a note if attributes changed. */
  readonly msg: string;
  readonly backup: string | undefined;
  /** Of the content, then of the attributes. */
  readonly diff: readonly [PlainObject, PlainObject];
}

/** A text file on the target, read through any link. */
export interface TextFile {
  /** Absent if there is no such file. */
  readonly text: string | undefined;
  /** Writes the text if it differs, and sets the task's attributes. */
  save(text: string, message: string): Promise<Saved>;
}

/**
 * Takes a lock, for hosts that delegate an edit to one machine. Otherwise each would read the old text, and the last
 * write would win.
 */
export function editTextFile(
  context: EditContext,
  edit: (file: TextFile) => Promise<ModuleResult>,
): Promise<ModuleResult> {
  return context.host.withLock(context.params.path, async () => edit(await openTextFile(context)));
}

async function openTextFile(context: EditContext): Promise<TextFile> {
  const { params, host } = context;
  const { path } = params;
  const codec = codecFor(params.encoding);
  const query = { ...detailsOf(params), path, follow: true, contentUpTo: Number.POSITIVE_INFINITY };
  const found = await host.files.inspect([query], accountsOf(params));
  const [file] = found.files;
  if (file.isDirectory)
    throw new ModuleError('file-is-directory', `Path ${path} is a directory !`, { result: { rc: 256 } });
  const wanted = new WantedAttributes(params, found, await host.identity());
  const original = file.followed || file.denied ? codec.decode(contentOf(file)) : undefined;
  return {
    text: original,
    async save(text, message) {
      const content = text === original ? undefined : codec.encode(text);
      const { attributes, backup } = await store(context, file, wanted, content);
      const note = attributes?.changed ? ['ownership, perms or SE linux context changed'] : [];
      const [before, after] = context.diffMode ? [original ?? '', text].map(printable) : ['', ''];
      return {
        changed: content !== undefined || note.length > 0,
        msg: [...(content ? [message] : []), ...note].join(' and ') || message,
        backup,
        diff: [
          { before, after, ...headers(`${path} (content)`) },
          {
            ...(attributes?.changed && { before: attributes.before, after: attributes.after }),
            ...headers(`${path} (file attributes)`),
          },
        ],
      };
    },
  };
}

export function missingFile(noun: 'Path' | 'Destination', path: string): ModuleError {
  return new ModuleError('file-missing', `${noun} ${path} does not exist !`, { result: { rc: 257 } });
}

export function headers(header: string): PlainObject {
  return { before_header: header, after_header: header };
}

async function store(
  { params, host, checkMode }: EditContext,
  file: FileState,
  wanted: WantedAttributes,
  content: Buffer | undefined,
): Promise<{ attributes: AttributePlan | undefined; backup: string | undefined }> {
  const destination = destinationOf(file, true);
  const { path, stat } = destination;
  const current = stat && wanted.plan(subjectOf({ ...destination, stat }));
  if (checkMode || (content === undefined && !current?.changed)) return { attributes: current, backup: undefined };
  const planned =
    content &&
    planInstall(destination, content, wanted, { ...(await writeOptionsOf(params, host)), backupOf: file.path });
  const folders = file.missingParents.map((parent): Change => ({ kind: 'make-folder', path: parent }));
  const changes = planned ? [...folders, planned.install] : current ? attributeChanges(path, current) : [];
  const { backup } = await changeOrCleanUp(host, changes).catch(explainRejection);
  return { attributes: current ?? planned?.attributes, backup };
}

function explainRejection(error: unknown): never {
  if (!(error instanceof RejectedError)) throw error;
  const { rc, stderr } = error.verdict;
  throw new ModuleError(error.code, `failed to validate: rc:${rc} error:${stderr}`);
}

import {
  type ChecksumAlgorithm,
  type FileState,
  type Host,
  type HostPlan,
  ModuleError,
  type ModuleResult,
  type Upload,
} from '@tsible/core/module';
import {
  type AttributeOptions,
  accountsOf,
  attributeChanges,
  detailsOf,
  WantedAttributes,
} from '../shared/attributes.js';
import { describeFile } from '../shared/describe.js';
import { joinPath } from '../shared/folders.js';
import { digest } from '../shared/source.js';
import { destinationOf, planInstall, subjectOf } from '../shared/write.js';

interface SaveContext {
  readonly host: Host;
  readonly checkMode: boolean;
  readonly params: AttributeOptions & { readonly backup?: boolean };
}

/** The `dest` of a download. */
export class DownloadDestination {
  private constructor(
    private readonly context: SaveContext,
    readonly file: FileState,
    private readonly wanted: WantedAttributes,
  ) {}

  static async read(
    context: SaveContext,
    path: string,
    checksums: readonly ChecksumAlgorithm[],
  ): Promise<DownloadDestination> {
    const { host, params } = context;
    const found = await host.files.inspect(
      [{ ...detailsOf(params), path, follow: true, checksums }],
      accountsOf(params),
    );
    return new DownloadDestination(context, found.files[0], new WantedAttributes(params, found, await host.identity()));
  }

  /** The time that makes a request conditional. */
  get mtime(): number | undefined {
    return this.file.isDirectory ? undefined : this.file.followed?.mtime;
  }

  /** Resolves the destination file and its SHA-1. If `dest` is a directory, the download supplies the file's name. */
  async resolveFile(fileName: string): Promise<DownloadDestination> {
    const { path, isDirectory, stat, checksums } = this.file;
    if (stat === undefined || checksums.has('sha1')) return this;
    return DownloadDestination.read(this.context, isDirectory ? joinPath(path, fileName) : path, ['sha1']);
  }

  /** Leaves the content, and sets the attributes. */
  async keep(): Promise<ModuleResult> {
    const { host, checkMode } = this.context;
    const destination = destinationOf(this.file, true);
    const { path, stat } = destination;
    const changes = stat ? attributeChanges(path, this.wanted.plan(subjectOf({ ...destination, stat }))) : [];
    const after = changes.length > 0 && !checkMode ? await host.files.change(changes, path) : destination;
    return { changed: changes.length > 0, ...describeFile(after.stat) };
  }

  async hasChecksum({ algorithm, value }: { algorithm: ChecksumAlgorithm; value: string }): Promise<boolean> {
    const { file } = await DownloadDestination.read(this.context, this.file.path, [algorithm]);
    return file.checksums.get(algorithm) === value;
  }

  /** Under `--plan`, records a file whose content is not known. */
  async planDownload(plan: HostPlan): Promise<ModuleResult> {
    await this.#install(Buffer.alloc(0));
    await plan.noteUnknownContent(this.file.path);
    plan.noteUnknownResult('A plan downloads nothing.');
    plan.noteAssumption('The download must succeed.');
    return { changed: true };
  }

  async save(content: Upload): Promise<ModuleResult> {
    return this.file.checksums.get('sha1') === (await digest(content, 'sha1')) ? this.keep() : this.#install(content);
  }

  async #install(content: Upload): Promise<ModuleResult> {
    const { file } = this;
    const { host, params } = this.context;
    if (file.isDirectory) throw new ModuleError('dest-is-directory', `Destination ${file.path} is a directory`);
    const missing = file.missingParents.at(-1) ?? (file.path.endsWith('/') ? file.path : undefined);
    if (missing !== undefined) throw new ModuleError('dest-folder-missing', `Destination ${missing} does not exist`);
    const options = { backup: params.backup, unsafeWrites: params.unsafe_writes };
    const { install } = planInstall(destinationOf(file, false), content, this.wanted, options);
    const { stat, backup } = await host.files.change([install], file.path);
    return { changed: true, backup_file: backup, ...describeFile(stat) };
  }
}

import { posix } from 'node:path';
import { ModuleError } from '../module-error.js';
import { type Attributes, attributeCommands } from './attributes.js';
import { type Install, installCommands, renameCommand, type Upload } from './install.js';
import { installTogether, isNewFile, type NewFile } from './install-together.js';
import {
  begin,
  byName,
  lineOf,
  pathBatches,
  pathWord,
  print,
  Script,
  type Section,
  type SectionsByName,
  type Shell,
  word,
} from './script.js';
import { stageBeside, stageName, sweepCommands } from './staging.js';
import stagingScript from './staging.sh';
import { type FileStat, parseStat, setStatFormat } from './stat.js';
import {
  listTemporaryCommand,
  makeTemporaryCommand,
  parseTemporaryFolders,
  removeTemporaryCommand,
  type TemporaryFolder,
} from './temporary.js';

export type Change =
  | Install
  /** An existing directory is not an error. With a mode, one process creates it and sets its mode and owner. */
  | { readonly kind: 'make-folder'; readonly path: string; readonly attributes?: Attributes | undefined }
  /** Makes an empty file or folder that only its owner can use. It fails if the name is taken. */
  | { readonly kind: 'reserve'; readonly path: string; readonly folder: boolean }
  /** Makes a private folder at a path from `claimTemporaryPath`, and lists the other such folders beside it. */
  | { readonly kind: 'make-temporary'; readonly path: string }
  | { readonly kind: 'remove-temporary'; readonly path: string }
  | { readonly kind: 'make-file'; readonly path: string }
  /** Atomically replaces any existing file or link. */
  | { readonly kind: 'link'; readonly path: string; readonly target: string; readonly hard: boolean }
  | { readonly kind: 'remove'; readonly path: string }
  | { readonly kind: 'remove-empty-folder'; readonly path: string }
  /** Removes these files and links, and then those of the folders that this leaves empty, in the order given. */
  | { readonly kind: 'remove-listed'; readonly files: readonly string[]; readonly folders: readonly string[] }
  | { readonly kind: 'set'; readonly paths: readonly string[]; readonly attributes: Attributes };

export interface ChangeOutcome {
  /** The stat of the `describe` path after the changes. Absent for a broken link, as in Ansible's results. */
  readonly stat: FileStat | undefined;
  /** The last backup that was made. */
  readonly backup: string | undefined;
  /** What `make-temporary` found. */
  readonly temporaryFolders: readonly TemporaryFolder[];
}

/** An install's `validate` command refused the new file. */
export class RejectedError extends ModuleError {
  constructor(readonly verdict: { readonly rc: number; readonly stdout: string; readonly stderr: string }) {
    const { rc, ...output } = verdict;
    super('validation-failed', 'failed to validate', { result: { exit_status: rc, ...output } });
  }
}

/** Uploads share a round trip up to this many bytes. */
const BATCH_BYTES = 4 * 1024 * 1024;
const BATCH_CHANGES = 200;
/** Fewer new files than this are quicker one by one. */
const LEAST_TOGETHER = 16;
const MOST_TOGETHER = 2500;

/**
 * Applies the changes in order, and stops at the first failure. It takes one round trip, unless the changes are very
 * many or large.
 */
export async function change(shell: Shell, changes: readonly Change[], describe?: string): Promise<ChangeOutcome> {
  let outcome: ChangeOutcome = { stat: undefined, backup: undefined, temporaryFolders: [] };
  let rest = changes;
  for (let run = firstRunOfNewFiles(rest); run !== undefined; run = firstRunOfNewFiles(rest)) {
    if (run.start > 0) outcome = await changeOneByOne(shell, rest.slice(0, run.start), undefined, outcome);
    rest = rest.slice(run.start);
    if (!(await installTogether(shell, run.files))) break;
    rest = rest.slice(run.files.length);
  }
  return changeOneByOne(shell, rest, describe, outcome);
}

function firstRunOfNewFiles(changes: readonly Change[]): { start: number; files: NewFile[] } | undefined {
  let run = { start: 0, files: [] as NewFile[] };
  for (const [at, one] of changes.entries()) {
    if (one.kind === 'install' && isNewFile(one) && run.files.length < MOST_TOGETHER) run.files.push(one);
    else if (run.files.length >= LEAST_TOGETHER) break;
    else run = { start: at + 1, files: [] };
  }
  return run.files.length >= LEAST_TOGETHER ? run : undefined;
}

async function changeOneByOne(
  shell: Shell,
  changes: readonly Change[],
  describe: string | undefined,
  earlier: ChangeOutcome,
): Promise<ChangeOutcome> {
  const batches = inBatches(changes);
  let outcome = earlier;
  for (const batch of batches) {
    const sections = await runBatch(shell, batch, batch === batches.at(-1) ? describe : undefined);
    const answers = byName(sections);
    const stat = lineOf(answers, 'stat');
    outcome = {
      stat: stat ? parseStat(stat) : undefined,
      backup: lineOf(answers, 'backup') ?? outcome.backup,
      temporaryFolders: [...outcome.temporaryFolders, ...parseTemporaryFolders(sections)],
    };
  }
  return outcome;
}

function inBatches(changes: readonly Change[]): Change[][] {
  const batches: Change[][] = [[]];
  let bytes = 0;
  for (const one of changes) {
    const length = uploadOf(one)?.length ?? 0;
    if ((bytes > 0 && length > 0 && bytes + length > BATCH_BYTES) || batches.at(-1)?.length === BATCH_CHANGES) {
      batches.push([]);
      bytes = 0;
    }
    batches.at(-1)?.push(one);
    bytes += length;
  }
  return batches;
}

function uploadOf(one: Change): Upload | undefined {
  return one.kind === 'install' && 'length' in one.content ? one.content : undefined;
}

async function runBatch(
  shell: Shell,
  batch: readonly Change[],
  describe: string | undefined,
): Promise<readonly Section[]> {
  const script = new Script();
  const lastUpload = batch.findLast((one) => uploadOf(one)?.length);
  const steps = batch.map((one, at) => {
    const commands = commandsOf(one, one === lastUpload);
    return `${[':', ...commands].join(' &&\n')} || { ${print('failed', String(at))}; exit 1; }`;
  });
  steps.unshift(
    ...sweepCommands(batch.flatMap((one) => (one.kind === 'install' || one.kind === 'link' ? one.path : []))),
  );
  if (describe !== undefined) {
    steps.push(
      setStatFormat(),
      begin('stat'),
      `[ ! -e ${pathWord(describe)} ] || LC_ALL=C stat -c "$_f" ${pathWord(describe)} 2>/dev/null`,
    );
  }
  const stdin = joinUploads(batch.flatMap((one) => uploadOf(one) ?? []));
  const { rc, sections, stderr } = await script.run(shell, `${stagingScript.text}${script.once(steps.join('\n'))}`, {
    stdin,
  });
  const answers = byName(sections);
  if (rc !== 0) throw failure(answers, batch[Number(lineOf(answers, 'failed'))], stderr);
  return sections;
}

function joinUploads(uploads: readonly Upload[]): Upload {
  if (uploads.every((upload) => upload instanceof Uint8Array)) return Buffer.concat(uploads);
  return {
    length: uploads.reduce((sum, { length }) => sum + length, 0),
    async *open() {
      for (const upload of uploads) yield* upload instanceof Uint8Array ? [upload] : upload.open();
    },
  };
}

function commandsOf(one: Change, isLastUpload: boolean): string[] {
  if (one.kind === 'set') return pathBatches(one.paths).flatMap((paths) => attributeCommands(one.attributes, paths));
  if (one.kind === 'remove-listed') {
    const files = pathBatches(one.files).map((paths) => `rm -f${paths}`);
    return [...files, ...pathBatches(one.folders).map((paths) => `{ rmdir${paths} 2>/dev/null || :; }`)];
  }
  const path = pathWord(one.path);
  switch (one.kind) {
    case 'install':
      return installCommands(one, isLastUpload);
    case 'make-folder':
      return [`{ ${folderWith(one.attributes, path)}mkdir ${path} || [ -d ${path} ]; }`];
    case 'reserve':
      return [`(umask 077; ${one.folder ? `exec mkdir ${path}` : `set -C; true >${path}`})`];
    case 'make-temporary':
      return [listTemporaryCommand([pathWord(posix.dirname(one.path))]), makeTemporaryCommand(path)];
    case 'remove-temporary':
      return [removeTemporaryCommand(path)];
    case 'make-file':
      return [`true >>${path}`];
    case 'link': {
      const link = `ln ${one.hard ? '' : '-s '}-- ${word(one.target)} "$_t"`;
      return [`_t=${stageBeside(one.path, stageName())}`, link, renameCommand(path), '_t='];
    }
    case 'remove':
      return [`rm -rf ${path}`];
    case 'remove-empty-folder':
      return [`rmdir ${path}`];
  }
}

/** If `install` fails, the `mkdir` and the changes that follow report the reason. */
function folderWith({ uid, gid, mode }: Attributes = {}, path: string): string {
  if (mode === undefined) return '';
  const owner = `${uid === undefined ? '' : ` -o ${uid}`}${gid === undefined ? '' : ` -g ${gid}`}`;
  return `install -d -m ${mode.toString(8)}${owner} ${path} 2>/dev/null || `;
}

const VERBS: Record<Exclude<Change['kind'], 'set' | 'remove-listed'>, string> = {
  install: 'write',
  'make-folder': 'create the directory',
  reserve: 'create',
  'make-temporary': 'create',
  'remove-temporary': 'remove',
  'make-file': 'create',
  link: 'create the link',
  remove: 'remove',
  'remove-empty-folder': 'remove the directory',
};

function failure(answers: SectionsByName, failed: Change | undefined, stderr: string): ModuleError {
  const [rejected, stdout = '', complaint = ''] = ['rejected', 'validating', 'complaint'].map((name) =>
    answers.get(name)?.toString(),
  );
  if (rejected !== undefined)
    return new RejectedError({ rc: Number(rejected), stdout, stderr: complaint.replace(/^\n$/, '') });
  const lastLine = stderr.trim().split('\n').at(-1) ?? '';
  if (failed === undefined) return new ModuleError('file-change-failed', `Changing files was cut short: ${lastLine}`);
  if (failed.kind === 'set') return new ModuleError('file-attributes-failed', `Could not set attributes: ${lastLine}`);
  if (failed.kind === 'remove-listed')
    return new ModuleError('file-change-failed', `Could not remove files: ${lastLine}`);
  const reason = lastLine.split(': ').at(-1);
  return new ModuleError('file-change-failed', `Could not ${VERBS[failed.kind]} ${failed.path}: ${reason}`);
}

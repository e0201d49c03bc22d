// `unarchive` under `--plan`. The host's tar lists and compares an archive without writing anything.
import { posix } from 'node:path';
import type { HostPlan, ModuleResult, Upload } from '@tsible/core/module';
import { foldersAbove, joinPath } from '../../shared/folders.js';
import { openLocalFile } from '../../shared/source.js';
import { applyChanges } from '../../shared/text-file.js';
import type { Archive, UnarchiveContext } from './archive.js';
import { readDestination } from './destination.js';
import { attributedPaths, type Place, planAttributes } from './extract.js';
import { checkContained, writtenPaths } from './members.js';
import { compressionOf, openTar } from './tar.js';

/** Another option may run a program or write a file, even while tar only lists. */
const HARMLESS_OPTION = /^(?:--(?:strip|transform|xform|exclude|wildcards|no-|show-|anchored)|[^-])/;

/** An archive on the host, one in the project, or neither for a URL. */
export interface Source {
  readonly onHost?: string | undefined;
  readonly inProject?: string | undefined;
}

export async function planExtraction(
  context: UnarchiveContext,
  plan: HostPlan,
  source: Source,
  place: Place,
): Promise<ModuleResult> {
  const open = await openerOf(context, plan, source);
  // The directory itself may be only planned.
  const listed = await open?.('/');
  if (open === undefined || typeof listed !== 'object') return planUnopened(context, plan, place);
  const { root, wanted } = place;
  const destination = await readDestination(context, root, listed);
  await checkContained(context.host, destination, listed);
  const paths = writtenPaths(listed.members);
  const missing = new Set(paths.filter((path) => path !== '' && destination.before.get(path) === undefined));
  const inRoot = (path: string): string => posix.resolve(joinPath(root, path));
  if (missing.size === 0) {
    const isPlanned = plan.noteDependsOnPaths(paths.filter((path) => !path.includes('/')).map(inRoot));
    const archive = isPlanned ? undefined : await open(root);
    if (typeof archive === 'object' && (await archive.differences(destination)).length === 0) {
      const present = attributedPaths(archive, destination).map(
        (name) => [name, destination.before.get(name)] as const,
      );
      plan.noteUnknownResult('A plan does not extract an archive.');
      return { changed: await applyChanges(context, planAttributes(root, present, wanted)) };
    }
  }
  wanted.plan(wanted.fresh('file'));
  const added = [...missing].filter((path) => !foldersAbove(path).some((folder) => missing.has(folder)));
  const replaced = paths.filter((path) => (destination.before.get(path)?.stat.kind ?? 'directory') !== 'directory');
  return extracted(plan, added.map(inRoot), replaced.map(inRoot));
}

/** Undefined if a plan cannot open the archive. The function gives tar's error if it is none of tar's. */
async function openerOf(
  context: UnarchiveContext,
  plan: HostPlan,
  { onHost, inProject }: Source,
): Promise<((dest: string) => Promise<Archive | string>) | undefined> {
  const { params, checkMode, controller } = context;
  if (checkMode || !params.extra_opts.every((option) => HARMLESS_OPTION.test(option))) return undefined;
  if (onHost !== undefined)
    return (await plan.altersAny([onHost])) ? undefined : (dest) => openTar(context, onHost, dest, { onlyReads: true });
  if (inProject === undefined) return undefined;
  const stdin = openLocalFile(inProject, params.decrypt ? controller : undefined);
  const magic = await startOf(stdin);
  if (magic.startsWith('PK')) return undefined;
  // Tar does not detect the compression of its standard input.
  const option = compressionOf(magic)?.option;
  const compression = option === undefined ? [] : [option];
  const piped = { ...context, params: { ...params, extra_opts: [...compression, ...params.extra_opts] } };
  return (dest) => openTar(piped, '-', dest, { onlyReads: true, stdin });
}

async function startOf(content: Upload): Promise<string> {
  for await (const chunk of content instanceof Uint8Array ? [content] : content.open())
    return Buffer.from(chunk.subarray(0, 6)).toString('latin1');
  return '';
}

/** It is sure of a change where `creates` is missing, or the directory is empty. */
async function planUnopened(
  { host, params: { dest, creates }, checkMode }: UnarchiveContext,
  plan: HostPlan,
  { root }: Place,
): Promise<ModuleResult> {
  const isEmpty = !creates && (await host.files.inspect([{ path: dest, tree: { depth: 1 } }])).files[0].tree.size === 0;
  if (!(creates || isEmpty) || checkMode)
    plan.noteUnknown('A plan cannot compare this archive with its directory. Set creates to get an answer.');
  plan.noteMayFail('The archive must be readable.');
  return extracted(plan, [root, ...(creates ? [creates] : [])], isEmpty ? [] : [joinPath(root, '')]);
}

function extracted(plan: HostPlan, creates: readonly string[], rewrites: readonly string[]): ModuleResult {
  plan.noteUnknownResult('A plan does not extract an archive.');
  // It may also give the directories that exist another mode or owner.
  plan.noteSideEffects({ mayChangeAnything: true, creates, rewrites });
  return { changed: true };
}

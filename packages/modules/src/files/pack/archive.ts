import { posix } from 'node:path';
import { type Change, defineModule, type FileState, type ModuleContext, ModuleError, param } from '@tsible/core/module';
import { accountsOf, attributeChanges, attributeParams, detailsOf, WantedAttributes } from '../../shared/attributes.js';
import { describeFile } from '../../shared/describe.js';
import { joinPath } from '../../shared/folders.js';
import { invalidOption } from '../../shared/options.js';
import { makeScratch } from '../../shared/scratch.js';
import { applyChanges } from '../../shared/text-file.js';
import { destinationOf, planInstall, subjectOf } from '../../shared/write.js';
import { compress, pack } from './packer.js';
import { commonRoot, expandGlobs, isGlob, membersOf } from './sources.js';

const archiveParams = {
  ...attributeParams,
  path: param.list(param.path(), { required: true }),
  dest: param.path(),
  format: param.choice(['bz2', 'gz', 'tar', 'xz', 'zip'], { default: 'gz' }),
  exclude_path: param.list(param.path(), { default: [] }),
  exclusion_patterns: param.list(param.path(), { default: [], nullable: true }),
  force_archive: param.bool({ default: false }),
  remove: param.bool({ default: false }),
};

type Context = ModuleContext<typeof archiveParams>;

interface Plan {
  readonly dest: string;
  readonly root: string;
  readonly members: readonly string[];
  /** One file, which is compressed and not put into an archive. */
  readonly isSingle: boolean;
}

export const archive = defineModule({
  name: 'community.general.archive',
  checkMode: true,
  subject: { kind: 'path', option: 'dest' },
  params: archiveParams,
  async run(context) {
    const { host, params } = context;
    const expanded_paths = await expandGlobs(host, params.path);
    const expanded_exclude_paths = await expandGlobs(host, params.exclude_path);
    const paths = [...new Set(expanded_paths)].filter((path) => !expanded_exclude_paths.includes(path)).sort();
    if (paths.length === 0) throw new ModuleError('file-missing', 'Error, no source paths were found');
    const { files } = await host.files.inspect(paths.map((path) => ({ path, tree: {}, resolve: 'any' as const })));
    const sources = files.filter(({ stat }) => stat !== undefined);
    const missing = files.flatMap(({ stat, path }) => (stat ? [] : path));
    const plan = planOf(params, paths, sources);
    if (params.remove) await refuseDestAmongSources(context, plan.dest, sources);
    const written = await write(context, plan, sources.length > 0);
    const removed = params.remove && (await applyChanges(context, removalsOf(plan, sources)));
    const [{ followed }] = (await host.files.inspect([{ path: plan.dest, follow: true }])).files;
    const kind =
      plan.isSingle && !/\.(?:tar|tgz|tbz2|zip)$|\.tar\.\w+$/.test(sources.length > 0 ? '' : plan.dest)
        ? 'compress'
        : 'archive';
    const dest_state = !followed ? 'absent' : sources.length > 0 && missing.length > 0 ? 'incomplete' : kind;
    const keys = {
      dest: plan.dest,
      dest_state,
      arcroot: plan.root,
      archived: plan.members,
      missing,
      expanded_paths,
      expanded_exclude_paths,
    };
    return { ...describeFile(followed), ...keys, changed: written || removed };
  },
});

function planOf(params: Context['params'], paths: readonly string[], sources: readonly FileState[]): Plan {
  const isSingle = !params.force_archive && paths.length === 1 && !params.path.some(isGlob) && !sources[0]?.isDirectory;
  const dest = params.dest || (isSingle ? `${paths[0]}.${params.format}` : undefined);
  if (dest === undefined) throw invalidOption('Error, must specify "dest" when archiving multiple files or trees');
  const root = commonRoot(paths);
  return { dest, root, members: membersOf(sources, params.exclusion_patterns, root, dest), isSingle };
}

/** Real paths are compared, since `dest` may lead there through a link or by `..`. */
async function refuseDestAmongSources({ host }: Context, dest: string, sources: readonly FileState[]): Promise<void> {
  const [file, folder] = (
    await host.files.inspect([
      { path: dest, resolve: 'any' },
      { path: posix.dirname(dest), resolve: 'any' },
    ])
  ).files;
  const places = [file.realPath, joinPath(folder.realPath, posix.basename(dest))];
  if (sources.some(({ realPath }) => places.some((place) => `${place}/`.startsWith(joinPath(realPath, '')))))
    throw invalidOption('Error, created archive can not be contained in source paths when remove=true');
}

/** The archive is built in a temporary directory, and replaces the old one only if it differs. */
async function write(context: Context, plan: Plan, hasSources: boolean): Promise<boolean> {
  const { host, params } = context;
  const scratch = await makeScratch(host);
  try {
    const staged = `${scratch.path}/archive.${params.format}`;
    if (hasSources) await build(context, plan, staged);
    const query = { follow: true, checksums: ['sha1'] } as const;
    const found = await host.files.inspect(
      [
        { ...query, path: staged },
        { ...query, ...detailsOf(params), path: plan.dest },
      ],
      accountsOf(params),
    );
    const [fresh, old] = found.files;
    const wanted = new WantedAttributes(params, found, await host.identity());
    const destination = destinationOf(old, true);
    const { path, stat } = destination;
    if (hasSources && fresh.checksums.get('sha1') !== old.checksums.get('sha1'))
      return await applyChanges(context, [
        planInstall(destination, { copyOf: staged }, wanted, { unsafeWrites: params.unsafe_writes }).install,
      ]);
    return await applyChanges(
      context,
      stat ? attributeChanges(path, wanted.plan(subjectOf({ ...destination, stat }))) : [],
    );
  } finally {
    await scratch.remove();
  }
}

function build(
  { host, params: { format } }: Context,
  { root, members, isSingle }: Plan,
  output: string,
): Promise<void> {
  const [only] = members;
  if (isSingle && only && format !== 'tar' && format !== 'zip') return compress(host, format, only, output);
  return pack(
    host,
    format,
    root,
    members.map((path) => path.slice(root.length)),
    output,
  );
}

/** Only archived paths are removed. A directory stays if it holds anything that was excluded or created since. */
function removalsOf({ members }: Plan, sources: readonly FileState[]): Change[] {
  const archived = new Set(members);
  return sources.flatMap(({ path, stat, isDirectory, tree }): Change[] => {
    const below = Array.from(tree, ([name, entry]) => ({ path: joinPath(path, name), kind: entry.stat.kind }));
    const packed = below.filter((entry) => archived.has(entry.path));
    if (stat?.kind !== 'directory' && (isDirectory ? packed.length === below.length : archived.has(path)))
      return [{ kind: 'remove', path }];
    if (!isDirectory || (packed.length === 0 && below.length > 0)) return [];
    const files = packed.flatMap((entry) => (entry.kind === 'directory' ? [] : entry.path));
    const folders = packed.flatMap((entry) => (entry.kind === 'directory' ? entry.path : []));
    return [{ kind: 'remove-listed', files, folders: [...folders.sort().reverse(), path] }];
  });
}

import { type Command, type FileEntry, globToRegExp, type Host, startFailure } from '@tsible/core/module';
import { joinPath } from '../../shared/folders.js';
import { makeScratch } from '../../shared/scratch.js';
import { type Opener, TOOL_ENVIRONMENT, type UnarchiveContext } from './archive.js';
import { memberPath, writtenPaths } from './members.js';

type Extractor = (folder: string) => Command;

/** Unzip lists a control character as `^J` or `?`, and may write a backslash as a slash, or drop a trailing `;1`. */
const MAY_BE_RESPELT = /[\^?\\;\ufffd]/;
const KEEP_CONTROL_CHARACTERS = '-^';

export const openZip: Opener = async (context, path, dest) => {
  const { host, params } = context;
  const { include, exclude } = params;
  // Unzip takes the archive's name for a pattern.
  const file = path.replace(/[[*?\\]/g, (sign) => `[${sign === '\\' ? '\\\\' : sign}]`);
  const list = { argv: ['unzip', '-Z1', file], env: TOOL_ENVIRONMENT };
  const [listed, tested] = await host.runAll([
    list,
    { argv: ['unzip', '-tqq', '-P', passwordIn(params.extra_opts), file] },
  ]);
  if (listed === undefined || tested === undefined) return 'unzip gave no answer';
  const failed = [listed, tested].find(({ rc }) => rc !== 0);
  if (failed) return startFailure(list, failed) ?? `${failed.stderr}${failed.stdout}`.trim().replace(/\s+/g, ' ');
  const [wanted, unwanted] = [include.map(globToRegExp), exclude.map(globToRegExp)];
  const names = listed.stdout
    .split('\n')
    .filter((name) => name !== '' && (wanted.length === 0 || wanted.some((glob) => glob.test(name))))
    .filter((name) => !unwanted.some((glob) => glob.test(name)))
    .flatMap((name) => (params.extra_opts.includes('-j') ? name.replace(/.*\//s, '') || [] : name));
  const isDoubtful = names.some((name) => MAY_BE_RESPELT.test(name));
  const extractTo = (folder: string, ...options: string[]): Command => ({
    argv: [
      'unzip',
      '-o',
      ...(isDoubtful ? [KEEP_CONTROL_CHARACTERS] : []),
      ...options,
      ...params.extra_opts,
      file,
      ...include,
      ...(exclude.length > 0 ? ['-x', ...exclude] : []),
      '-d',
      folder,
    ],
    env: TOOL_ENVIRONMENT,
  });
  const members = isDoubtful ? await namesInCopy(host, names, extractTo) : names;
  return {
    handler: 'ZipArchive',
    members,
    // Unzip creates links last, so it never writes through them.
    links: [],
    trustsLinks: false,
    overwrites: false,
    emptiesFolders: false,
    async differences({ before }) {
      const missing = members.filter((name) => before.get(memberPath(name) || '.') === undefined);
      if (missing.length > 0) return missing.map((name) => `>${name.endsWith('/') ? 'd' : 'f'}++++++.?? ${name}`);
      return compareWithCopy(context, members, dest, extractTo);
    },
    extraction: () => extractTo(dest, ...(params.keep_newer ? ['-u'] : [])),
  };
};

/** With no password at all, unzip would ask for one. */
function passwordIn(options: readonly string[]): string {
  const at = options.findIndex((option) => option.startsWith('-P'));
  return at < 0 ? '' : options[at]?.slice('-P'.length) || (options[at + 1] ?? '');
}

async function withCopy<T>(host: Host, extractTo: Extractor, look: (folder: string) => Promise<T>): Promise<T> {
  const scratch = await makeScratch(host);
  try {
    const copy = `${scratch.path}/copy`;
    const { argv, env } = extractTo(copy);
    await host.runOrFail(argv, { env });
    return await look(copy);
  } finally {
    await scratch.remove();
  }
}

/** The names that unzip really writes. */
function namesInCopy(host: Host, listed: readonly string[], extractTo: Extractor): Promise<readonly string[]> {
  return withCopy(host, extractTo, async (path) => {
    const [{ tree }] = (await host.files.inspect([{ path, tree: {} }])).files;
    const expected = new Set(writtenPaths(listed));
    if (listed.every((name) => tree.has(memberPath(name))) && [...tree.keys()].every((name) => expected.has(name)))
      return listed;
    return Array.from(tree, ([name, { stat }]) => (stat.kind === 'directory' ? `${name}/` : name)).sort();
  });
}

/** Unzip cannot compare, and no standard tool computes its CRC, so a copy is extracted and compared. */
function compareWithCopy(
  { host, params }: UnarchiveContext,
  members: readonly string[],
  dest: string,
  extractTo: Extractor,
): Promise<string[]> {
  return withCopy(host, extractTo, async (copy) => {
    const paths = [copy, dest].flatMap((folder) => members.map((name) => joinPath(folder, name)));
    const { bulk } = await host.files.inspect([], { bulk: { paths, checksum: 'sha1' } });
    return members.flatMap((name) => {
      const [wanted, found] = [copy, dest].map((folder) => bulk.get(joinPath(folder, name)));
      if (wanted === undefined || found === undefined) return [];
      if (params.keep_newer && found.stat.kind === 'file' && found.stat.mtime >= wanted.stat.mtime) return [];
      const marks = itemize(wanted, found, (params.mode ?? null) === null);
      return /\w/.test(marks) ? `>${name.endsWith('/') ? 'd' : 'f'}${marks}...?? ${name}` : [];
    });
  });
}

/**
 * Marks differences in content, size, time and permissions as rsync does. Unzip does not change an existing directory.
 */
function itemize(wanted: FileEntry, found: FileEntry, modeMatters: boolean): string {
  const isFile = wanted.stat.kind === 'file';
  return [
    wanted.checksum !== found.checksum || wanted.target !== found.target ? 'c' : '.',
    isFile && wanted.stat.size !== found.stat.size ? 's' : '.',
    isFile && wanted.stat.mtime !== found.stat.mtime ? 't' : '.',
    isFile && modeMatters && wanted.stat.mode !== found.stat.mode ? 'p' : '.',
  ].join('');
}

import { commandFailure, decodeLossless, type Host, type RunOptions, startFailure } from '@tsible/core/module';
import { flagsOn } from '../../shared/options.js';
import { type Archive, TOOL_ENVIRONMENT, type UnarchiveContext } from './archive.js';
import { memberPath } from './members.js';

const COMPRESSIONS = [
  { magic: '\x1f\x8b', handler: 'TgzArchive', option: '--gzip' },
  { magic: 'BZh', handler: 'TarBzipArchive', option: '--bzip2' },
  { magic: '\xfd7zXZ', handler: 'TarXzArchive', option: '--xz' },
  { magic: '(\xb5/\xfd', handler: 'TarZstdArchive', option: '--zstd' },
] as const;
/** A line of the long list: the kind, the quoted name, a folder's slash, and the file that a hard link shares. */
const ROW = /^(.)[^"\n]*"((?:[^"\\]|\\.)*)"(\/?)(?: link to "((?:[^"\\]|\\.)*)")?/gm;
const ESCAPES: Readonly<Record<string, string>> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

const KEEP_LINKS = '--keep-directory-symlink';

/** It needs GNU tar, as Ansible does: no other can compare an archive with a folder. */
export const openTar = async (
  context: UnarchiveContext,
  path: string,
  dest: string,
  reading: RunOptions = {},
): Promise<Archive | string> => {
  const { host, params } = context;
  const selection = [
    ...params.extra_opts,
    ...params.exclude.map((pattern) => `--exclude=${pattern}`),
    '-f',
    path,
    '--',
    ...params.include,
  ];
  const program = await gnuTarOn(host);
  const tar = (...options: string[]) => ({
    argv: [program, ...options, '-C', dest, ...selection],
    cwd: dest,
    env: TOOL_ENVIRONMENT,
    ...reading,
  });
  const list = tar('--list', '--verbose', '--numeric-owner', '--show-transformed-names', '--quoting-style=c');
  const [listed, head] = await host.runAll([
    list,
    { argv: ['dd', 'bs=6', 'count=1', `if=${path}`], onlyReads: reading.onlyReads },
  ]);
  if (listed === undefined) return 'tar gave no answer';
  if (/\bbsdtar\b|^BusyBox|--show-transformed-names/m.test(listed.stderr)) return 'GNU tar is required, as tar or gtar';
  if (listed.rc !== 0) return startFailure(list, listed) ?? listed.stderr.trim();
  const rows = Array.from(
    listed.stdoutBytes.toString('latin1').matchAll(ROW),
    ([, kind, name = '', slash, original]) => ({
      isLink: kind === 'l' || kind === 'h',
      name: name && unescaped(name + slash),
      original: original && unescaped(original),
    }),
  );
  const members = rows.map(({ name }) => name);
  // Tar takes any short file for an empty archive.
  if (members.length === 0 && params.exclude.length + params.extra_opts.length === 0) return 'tar found no files in it';
  // The listing hides `..` in names: tar only warns about it, and would still extract the rest of the name.
  members.push(
    ...Array.from(listed.stderr.matchAll(/Removing leading `(.*\.\.\/?)' from/g), ([, prefix = '']) => prefix),
  );
  const magic = head?.stdoutBytes.toString('latin1') ?? '';
  return {
    handler: compressionOf(magic)?.handler ?? 'TarArchive',
    members,
    links: rows.filter(({ isLink }) => isLink),
    trustsLinks: params.extra_opts.some((option) => [KEEP_LINKS, '--dereference', '-h'].includes(option)),
    overwrites: params.extra_opts.includes('--overwrite'),
    emptiesFolders: params.extra_opts.some((option) => option.startsWith('--recursive-')),
    async differences({ linkedFolders }) {
      const diff = tar('--diff');
      const result = await host.run(diff.argv, { ...diff, ownPipes: false });
      if (![0, 1, 2].includes(result.rc)) throw commandFailure(diff, result);
      const matters = await differenceFilter(context);
      const isLinkedFolder = (line: string): boolean =>
        linkedFolders.has(memberPath(unescaped(line.replace(/: File type differs$/, ''))));
      // A folder whose whole name was stripped is reported as missing, under an empty name.
      return `${result.stdoutBytes.toString('latin1')}${result.stderr}`
        .split('\n')
        .filter((line) => matters.test(line) && !line.startsWith('tar: : ') && !isLinkedFolder(line));
    },
    extraction: ({ linkedFolders }) =>
      tar('--extract', ...flagsOn({ '--keep-newer-files': params.keep_newer, [KEEP_LINKS]: linkedFolders.size > 0 })),
  };
};

/** `start` is the archive's first bytes, as Latin-1. */
export function compressionOf(start: string): (typeof COMPRESSIONS)[number] | undefined {
  return COMPRESSIONS.find(({ magic }) => start.startsWith(magic));
}

async function gnuTarOn(host: Host): Promise<string> {
  if ((await host.identity()).system === 'Linux') return 'tar';
  return (await host.run(['gtar', '--version'], { onlyReads: true })).rc === 0 ? 'gtar' : 'tar';
}

function unescaped(line: string): string {
  const bytes = line.replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
    code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code),
  );
  return decodeLossless(Buffer.from(bytes, 'latin1'));
}

/** Only root extracts owners, and what the task sets by itself is expected to differ. */
async function differenceFilter({ host, params }: UnarchiveContext): Promise<RegExp> {
  const isRoot = (await host.identity()).uid === 0;
  const kinds = [
    ...[
      'Mod time differs',
      'Size differs',
      'Contents differ',
      'Symlink differs',
      'File type differs',
      'Not linked to .*',
    ],
    ...['Cannot \\w+: (?:No such file or directory|Not a directory)'],
    ...(isRoot && params.owner === undefined ? ['Uid differs'] : []),
    ...(isRoot && params.group === undefined ? ['Gid differs'] : []),
    ...((params.mode ?? null) === null ? ['Mode differs'] : []),
  ];
  return new RegExp(`: (?:${kinds.join('|')})$`);
}

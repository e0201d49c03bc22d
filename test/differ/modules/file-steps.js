// Steps that make, copy, find and remove files, and the trees that they start from.
import fc from 'fast-check';
import { flag, HOME, linesOf, oneOf, options, someOf, step, weighted } from './values.js';

const FILES = ['a.conf', 'b', 'd/a.conf', 'd/e/.hidden', "it's é", '-x', '*'];
const FOLDERS = ['d', 'd/e', 'empty'];
const LINKS = ['link', 'd/link'];
const MISSING = ['new', 'd/new', 'no/such/new'];
const TARGETS = ['a.conf', 'b', 'd', 'e', 'empty', 'gone', 'link'];

const text = linesOf(['one', 'two', 'port = 80', ''], 3);
const stored = { mode: oneOf('600', '640', '755', '444', '2775'), foreign: fc.constant(true) };
const file = (path) => options({ kind: oneOf('file'), path: oneOf(path), text }, stored, 1);
const folder = (path) => options({ kind: oneOf('directory'), path: oneOf(path) }, stored, 1);
/** No link leads to a folder that holds it: the modules of Ansible fail on those in too many ways to list. */
const link = (kind, targets) => (path) =>
  options({
    kind: oneOf(kind),
    path: oneOf(path),
    target: oneOf(...targets.filter((target) => !`${HOME}/${path}`.startsWith(`${target}/`))),
  });

/** Most names are of their usual kind. The rest are missing, or of another kind. */
function tree(targets, presence) {
  const [soft, hard] = [link('link', targets), link('hard', FILES)];
  const entry = (usual) => (path) =>
    weighted(
      [presence, usual(path)],
      [6, fc.constant([])],
      [1, fc.oneof(file(path), folder(path), soft(path), hard(path))],
    );
  return fc
    .tuple(...FOLDERS.map(entry(folder)), ...FILES.map(entry(file)), ...LINKS.map(entry(soft)))
    .map((all) => all.flat());
}

export const fileStart = options(
  { files: tree([...TARGETS, `${HOME}/b`, `${HOME}/d`], 24), sources: tree(TARGETS, 6) },
  { user: oneOf('deploy') },
  0.15,
);

const spelt = (name) =>
  fc.tuple(weighted([10, oneOf(`${HOME}/`)], [1, oneOf('~/', './', '$HOME/')]), name).map((parts) => parts.join(''));
const anyName = oneOf(...FILES, ...FOLDERS, ...LINKS, ...MISSING, 'd/', 'link/', 'new/');
const mostly = (...names) => spelt(weighted([4, oneOf(...names)], [1, anyName]));
const anyPath = spelt(anyName);
const filePath = mostly(...FILES, 'link', 'new', 'd/new');
const folderPath = mostly(...FOLDERS, 'd/', '');

export const attributes = {
  mode: oneOf('0600', '0644', '755', 0o640, '2750', 'u+x', 'go-rwx', 'u=rwX,g=rX,o=', 'a-w', 'g=u'),
  owner: weighted([12, oneOf('root', 'keeper', '4100', 'deploy')], [1, oneOf('nobody-here')]),
  group: weighted([12, oneOf('root', 'crew', 4100, 'deploy')], [1, oneOf('nobody-here')]),
};
export const writing = { ...attributes, backup: flag, validate: oneOf('test -f %s', 'grep -q one %s') };
const placing = { ...writing, force: flag, follow: flag };
const time = oneOf('preserve', '201801020304.05');
const times = { modification_time: time, access_time: time };
const linkSource = fc.oneof(oneOf(...TARGETS), mostly(...FILES, ...LINKS));
const treeCopy = {
  ...attributes,
  force: flag,
  local_follow: flag,
  directory_mode: oneOf('0750', '0711'),
  backup: flag,
};
const folderDest = mostly(...FOLDERS, 'd/', '', 'new', 'new/');
const ARCHIVES = ['dot.tar', 'top.tar.gz', 'flat.zip'];
const unpacking = {
  ...attributes,
  creates: anyPath,
  keep_newer: flag,
  list_files: flag,
  exclude: someOf(['b', '*.conf', 'd/*', 'always']),
  include: oneOf(['always'], ['./always'], ['tree/always']),
};
const TAR_OPTIONS = [
  '--strip-components=1',
  '--no-same-owner',
  '--keep-directory-symlink',
  '--skip-old-files',
  '--overwrite',
];

export const fileSteps = [
  [3, step('file', { path: anyPath, state: oneOf('absent') }, { follow: flag, force: flag, mode: attributes.mode }, 1)],
  [3, step('file', { path: anyPath }, { ...attributes, ...times, state: oneOf('file'), follow: flag, recurse: flag })],
  [2, step('file', { path: anyPath, state: oneOf('touch') }, { ...attributes, ...times, follow: flag })],
  [
    4,
    step(
      'file',
      { path: mostly(...FOLDERS, ...MISSING, 'link'), state: oneOf('directory') },
      { ...attributes, recurse: oneOf(true), follow: flag },
    ),
  ],
  // `recurse` has an effect only with an attribute, on a directory that has content.
  ...Object.entries(attributes).map(([name, value]) => [
    2,
    step(
      'file',
      { path: spelt(oneOf('d', 'd/', 'd/e')), recurse: oneOf(true), [name]: value },
      { state: oneOf('directory'), follow: flag, ...times },
    ),
  ]),
  [
    5,
    step(
      'file',
      { path: mostly(...LINKS, 'new', 'b'), state: oneOf('link', 'link', 'hard'), src: linkSource },
      { ...attributes, force: oneOf(true), follow: flag },
    ),
  ],
  [3, step('copy', { dest: filePath, content: fc.oneof(text, oneOf(80, ['a'], { a: 1 }, 'é')) }, placing)],
  [
    2,
    step('copy', { dest: anyPath, src: oneOf('one.conf', 'tree/b') }, { ...placing, mode: oneOf('preserve', '0600') }),
  ],
  [2, step('copy', { dest: folderDest, src: oneOf('tree', 'tree/', 'tree/d/') }, treeCopy)],
  [3, step('copy', { dest: anyPath, src: mostly(...FILES, 'link'), remote_src: oneOf(true) }, placing)],
  [
    4,
    step(
      'copy',
      { dest: folderDest, src: oneOf('/srv/sources/tree', '/srv/sources/tree/'), remote_src: oneOf(true) },
      treeCopy,
    ),
  ],
  [
    2,
    step(
      'template',
      { dest: filePath, src: oneOf('page.j2') },
      { ...placing, trim_blocks: flag, newline_sequence: oneOf('\r\n') },
    ),
  ],
  [
    3,
    step(
      'assemble',
      { dest: filePath, src: fc.oneof(folderPath, oneOf('/srv/sources/tree')) },
      { ...writing, regexp: oneOf('conf$', '^[ab]'), delimiter: oneOf('--', '#\n'), ignore_hidden: flag },
    ),
  ],
  [1, step('assemble', { dest: filePath, src: oneOf('tree'), remote_src: oneOf(false) }, writing)],
  [
    2,
    step('stat', { path: anyPath }, { follow: flag, get_checksum: flag, checksum_algorithm: oneOf('md5', 'sha256') }),
  ],
  [1, step('slurp', { src: filePath })],
  [
    5,
    step(
      'find',
      { paths: fc.oneof(folderPath, fc.uniqueArray(folderPath, { minLength: 1, maxLength: 2 })) },
      {
        patterns: oneOf('*.conf', 'a*,b', ['?', '.*'], '[ab]*', []),
        excludes: oneOf('*.conf', ['b', 'e'], 'd'),
        file_type: oneOf('any', 'directory', 'file', 'link'),
        hidden: flag,
        recurse: oneOf(true),
        depth: oneOf(1, 2),
        age: oneOf('1d', '-1d'),
        size: oneOf('4', '-4', '1k'),
        contains: oneOf('one', '.*80', 'wo'),
        read_whole_file: flag,
        mode: oneOf('0644', 'u=x'),
        exact_mode: flag,
      },
      4,
    ),
  ],
  [
    1,
    step(
      'find',
      { paths: folderPath, patterns: oneOf('a.*', '.$', 'conf', '*.conf'), use_regex: oneOf(true) },
      { recurse: flag, excludes: oneOf('a') },
    ),
  ],
  [1, step('unarchive', { dest: folderPath, src: oneOf(...ARCHIVES) }, unpacking)],
  [
    3,
    step(
      'unarchive',
      { dest: folderPath, src: oneOf(...ARCHIVES.map((name) => `/srv/sources/${name}`)), remote_src: oneOf(true) },
      unpacking,
    ),
  ],
  [
    1,
    step(
      'unarchive',
      {
        dest: folderPath,
        src: oneOf('/srv/sources/top.tar.gz', '/srv/sources/dot.tar'),
        remote_src: oneOf(true),
        extra_opts: someOf(TAR_OPTIONS),
      },
      { ...attributes, list_files: flag },
      1,
    ),
  ],
];

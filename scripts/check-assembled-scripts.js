// Runs shellcheck on samples of the scripts that host/files assembles at run time.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { esbuildShellScripts } from './shell-scripts.js';

/** What the assembled scripts do on purpose. */
const ALLOWED = {
  SC2013: 'lists are split on newlines, with globbing off',
  SC2015: '`a && b || c` runs c if either fails',
  SC2016: "a trap's text is expanded later",
  SC2046: 'splitting drops the spaces that wc prints',
  SC2069: 'only an error message is wanted',
  SC2086: 'the marker and numbers need no quotes, and lists are split',
  SC2317: 'a sample may not call every function',
  SC2329: 'a sample may not call every function',
  SC3013: 'dash, bash and busybox all have -ef',
  SC3067: 'dash, bash and busybox all have -O',
};

const path = "/srv/it's a/file.conf";
const stat = { kind: 'file', uid: 1, gid: 1, mode: 0o644, mtime: 1, label: 'u:r:t:s0' };
const attributes = { uid: 0, gid: 0, mode: 0o600, label: { type: 't' }, flags: ['+i'], atime: 'now', mtime: 1 };
const details = { flags: true, defaultLabel: true, follow: true };
const entries = { ...details, checksum: 'sha1', names: true };
const install = { kind: 'install', path, content: Buffer.from('text'), attributes };
const plan = {
  root: '/srv',
  store: '/srv/.store',
  before: new Map([
    ['.', { ...stat, kind: 'directory' }],
    ['old', stat],
    ['theirs', stat],
    ['new', undefined],
  ]),
  linkedFolders: new Set(),
  foreign: new Set(['theirs']),
  overwrites: true,
};

const SAMPLES = {
  'inspect-plain': (files) => files.inspect([{ path, tree: {} }]),
  'inspect-all': (files) =>
    files.inspect(
      [
        {
          path,
          ...details,
          resolve: 'any',
          contentUpTo: 9,
          checksums: ['md5'],
          ancestor: true,
          mime: true,
          tree: entries,
        },
      ],
      {
        owner: 'ada',
        group: 'staff',
        exists: [path],
        bulk: { ...entries, paths: [path] },
        localTimes: ['2020-01-01 00:00:00'],
        clock: true,
        temporaryIn: '/srv',
      },
    ),
  install: (files) =>
    files.change(
      [
        { ...install, replaces: stat, validate: [['check'], ['--file=', '']], backup: true, unsafeWrites: true },
        { ...install, content: { copyOf: '/source', keepsTimes: true } },
        install,
      ],
      path,
    ),
  'install-together': (files) =>
    files.change(
      Array.from({ length: 50 }, (_, at) => ({ ...install, path: `${path}${at}`, attributes: { mode: 0o600 } })),
    ),
  change: (files) =>
    files.change([
      ...['make-folder', 'reserve', 'make-temporary', 'make-file'].map((kind) => ({ kind, path, attributes })),
      ...['remove-temporary', 'remove', 'remove-empty-folder'].map((kind) => ({ kind, path })),
      { kind: 'link', path, target: '/target', hard: false },
      { kind: 'remove-listed', files: [path], folders: ['/srv'] },
      { kind: 'set', paths: [path], attributes },
    ]),
  read: (files) => files.read(path).next(),
  survey: (files) =>
    files.survey({
      read: ['/etc/*.conf'],
      list: ['/sys/*'],
      links: ['/dev/*'],
      probes: {
        one: { argv: ['cat'], input: 'x', when: '/a', unless: '/b' },
        two: { argv: ['id'], otherwise: [['who']] },
      },
      ownNames: true,
      mountTimeout: 1,
      scripts: { folder: '/facts.d', suffix: '.fact' },
    }),
  'undoable-run': (files) => files.undoable(plan).run({ argv: ['tar'] }),
  'undoable-undo': (files) => files.undoable(plan).undo(),
  'undoable-keep': (files) => files.undoable(plan).keep(['new']),
};

async function importFiles() {
  const { outputFiles } = await build({
    entryPoints: [fileURLToPath(new URL('../packages/core/src/host/files/files.ts', import.meta.url))],
    bundle: true,
    write: false,
    format: 'esm',
    platform: 'node',
    plugins: [esbuildShellScripts],
  });
  return import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
}

/** The script that a sample sends, with the text that it would `eval` put in place. */
async function scriptOf(sample, filesOn) {
  let sent;
  const script = async ({ name, text }, args) => {
    sent = name === 'eval' ? args[0] : text.replace(/eval "\$\{(\d+)\}"/g, (_, number) => args[number - 1]);
    return { rc: 0, stdout: '', stderr: '', stdoutBytes: Buffer.alloc(0) };
  };
  await sample(filesOn({ script }));
  return sent;
}

const { filesOn } = await importFiles();
const folder = mkdtempSync(join(tmpdir(), 'tsible-scripts-'));
try {
  for (const [name, sample] of Object.entries(SAMPLES))
    writeFileSync(join(folder, name), await scriptOf(sample, filesOn));
  const options = ['--shell=sh', `--exclude=${Object.keys(ALLOWED)}`];
  const { status, error } = spawnSync('shellcheck', [...options, ...Object.keys(SAMPLES)], {
    cwd: folder,
    stdio: 'inherit',
  });
  if (error !== undefined) throw error;
  process.exitCode = status ?? 1;
} finally {
  rmSync(folder, { recursive: true });
}

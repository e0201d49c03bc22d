import { posix } from 'node:path';
import type { Change, Host, HostPlan } from '@tsible/core/module';
import type { Account } from '../records.js';
import type { Call } from './call.js';
import { Settings } from './settings.js';
import { copyOfTree, newFolder, readTree, type Tree } from './trees.js';

const DEFAULT_UMASK = 0o022;

/** As `useradd -m` does. An existing home is left alone. */
export async function createHome({ host, settings, options }: Call, { home, uid, gid }: Account): Promise<void> {
  const [state] = (await host.files.inspect([{ path: home }])).files;
  if (state.resolves) return;
  const skeleton = options.get('k') ?? (settings.forNewUser('SKEL') || '/etc/skel');
  const mode = settings.number('HOME_MODE', 0o777 & ~settings.number('UMASK', DEFAULT_UMASK));
  const tree = withLinksInto(home, skeleton, await readTree(host, skeleton));
  await host.files.change([
    ...state.missingParents.flatMap((path) => newFolder(path, { uid: 0, gid: 0, mode: 0o755 })),
    ...newFolder(home, { uid, gid, mode }),
    ...copyOfTree(tree, skeleton, home, () => ({ uid, gid })),
  ]);
}

/** useradd points a link into the skeleton at the copy. */
function withLinksInto(home: string, skeleton: string, tree: Tree): Tree {
  return new Map(
    Array.from(tree, ([name, entry]) => [
      name,
      entry.target?.startsWith(skeleton) ? { ...entry, target: home + entry.target.slice(skeleton.length) } : entry,
    ]),
  );
}

export async function createMailbox({ host, settings, tables, name }: Call, { uid, gid }: Account): Promise<void> {
  const path = settings.mailboxOf(name);
  if (path === undefined) return;
  const [{ stat, missingParents }] = (await host.files.inspect([{ path }])).files;
  if (stat !== undefined || missingParents.length > 0) return;
  const mail = tables.findGroup('mail');
  const attributes = { uid, gid: mail?.gid ?? gid, mode: mail ? 0o660 : 0o600 };
  await host.files.change([{ kind: 'install', path, content: Buffer.alloc(0), replaces: undefined, attributes }]);
}

/** What make-home.sh would do. */
export async function planHome(host: Host, account: Account, skeleton: string, umask: string): Promise<void> {
  const { home, uid, gid } = account;
  const settings = await Settings.read(host);
  const [{ missingParents }, { tree }] = (await host.files.inspect([{ path: home }, { path: skeleton, tree: {} }]))
    .files;
  const octal = (text: string | undefined): number | undefined => (text ? Number.parseInt(text, 8) : undefined);
  const mode = octal(settings.text('HOME_MODE')) ?? 0o777 & ~(octal(umask || settings.text('UMASK')) ?? DEFAULT_UMASK);
  await host.files.change([
    ...missingParents.map((path): Change => ({ kind: 'make-folder', path })),
    ...newFolder(home, { uid, gid, mode }),
    ...copyOfTree(tree, skeleton, home, () => ({ uid, gid })),
  ]);
}

/** What make-ssh-key.sh would do. */
export async function planSshKey(host: Host, plan: HostPlan, file: string, { uid, gid }: Account): Promise<void> {
  const parent = posix.dirname(file);
  const [folder] = (await host.files.inspect([{ path: parent }])).files;
  const keys = [
    { path: file, mode: 0o600 },
    { path: `${file}.pub`, mode: 0o644 },
  ];
  await host.files.change([
    ...(folder.isDirectory ? [] : newFolder(parent, { uid, gid, mode: 0o700 })),
    ...keys.map(
      ({ path, mode }): Change => ({
        kind: 'install',
        path,
        content: Buffer.alloc(0),
        replaces: undefined,
        attributes: { uid, gid, mode },
      }),
    ),
  ]);
  for (const { path } of keys) await plan.noteUnknownContent(path);
}

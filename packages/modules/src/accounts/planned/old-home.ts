import type { Change, FileStat, FileState } from '@tsible/core/module';
import { joinPath } from '../../shared/folders.js';
import { type Call, EXIT, Refusal } from './call.js';
import type { User } from './entries.js';
import { copyOfTree, newFolder, type Owner, readTree } from './trees.js';

/** A plan keeps each moved file in memory, and its report lists each twice. */
const MOST_MOVED = { files: 1000, bytes: 16 * 1024 * 1024 };

export async function moveHome(call: Call, before: User, after: User): Promise<void> {
  const { host, plan } = call;
  const { files } = await host.files.inspect([{ path: before.home, follow: true, tree: {} }, { path: after.home }]);
  const [{ followed: old, tree }, place] = files;
  if (place.resolves) throw new Refusal(EXIT.home, `directory ${after.home} exists`);
  if (old === undefined) return;
  if (old.kind !== 'directory')
    throw new Refusal(EXIT.home, `The previous home directory (${before.home}) was not a directory.`);
  const isInside = joinPath(after.home, '').startsWith(joinPath(before.home, ''));
  if (place.missingParents.length > 0 || place.belowFile || place.stat !== undefined || isInside)
    throw new Refusal(EXIT.home, `cannot rename directory ${before.home} to ${after.home}`);
  const ownerOf = (stat: FileStat): Owner => newOwner(stat, before, after);
  const bytes = [...tree.values()].reduce((sum, { stat }) => sum + stat.size, 0);
  const isKept = tree.size <= MOST_MOVED.files && bytes <= MOST_MOVED.bytes;
  await host.files.change([
    ...newFolder(after.home, { ...ownerOf(old), mode: old.mode }),
    ...(isKept ? copyOfTree(tree, before.home, after.home, ownerOf) : []),
    { kind: 'remove', path: before.home },
  ]);
  if (!isKept) plan.noteSideEffects({ creates: [after.home] });
}

/** usermod touches only a home that the user owns. */
export async function reownHome({ host }: Call, before: User, after: User): Promise<void> {
  const [{ stat, followed }] = (await host.files.inspect([{ path: after.home, follow: true }])).files;
  if (followed === undefined || ![before.uid, after.uid].includes(followed.uid)) return;
  if (stat?.kind !== 'directory') throw new Refusal(EXIT.home, 'Failed to change ownership of the home directory');
  const inside = Array.from(await readTree(host, after.home), ([name, entry]) => ({
    path: joinPath(after.home, name),
    stat: entry.stat,
  }));
  const changes = [{ path: after.home, stat }, ...inside].flatMap(({ path, stat: old }): Change[] => {
    const owner = newOwner(old, before, after);
    return owner.uid === old.uid && owner.gid === old.gid ? [] : [{ kind: 'set', paths: [path], attributes: owner }];
  });
  await host.files.change(changes);
}

function newOwner({ uid, gid }: Owner, before: User, after: User): Owner {
  return { uid: uid === before.uid ? after.uid : uid, gid: gid === before.gid ? after.gid : gid };
}

export async function reownMailbox(call: Call, before: User, { uid }: User): Promise<void> {
  const mailbox = await readMailbox(call);
  if (mailbox?.followed?.uid === before.uid)
    await call.host.files.change([{ kind: 'set', paths: [mailbox.realPath], attributes: { uid } }]);
}

/** Each of these two returns why userdel would not remove it. */
export async function removeMailbox(call: Call, { uid }: User): Promise<string | undefined> {
  const mailbox = await readMailbox(call);
  if (mailbox?.followed === undefined) return undefined;
  if (mailbox.followed.uid !== uid && !call.options.has('f'))
    return `${mailbox.path} not owned by ${call.name}, not removing`;
  await call.host.files.change([{ kind: 'remove', path: mailbox.path }]);
  return undefined;
}

export async function removeHome({ host, name, options }: Call, { home, uid }: User): Promise<string | undefined> {
  const [{ stat, followed }] = (await host.files.inspect([{ path: home, follow: true }])).files;
  if (followed === undefined) return undefined;
  if (followed.uid !== uid && !options.has('f')) return `${home} not owned by ${name}, not removing`;
  if (stat?.kind !== 'directory') return `error removing directory ${home}`;
  await host.files.change([{ kind: 'remove', path: home }]);
  return undefined;
}

async function readMailbox({ host, settings, name }: Call): Promise<FileState | undefined> {
  const path = settings.mailboxOf(name);
  return path === undefined ? undefined : (await host.files.inspect([{ path, follow: true }])).files[0];
}

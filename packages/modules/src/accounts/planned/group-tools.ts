import { type Call, checkNewName, EXIT, idOption, localGroup, noteChosenId, Refusal } from './call.js';
import { chooseId } from './ids.js';

export function groupadd(call: Call): void {
  const { tables, settings, name, options } = call;
  checkNewName(call, 'group');
  if (tables.groups.has(name)) throw new Refusal(EXIT.nameInUse, `group '${name}' already exists`);
  const gid = freeGid(call) ?? chooseId(settings, { kind: 'GID', isSystem: options.has('r'), taken: tables.gids });
  if (gid === undefined) throw new Refusal(EXIT.idInUse, "Can't get unique GID (no more available GIDs)");
  if (!options.has('g')) noteChosenId(call, ['gid']);
  tables.setGroup(name, { gid, members: [] });
}

/** The users whose primary group it is follow it. Their files do not. */
export function groupmod(call: Call): void {
  const { tables, name } = call;
  const group = localGroup(call);
  const gid = freeGid(call) ?? group.gid;
  tables.setGroup(name, { ...group, gid });
  for (const [login, user] of tables.users) if (user.gid === group.gid) tables.setUser(login, { ...user, gid });
}

export function groupdel(call: Call): void {
  const { tables, name, options } = call;
  const { gid } = localGroup(call);
  const [user] = [...tables.users].find(([, one]) => one.gid === gid) ?? [];
  if (user !== undefined && !options.has('f'))
    throw new Refusal(EXIT.primaryGroup, `cannot remove the primary group of user '${user}'`);
  tables.setGroup(name, null);
}

function freeGid(call: Call): number | undefined {
  const gid = idOption(call, 'g', 'group');
  if (gid !== undefined && !call.options.has('o') && call.tables.findGroup(String(gid)))
    throw new Refusal(EXIT.idInUse, `GID '${gid}' already exists`);
  return gid;
}

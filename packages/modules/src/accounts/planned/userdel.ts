import { type Call, checkIdle, EXIT, localUser, Refusal } from './call.js';
import type { User } from './entries.js';
import { removeHome, removeMailbox } from './old-home.js';

/** The account goes even if its files may not. */
export async function userdel(call: Call): Promise<void> {
  const { tables, settings, name, options } = call;
  const user = localUser(call);
  if (!options.has('f')) await checkIdle(call, user);
  tables.setUser(name, null);
  tables.setMemberships(name, [], { leavesOthers: true });
  if (settings.isOn('USERGROUPS_ENAB') && isOwnGroupUnused(call, user)) tables.setGroup(name, null);
  if (!options.has('r')) return;
  const [fault] = [await removeMailbox(call, user), await removeHome(call, user)].filter(Boolean);
  if (fault !== undefined) throw new Refusal(EXIT.home, fault);
}

function isOwnGroupUnused({ tables, name, options }: Call, { gid }: User): boolean {
  const group = tables.groups.get(name);
  if (group?.gid !== gid || group.members.length > 0) return false;
  return options.has('f') || ![...tables.users.values()].some((other) => other.gid === gid);
}

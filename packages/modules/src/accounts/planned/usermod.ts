import {
  type Call,
  checkFields,
  checkIdle,
  dayOf,
  daysOption,
  EXIT,
  existingGroup,
  groupsOption,
  idOption,
  localUser,
  Refusal,
} from './call.js';
import type { Shadow, User } from './entries.js';
import { moveHome, reownHome, reownMailbox } from './old-home.js';

export async function usermod(call: Call): Promise<void> {
  const { tables, name, options } = call;
  checkFields(call);
  const before = localUser(call);
  const [after, memberships] = [modified(call, before), groupsOption(call)];
  if (after.uid !== before.uid && !options.has('o') && tables.hasUid(after.uid))
    throw new Refusal(EXIT.idInUse, `UID '${after.uid}' already exists`);
  if (after.uid !== before.uid || after.home !== before.home) await checkIdle(call, before);
  if ([...options.keys()].some((letter) => !'aG'.includes(letter))) tables.setUser(name, after);
  if (memberships) tables.setMemberships(name, memberships, { leavesOthers: !options.has('a') });
  if (options.has('m')) await moveHome(call, before, after);
  if (after.uid !== before.uid) await reownMailbox(call, before, after);
  if (!options.has('m') && (after.uid !== before.uid || after.gid !== before.gid)) await reownHome(call, before, after);
}

/** usermod drops the last slash of a home, which useradd keeps. */
function modified(call: Call, user: User): User {
  const { options } = call;
  const group = options.get('g');
  return {
    uid: idOption(call, 'u', 'user') ?? user.uid,
    gid: group === undefined ? user.gid : existingGroup(call, group).gid,
    comment: options.get('c') ?? user.comment,
    home: options.get('d')?.replace(/(?<=.)\/$/, '') ?? user.home,
    shell: options.get('s') ?? user.shell,
    shadow: user.shadow && modifiedShadow(call, user.shadow),
  };
}

function modifiedShadow(call: Call, shadow: Shadow): Shadow {
  const expiry = call.options.get('e');
  return {
    ...shadow,
    hash: modifiedHash(call, shadow.hash),
    inactive: daysOption(call, 'f') ?? shadow.inactive,
    expires: expiry === undefined ? shadow.expires : dayOf(expiry),
  };
}

function modifiedHash({ options }: Call, hash: string): string {
  if (options.has('L')) return hash.startsWith('!') ? hash : `!${hash}`;
  if (options.has('U')) return hash.replace(/^!(?=.)/, '');
  return options.get('p') ?? hash;
}

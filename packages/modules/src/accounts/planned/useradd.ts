import {
  type Call,
  checkFields,
  checkNewName,
  dayOf,
  daysOption,
  EXIT,
  existingGroup,
  groupsOption,
  idOption,
  noteChosenId,
  Refusal,
} from './call.js';
import type { Shadow, User } from './entries.js';
import { chooseId } from './ids.js';
import { createHome, createMailbox } from './new-home.js';
import { NO_AGEING } from './password-tools.js';

/** The group `users`. */
const DEFAULT_GID = 100;

export async function useradd(call: Call): Promise<void> {
  const { tables, settings, plan, name, options } = call;
  checkFields(call);
  checkNewName(call, 'user');
  const [primary, memberships = [], shadow] = [primaryGid(call), groupsOption(call), newShadow(call)];
  if (options.has('Z')) plan.noteAssumption(`SELinux must be on, and know the user ${options.get('Z')}.`);
  if (tables.users.has(name)) throw new Refusal(EXIT.nameInUse, `user '${name}' already exists`);
  const uid = newUid(call);
  if (!options.has('u')) noteChosenId(call, primary === undefined ? ['uid', 'group'] : ['uid']);
  const user: User = {
    uid,
    gid: primary ?? addOwnGroup(call, uid),
    comment: options.get('c') ?? '',
    home: options.get('d') ?? `${settings.forNewUser('HOME') ?? '/home'}/${name}`,
    shell: options.get('s') ?? settings.forNewUser('SHELL') ?? '/bin/bash',
    shadow,
  };
  tables.setUser(name, user);
  tables.setMemberships(name, memberships, { leavesOthers: false });
  if (options.has('m')) await createHome(call, user);
  if (!options.has('r') && settings.forNewUser('CREATE_MAIL_SPOOL')?.toLowerCase() === 'yes')
    await createMailbox(call, user);
}

/** Undefined if the user gets a group of its own. */
function primaryGid(call: Call): number | undefined {
  const { tables, settings, options } = call;
  const given = options.get('g');
  if (given !== undefined) return existingGroup(call, given).gid;
  if (!options.has('N') && settings.isOn('USERGROUPS_ENAB')) return undefined;
  return tables.findGroup(settings.forNewUser('GROUP') ?? '')?.gid ?? DEFAULT_GID;
}

function newUid(call: Call): number {
  const { tables, settings, options } = call;
  const given = idOption(call, 'u', 'user');
  if (given !== undefined && !options.has('o') && tables.hasUid(given))
    throw new Refusal(EXIT.idInUse, `UID ${given} is not unique`);
  const uid = given ?? chooseId(settings, { kind: 'UID', isSystem: options.has('r'), taken: tables.uids });
  if (uid === undefined) throw new Refusal(EXIT.idInUse, "Can't get unique UID (no more available UIDs)");
  return uid;
}

function addOwnGroup({ tables, settings, name, options }: Call, uid: number): number {
  const gid = chooseId(settings, { kind: 'GID', isSystem: options.has('r'), taken: tables.gids, preferred: uid });
  if (gid === undefined) throw new Refusal(EXIT.idInUse, "can't create group");
  tables.setGroup(name, { gid, members: [] });
  return gid;
}

/** A system account never ages, even if the options ask for it. */
function newShadow(call: Call): Shadow {
  const { settings, options } = call;
  const inactive = daysOption(call, 'f') ?? Number(settings.forNewUser('INACTIVE') || -1);
  if (options.has('r')) return { hash: '!', ...NO_AGEING };
  return {
    hash: '!',
    min: settings.number('PASS_MIN_DAYS', -1),
    max: settings.number('PASS_MAX_DAYS', -1),
    warn: settings.number('PASS_WARN_AGE', -1),
    inactive,
    expires: dayOf(options.get('e') ?? settings.forNewUser('EXPIRE') ?? ''),
  };
}

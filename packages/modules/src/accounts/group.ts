import { defineModule, type Host, ModuleError, param } from '@tsible/core/module';
import { flags, loginDefs, refuseLocal, runTool } from './database.js';
import { noteLookUp, withPlanned } from './planned/overlay.js';
import readGroupScript from './read-group.sh';
import { type GroupEntry, parseGroups, readAccounts } from './records.js';

export const group = defineModule({
  name: 'ansible.builtin.group',
  linuxOnly: true,
  checkMode: true,
  readsAhead: true,
  plans: true,
  subject: { kind: 'group', option: 'name' },
  params: {
    name: param.str({ required: true }),
    state: param.choice(['absent', 'present'], { default: 'present' }),
    gid: param.int(),
    gid_min: param.int(),
    gid_max: param.int(),
    system: param.bool({ default: false }),
    force: param.bool({ default: false }),
    local: param.bool({ default: false }),
    non_unique: param.bool({ default: false }),
  },
  async run({ params, host, checkMode }) {
    const { name, state, gid, system, non_unique } = params;
    refuseLocal(params.local);
    if (non_unique && gid === undefined) {
      throw new ModuleError('option-missing', 'non_unique is True but all of the following are missing: gid');
    }
    const tool = (...argv: string[]) => runTool(host, [...argv, '--', name], () => ({ name }));
    const before = await readGroup(host, name);
    const exists = before !== undefined;
    if (checkMode && exists !== (state === 'present')) return { changed: true };
    if (state === 'absent') {
      if (exists) await tool('groupdel', ...flags({ '-f': params.force }));
      return { changed: exists, name, state };
    }
    const numbering = flags({ '-g': gid, '-o': non_unique });
    const changed = !exists || (gid !== undefined && gid !== before.gid);
    if (!changed || checkMode) return { changed, name, state, system, gid: before?.gid };
    const range = loginDefs({ GID_MIN: params.gid_min, GID_MAX: params.gid_max });
    await (exists
      ? tool('groupmod', ...numbering)
      : tool('groupadd', ...numbering, ...flags({ '-r': system }), ...range));
    return { changed, name, state, system, gid: gid ?? (await readGroup(host, name))?.gid };
  },
});

async function readGroup(host: Host, name: string): Promise<GroupEntry | undefined> {
  const text = withPlanned(host.plan, 'group', await readAccounts(host, readGroupScript, [name]));
  const found = parseGroups(text).find((entry) => entry.name === name);
  noteLookUp(host.plan, 'group', name, found !== undefined);
  return found;
}

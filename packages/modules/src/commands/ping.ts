import { defineModule, ModuleError, noOpScript, param } from '@tsible/core/module';

export const ping = defineModule({
  name: 'ansible.builtin.ping',
  checkMode: true,
  neverChanges: true,
  params: {
    data: param.str({ default: 'pong' }),
  },
  async run({ params: { data }, host }) {
    await host.script(noOpScript);
    // Ansible documents this value as the way to make the module fail.
    if (data === 'crash') throw new ModuleError('ping-crash', 'boom');
    return { changed: false, ping: data };
  },
});

import { defineAction, param, parseAddress } from '@tsible/core/module';

export const addHost = defineAction({
  name: 'ansible.builtin.add_host',
  setsVariables: 'arguments',
  changesInventory: 'hosts',
  checkMode: true,
  controllerOnly: true,
  firstHostOnly: true,
  open: true,
  params: {
    name: param.str({ required: true, aliases: ['host', 'hostname'] }),
    groups: param.list(param.str(), { default: [], aliases: ['group', 'groupname'] }),
  },
  async run({ params, others: vars, controller }) {
    const { host: name, port } = parseAddress(params.name);
    if (port !== undefined) vars.set('ansible_ssh_port', port);
    const groups = [...new Set(params.groups.map((group) => group.trim()).filter((group) => group !== ''))];
    controller.apply({ kind: 'add-host', name, groups, vars });
    return { add_host: { host_name: name, groups, host_vars: vars } };
  },
});

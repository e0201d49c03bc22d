import { defineAction, param } from '@tsible/core/module';

export const groupBy = defineAction({
  name: 'ansible.builtin.group_by',
  changesInventory: 'groups',
  checkMode: true,
  controllerOnly: true,
  params: {
    key: param.str({ required: true }),
    parents: param.list(param.str(), { default: ['all'] }),
  },
  async run({ params, controller }) {
    const [group, parents] = [groupName(params.key), params.parents.filter((parent) => parent !== '').map(groupName)];
    controller.apply({ kind: 'group-by', group, parents });
    return { add_group: group, parent_groups: parents };
  },
});

function groupName(text: string): string {
  return text.replaceAll(' ', '-');
}

import { defineAction, param } from '@tsible/core/module';

export const fail = defineAction({
  name: 'ansible.builtin.fail',
  checkMode: true,
  controllerOnly: true,
  params: {
    msg: param.raw({ default: 'Failed as requested from task' }),
  },
  run: async ({ params: { msg } }) => ({ failed: true, msg }),
});

import { defineAction, param } from '@tsible/core/module';

export const assert = defineAction({
  name: 'ansible.builtin.assert',
  conditionsOption: 'that',
  checkMode: true,
  controllerOnly: true,
  params: {
    that: param.unrendered({ required: true }),
    fail_msg: param.raw({ aliases: ['msg'] }),
    success_msg: param.raw(),
    quiet: param.bool({ default: false }),
  },
  async run({ params: { that, fail_msg, success_msg, quiet }, controller }) {
    if (!quiet) controller.showResult();
    const assertion = await controller.firstFalse(that);
    if (assertion === undefined) return { msg: success_msg ?? 'All assertions passed' };
    return { failed: true, evaluated_to: false, assertion, msg: fail_msg ?? 'Assertion failed' };
  },
});

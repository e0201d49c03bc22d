import { Dict, defineAction, OMIT, param, toText } from '@tsible/core/module';

export const debug = defineAction({
  name: 'ansible.builtin.debug',
  shows: 'message',
  lenientOption: 'var',
  checkMode: true,
  controllerOnly: true,
  params: {
    msg: param.raw({ default: 'Hello world!' }),
    var: param.unrendered(),
    verbosity: param.int({ default: 0 }),
  },
  mutuallyExclusive: [['msg', 'var']],
  async run({ params, controller, warn }) {
    if (params.verbosity > controller.verbosity)
      return { skipped: true, skipped_reason: 'Verbosity threshold not met.' };
    controller.showResult();
    if (params.var === undefined || params.var === '') return { msg: params.msg };
    const name = await controller.render(params.var);
    if (name === OMIT) return { msg: params.msg };
    // If `var: "{{ a_list }}"` gives a list or dict, Ansible prints it with its own text as the key.
    const isData = name instanceof Dict || Array.isArray(name);
    const value = isData ? name : await controller.evaluate(params.var);
    if (value === OMIT)
      warn('The result of the `var` expression could not be omitted; a placeholder was used instead.');
    return { [toText(name)]: value === OMIT ? toText(value) : value, failed: false };
  },
});

import { defineAction, ModuleError, param } from '@tsible/core/module';
import { checkVariableNames } from './variable-names.js';

export const setFact = defineAction({
  name: 'ansible.builtin.set_fact',
  setsVariables: 'arguments',
  checkMode: true,
  controllerOnly: true,
  open: true,
  params: {
    cacheable: param.bool({ default: false }),
  },
  async run({ params: { cacheable }, others: facts, controller }) {
    if (facts.size === 0)
      throw new ModuleError(
        'option-missing',
        'No key/value pairs provided, at least one is required for this action to succeed.',
      );
    checkVariableNames(facts);
    controller.apply({ kind: 'set-facts', facts, cacheable });
    return { ansible_facts: facts };
  },
});

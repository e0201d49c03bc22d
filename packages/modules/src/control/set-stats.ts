import { defineAction, param } from '@tsible/core/module';
import { checkVariableNames } from './variable-names.js';

export const setStats = defineAction({
  name: 'ansible.builtin.set_stats',
  checkMode: true,
  controllerOnly: true,
  params: {
    data: param.dict({ required: true }),
    per_host: param.bool({ default: false }),
    aggregate: param.bool({ default: true }),
  },
  async run({ params: { data, per_host, aggregate }, controller }) {
    checkVariableNames(data);
    controller.apply({ kind: 'set-stats', data, perHost: per_host, aggregate });
    return { ansible_stats: { data, per_host, aggregate } };
  },
});

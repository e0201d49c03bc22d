// Sequences of file and account tasks, first planned and then run on the same host. The plan must foresee the run.
import { modules } from '../modules/kind.js';
import { cases, STEPS_IN_A_CASE } from './cases.js';
import { startHost } from './lab-host.js';

export const plan = {
  name: 'plan',
  sides: ['run', 'plan'],
  defaultCount: 40,
  batchSize: 40,
  known: [],
  simplify: modules.simplify,
  show: modules.show,

  async open({ tsible }) {
    return { arbitrary: cases, note: `Each case has ${STEPS_IN_A_CASE} steps.`, ...(await startHost(tsible)) };
  },

  summarise(comparisons) {
    const total = (key) => comparisons.reduce((sum, { run }) => sum + run.detail.counts[key], 0);
    const steps = `${total('changed')} steps changed something, ${total('ok')} did not and ${total('failed')} failed.`;
    return `${steps} They changed ${total('files')} paths and ${total('accounts')} accounts.`;
  },
};

import type { ModuleDocs } from './module-doc.js';

export const factDocs: ModuleDocs = {
  'ansible.builtin.gather_facts': {
    summary:
      'Runs the modules of the setting `facts_modules`, by default `setup`, and passes any other option to them.',
    options: { parallel: 'Has no effect: the modules run one after another.' },
    example: `
- name: Refresh the network facts
  ansible.builtin.gather_facts:
    gather_subset: [network]`,
  },
  'ansible.builtin.setup': {
    summary: 'Gathers facts about the host: its distribution, hardware, network and more.',
    options: {
      gather_subset:
        'The groups of facts, such as `network` or `hardware`. `!NAME` excludes one, and `!all` leaves only the minimal set.',
      gather_timeout: 'Seconds to wait for a slow probe, such as the size of a mount.',
      filter: 'Globs for the names of the facts to return. The prefix `ansible_` is optional.',
      fact_path: 'The directory of the `*.fact` files that become `ansible_local`.',
    },
    example: `
- name: Gather only the distribution's facts
  ansible.builtin.setup:
    gather_subset: ['!all']
    filter: [distribution*]`,
  },
};

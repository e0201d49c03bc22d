// The run of which the journals beside this file were written. They are never written again: every release must resume them.
export const RUN = {
  playbook: [
    {
      hosts: 'a',
      gather_facts: false,
      tasks: [
        { name: 'say', command: 'echo {{ item }}', loop: ['one'], register: 'said', notify: 'restart' },
        { set_fact: { values: "{{ [1.0, 2 ** 70, '2024-02-29' | to_datetime('%Y-%m-%d'), {1: none}] }}" } },
        { include_vars: '{{ folder }}/vars.yml' },
        { add_host: { name: 'added', origin: 'here' } },
        { block: [{ fail: { msg: 'caught' } }], rescue: [{ meta: 'noop' }] },
        { name: 'gate', assert: { that: 'is_open or item == 1' }, loop: [1, 2] },
        {
          name: 'show',
          debug: {
            msg: '{{ said.results[0].stdout }} {{ values }} {{ lazy }} {{ hostvars.added.origin }} {{ ansible_failed_result.msg }}',
          },
        },
      ],
      handlers: [{ name: 'restart', ping: null }],
    },
  ],
  inventory: { all: { hosts: { a: { ansible_connection: 'local' } } } },
  settings: { playbook_dir: '/', bridge: 'off' },
};

const withTasks = (...tasks) => ({ ...RUN, playbook: [{ hosts: 'a', gather_facts: false, tasks }] });
const GATE = { name: 'gate', assert: { that: 'is_open' } };

/** More runs, by the folder of their journal. Each failed while `is_open` was false. */
export const RUNS = {
  'secret-left-out': withTasks({ command: 'echo MARKER', register: 'hidden', no_log: true }, GATE, {
    debug: { var: 'hidden' },
  }),
  'secret-items': withTasks({
    name: 'items',
    command: 'test {{ is_open or item == 1 }} = True',
    loop: [1, 2],
    no_log: true,
    register: 'hidden',
  }),
  'equal-items': withTasks({
    name: 'items',
    command: 'test {{ is_open or at > 0 }} = True',
    loop: ['same', 'same'],
    loop_control: { index_var: 'at' },
  }),
  rethrown: withTasks({ block: [GATE], rescue: [{ fail: null }] }),
};

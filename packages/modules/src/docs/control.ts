import type { ModuleDocs } from './module-doc.js';

export const controlDocs: ModuleDocs = {
  'ansible.builtin.add_host': {
    summary: 'Adds a host to the inventory for the rest of the run. Any other option becomes a variable of that host.',
    options: {
      name: "The host's name, optionally with `:PORT`.",
      groups: 'The groups to add it to. Missing ones are created.',
    },
    example: `
- name: Add the new server for later plays
  ansible.builtin.add_host:
    name: web9
    groups: [new_servers]
    ansible_host: 192.0.2.19`,
  },
  'ansible.builtin.assert': {
    summary: 'Fails unless every condition is true.',
    options: {
      that: 'A condition or a list of them, written as for `when`.',
      fail_msg: 'The message if a condition is false.',
      success_msg: 'The message if all are true.',
      quiet: 'Do not print the result of a success.',
    },
    example: `
- name: Require enough memory
  ansible.builtin.assert:
    that: ansible_facts.memtotal_mb >= 512
    fail_msg: The shop needs 512 MB of memory.`,
  },
  'ansible.builtin.debug': {
    summary: 'Prints a message or the value of an expression.',
    options: {
      msg: 'The message.',
      var: 'A variable or expression to print, without `{{ }}`.',
      verbosity: 'Skip the task unless the run has at least this many `-v`.',
    },
    example: `
- name: Show the distribution
  ansible.builtin.debug:
    msg: "{{ inventory_hostname }} runs {{ ansible_facts.distribution }}"`,
  },
  'ansible.builtin.fail': {
    summary: 'Fails the task with a message.',
    options: { msg: 'The reason to show.' },
    example: `
- name: Stop if no release was chosen
  ansible.builtin.fail:
    msg: Pass -e release=VERSION.
  when: release is undefined`,
  },
  'ansible.builtin.group_by': {
    summary: 'Adds the current host to a group for the rest of the run.',
    options: { key: "The group's name. Spaces become hyphens.", parents: 'The groups that this group is a child of.' },
    example: `
- name: Group the hosts by operating system
  ansible.builtin.group_by:
    key: os_{{ ansible_facts.os_family | lower }}`,
  },
  'ansible.builtin.include_vars': {
    summary: 'Loads variables from YAML or JSON files on the controller.',
    options: {
      file: 'The file to load. A relative path is also looked for in `vars`.',
      dir: 'A directory to load, in order of file name, with its subdirectories last.',
      name: 'Put the variables in one dictionary of this name.',
      depth: 'How many levels of `dir` to read. 0 is all.',
      files_matching: 'A regular expression. Only the files in `dir` whose names match are loaded.',
      ignore_files:
        'Regular expressions for the ends of file names to skip in `dir`: a list, or text with spaces between them.',
      extensions: 'The file extensions that `dir` may hold.',
      ignore_unknown_extensions: 'Skip files with other extensions instead of failing.',
      hash_behaviour: '`merge` merges each dictionary into the existing variable of that name.',
    },
    example: `
- name: Load this distribution's package names
  ansible.builtin.include_vars: "{{ ansible_facts.os_family }}.yml"`,
  },
  'ansible.builtin.pause': {
    summary: "Waits for a time, or for the operator's answer, which it returns as `user_input`.",
    options: {
      seconds: 'Whole seconds to wait; at least one.',
      minutes: 'Whole minutes to wait.',
      prompt: 'The question to ask when no time is given. Without a terminal the task warns and continues.',
      echo: 'Show the answer as it is typed.',
    },
    example: `
- name: Let the load balancer notice the change
  ansible.builtin.pause:
    seconds: 1`,
  },
  'ansible.builtin.set_fact': {
    summary: 'Sets variables of the current host for the rest of the run. Any other option is a variable to set.',
    options: { cacheable: 'Also store the variables as facts, so that a fact cache keeps them for later runs.' },
    example: `
- name: Choose the number of workers
  ansible.builtin.set_fact:
    shop_workers: "{{ ansible_facts.processor_vcpus * 2 }}"`,
  },
  'ansible.builtin.set_stats': {
    summary: 'Records custom statistics, which the setting `show_custom_stats` prints after the recap.',
    options: {
      data: 'The statistics, by name.',
      per_host: 'Keep them for each host instead of for the whole run.',
      aggregate: 'Add each value to the earlier one instead of replacing it.',
    },
    example: `
- name: Count the deployed hosts
  ansible.builtin.set_stats:
    data:
      deployed: 1`,
  },
  'ansible.builtin.validate_argument_spec': {
    summary:
      "Checks variables against a specification of their types and choices, like a role's `meta/argument_specs.yml`.",
    options: {
      argument_spec: 'The rules for each variable, such as `type`, `required` and `choices`.',
      provided_arguments: 'Values to check instead of the variables of the same names.',
      validate_args_context: 'A dictionary that is copied to the result, to say what was checked.',
    },
    example: `
- name: Check the shop's settings
  ansible.builtin.validate_argument_spec:
    argument_spec:
      shop_port: {type: int, required: true}
  vars:
    shop_port: 8080`,
  },
};

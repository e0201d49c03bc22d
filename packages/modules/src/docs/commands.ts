import type { ModuleDocs } from './module-doc.js';
import { decrypt } from './shared-options.js';

const runOptions = {
  chdir: 'The directory to run in.',
  creates: 'A path or glob. The command does not run if it exists.',
  removes: 'A path or glob. The command runs only if it exists.',
  stdin: "Text for the command's standard input.",
  stdin_add_newline: 'End `stdin` with a newline.',
  strip_empty_ends: 'Remove the line breaks at the end of `stdout` and `stderr`.',
};

export const commandDocs: ModuleDocs = {
  'ansible.builtin.async_status': {
    summary: 'Reads the state or the result of a task that was started with `async`.',
    options: {
      jid: "The job's id: `ansible_job_id` in the result of the task that started it.",
      mode: "`cleanup` deletes the job's files instead of reading them.",
    },
    example: `
- name: Start flushing the disks in the background
  ansible.builtin.command: sync /etc/hostname
  async: 300
  poll: 0
  register: flush

- name: Wait for it to finish
  ansible.builtin.async_status:
    jid: "{{ flush.ansible_job_id }}"
  register: job
  until: job.finished
  retries: 300
  delay: 1`,
  },
  'ansible.builtin.command': {
    summary: 'Runs a program on the host, without a shell. In check mode it only tests `creates` and `removes`.',
    options: {
      ...runOptions,
      cmd: 'The command line. It is split into words by shell quoting rules; pipes and redirections have no effect.',
      argv: 'The program and its arguments as a list, which needs no quoting.',
      executable: 'Has no effect, and gives a warning. Use `shell`.',
      expand_argument_vars: 'Expand `~` and environment variables such as `$HOME` in the arguments.',
    },
    example: `
- name: Generate the session secret once
  ansible.builtin.command:
    argv: [openssl, rand, -hex, -out, /etc/shop/secret, '32']
    creates: /etc/shop/secret`,
  },
  'ansible.builtin.ping': {
    summary: 'Checks that tsible can log in to the host and run a shell. It sends no ICMP packet.',
    options: { data: 'The text to return as `ping`. `crash` makes the task fail.' },
    example: `
- name: Check the connection
  ansible.builtin.ping:`,
  },
  'ansible.builtin.raw': {
    summary: "Passes a command line unchanged to the host's login shell.",
    options: {
      free_form: "The command line, written directly after the module's name.",
      executable: 'The shell to use instead.',
    },
    example: `
- name: Read the kernel's version
  ansible.builtin.raw: uname -r
  changed_when: false`,
  },
  'ansible.builtin.script': {
    summary:
      'Sends a script from the controller to the host, and runs it. In check mode it only tests `creates` and `removes`.',
    options: {
      cmd: "The script's path on the controller, which is also looked for in `files`, and then its arguments.",
      chdir: 'The directory to run in, as an absolute path.',
      creates: 'A path on the host. The task is skipped if it exists.',
      removes: 'A path on the host. The task is skipped unless it exists.',
      executable: "The interpreter, instead of the one in the script's `#!` line.",
      decrypt,
    },
    example: `
- name: Create the database once
  ansible.builtin.script:
    cmd: init-db.sh /var/lib/shop.db
    creates: /var/lib/shop.db`,
  },
  'ansible.builtin.shell': {
    summary: 'Runs a shell script or pipeline on the host. In check mode it only tests `creates` and `removes`.',
    options: {
      ...runOptions,
      cmd: 'The script. Pass variables through the `quote` filter.',
      argv: 'A list of words, which are quoted and joined into the script.',
      executable: 'The shell, instead of `/bin/sh` or `ansible_shell_executable`.',
      expand_argument_vars: 'Has no effect: the shell expands variables.',
    },
    example: `
- name: Count the accounts that use bash
  ansible.builtin.shell:
    cmd: set -o pipefail; getent passwd | grep -c /bash$
    executable: /bin/bash
  register: accounts
  changed_when: false`,
  },
};

import type { ModuleDocs } from './module-doc.js';
import { attributeOptions, backup, writeOptions } from './shared-options.js';

const editOptions = {
  ...writeOptions,
  path: 'The file to edit. A symbolic link is followed.',
  encoding: "The file's text encoding.",
};

const insertOptions = {
  insertafter: 'A regular expression, or `EOF`. New text goes after the last line that matches, or else at the end.',
  insertbefore: 'A regular expression, or `BOF`. New text goes before the last line that matches, or else at the end.',
  create: 'Create the file if it is missing, instead of failing.',
};

export const textFileDocs: ModuleDocs = {
  'ansible.builtin.blockinfile': {
    summary: 'Keeps a block of lines between two marker lines in a text file.',
    options: {
      ...editOptions,
      ...insertOptions,
      state: 'Whether the block should be in the file.',
      block: 'The lines between the markers. Empty text removes the block and its markers.',
      marker:
        'The marker line, in which `{mark}` stands for `marker_begin` or `marker_end`. Each block in a file needs its own.',
      marker_begin: 'What `{mark}` becomes in the first marker.',
      marker_end: 'What `{mark}` becomes in the last marker.',
      append_newline: 'Keep a blank line after the block, unless it ends the file.',
      prepend_newline: 'Keep a blank line before the block, unless it starts the file.',
    },
    example: `
- name: Name the database servers
  ansible.builtin.blockinfile:
    path: /etc/hosts
    marker: '# {mark} databases'
    block: |
      192.0.2.21 db1
      192.0.2.22 db2`,
  },
  'community.general.ini_file': {
    summary: 'Sets or removes an option or a section in an INI file, and keeps the rest of the file.',
    options: {
      ...attributeOptions,
      backup,
      path: 'The file to edit.',
      section: 'The section, which is added if missing. Without it, the option goes before the first section.',
      section_has_values:
        'Chooses among sections of one name. Each item has an `option`, and the `value` or `values` that it may have.',
      option: "The option's name. Without it, `state: absent` removes the whole section.",
      value: "The option's value.",
      values: 'Several values, each on a line of its own.',
      state: 'Whether the option or section should be in the file.',
      exclusive: "Also replace or remove the option's lines that have other values.",
      allow_no_value: 'Allow an option with no `=` and no value.',
      no_extra_spaces: 'Write `name=value` instead of `name = value`.',
      ignore_spaces: 'Leave a line alone if only the spaces around `=` differ.',
      modify_inactive_option: 'Reuse a line in which the option is commented out.',
      create: insertOptions.create,
      follow: 'If the file is a symbolic link, edit its target instead of replacing the link.',
    },
    example: `
- name: Limit the journal's size
  community.general.ini_file:
    path: /etc/systemd/journald.conf
    section: Journal
    option: SystemMaxUse
    value: 500M
    no_extra_spaces: true`,
  },
  'ansible.builtin.lineinfile': {
    summary: 'Adds, replaces or removes one line in a text file.',
    options: {
      ...editOptions,
      ...insertOptions,
      state: '`present` replaces the last matching line, or adds `line`. `absent` removes every matching line.',
      regexp: 'A regular expression for the line to replace or remove. It should match the new line too.',
      search_string: 'Plain text to look for in a line, instead of `regexp`.',
      line: 'The line, without its line break.',
      backrefs: 'Expand `\\1` and the like in `line` from `regexp`. If nothing matches, the file is left alone.',
      firstmatch: 'Use the first matching line instead of the last.',
    },
    example: `
- name: Set the shop's port
  ansible.builtin.lineinfile:
    path: /etc/shop/shop.conf
    regexp: '^#? *port ='
    line: port = 8080`,
  },
  'ansible.builtin.replace': {
    summary: 'Replaces every match of a regular expression in a text file.',
    options: {
      ...editOptions,
      regexp: 'A Python regular expression. `^` and `$` match at each line.',
      replace: 'The replacement, in which `\\1` and `\\g<name>` stand for groups. By default the matches are deleted.',
      after: 'A regular expression. Only the text after its first match is edited.',
      before: 'A regular expression. Only the text before its match is edited.',
    },
    example: `
- name: Point the shop at the new database server
  ansible.builtin.replace:
    path: /etc/shop/shop.conf
    regexp: 'db1[.]example[.]org'
    replace: db2.example.org`,
  },
};

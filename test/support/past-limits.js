import { play } from './files.js';

const debug = (template) => ({ 'play.yml': play(`- debug:\n    msg: "${template}"`) });
const variables = (text) => ({ 'play.yml': play('- debug: {var: a}'), 'group_vars/all.yml': text });
const lines = (count, line) => Array.from({ length: count }, (_, n) => line(n)).join('\n');

/** Inputs that are past a limit: the limit, what they are, the project's files, a command that prepares more, and flags. */
export const PAST_LIMITS = [
  ['file size', 'a huge file', variables(''), 'truncate -s 1G group_vars/all.yml'],
  ['file size', 'a file without end', debug('x'), ':', '--limit @/dev/zero'],
  ['file size', 'an inventory script without end', { ...debug('x'), hosts: '#!/bin/sh\nexec cat /dev/zero' }],
  ['YAML size', 'a long list', variables(`a:\n${'- 1\n'.repeat(5_000_000)}`)],
  ['nesting', 'brackets', variables(`a: ${'['.repeat(1_000_000)}`)],
  ['nesting', 'dashes', variables(`a:\n${'- '.repeat(1_000_000)}x`)],
  ['nesting', 'a JSON file', variables(`${'{"a":'.repeat(100_000)}1${'}'.repeat(100_000)}`)],
  ['nesting', 'from_json', debug("{{ ('[' * 100000) | from_json }}")],
  ['template recursion', 'parentheses', debug(`{{ ${'('.repeat(100_000)}1${')'.repeat(100_000)} }}`)],
  [
    'alias expansion',
    'aliases of aliases',
    variables(`a0: &a0 x\n${lines(30, (n) => `a${n + 1}: &a${n + 1} [${`*a${n}, `.repeat(9)}]`)}\na: *a30`),
  ],
  ['inventory size', 'one range', { ...debug('x'), hosts: 'h[1:999999999]' }],
  ['inventory size', 'two ranges', { ...debug('x'), hosts: 'h[1:9999]-[1:9999]' }],
  ['inventory size', 'many lines', { ...debug('x'), hosts: lines(100, (n) => `h${n}-[1:99999]`) }],
  [
    'include depth',
    'tasks',
    { 'play.yml': play('- include_tasks: self.yml'), 'self.yml': '- include_tasks: self.yml' },
  ],
  [
    'include depth',
    'a role',
    { 'play.yml': play('- include_role: {name: r}'), 'roles/r/tasks/main.yml': '- include_role: {name: r}' },
  ],
  ['list length', 'range', debug('{{ range(10 ** 12) | list }}')],
  ['list length', 'a loop over range', debug('{% for n in range(10 ** 12) %}x{% endfor %}')],
  ['list length', 'with_sequence', { 'play.yml': play('- debug:\n  with_sequence: end=999999999999') }],
  ['text length', 'repetition', debug("{{ 'x' * 10 ** 12 }}")],
  ['text length', 'padding', debug("{{ '%999999999s' % 1 }}")],
  [
    'text length',
    'variables that double',
    variables(`a0: xxxxxxxx\n${lines(40, (n) => `a${n + 1}: "{{ a${n} }}{{ a${n} }}"`)}\na: "{{ a40 }}"`),
  ],
  ['integer size', 'a power', debug('{{ 9 ** (9 ** 9) }}')],
  ['template recursion', 'a macro', debug('{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}')],
  ['template recursion', 'an include', { ...debug("{{ lookup('template', 't') }}"), t: "{% include 't' %}" }],
  ['template recursion', 'a lookup', { ...debug("{{ lookup('template', 't') }}"), t: "{{ lookup('template', 't') }}" }],
  [
    'template calls',
    'a macro that branches',
    debug('{% macro m(n) %}{% if n %}{{ m(n - 1) }}{{ m(n - 1) }}{% endif %}{% endmacro %}{{ m(60) }}'),
  ],
  [
    'template loops',
    'nested ranges',
    debug('{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}'),
  ],
  ['command output', 'a command without end', { 'play.yml': play('- command: "yes"') }],
  ['command output', 'a lookup without end', debug("{{ lookup('pipe', 'yes') }}")],
  ['reply size', 'slurp of a huge file', { 'play.yml': play('- slurp: {src: big}') }, 'truncate -s 1G big'],
];

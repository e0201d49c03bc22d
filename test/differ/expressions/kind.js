import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { weighted } from '../arbitraries.js';
import { createProject, removeProject, runPlaybook } from '../run-playbook.js';
import { expressionsOver, simplerExpressions, sourceOf } from './generate.js';
import { KNOWN } from './known.js';
import { FILTERS, METHODS, OF_COLLECTIONS, OPERATORS, TESTS } from './signatures.js';
import { VARIABLES } from './values.js';

/** Where the expression stands. JSON shows the type of a value, and `string` also its tuples and the order of its keys. */
const PLACES = {
  alone: (source) => ({ result: `{{ ${source} }}` }),
  text: (source) => ({ result: `<{{ ${source} }}>` }),
  list: (source) => ({ result: `{{ [${source}] | string }}` }),
  variable: (source) => ({ result: '{{ [cases[item].value] | string }}', value: `{{ ${source} }}` }),
};
const place = weighted([5, 'alone'], [1, 'text'], [1, 'list'], [1, 'variable']);

export const expressions = {
  name: 'expressions',
  defaultCount: 1000,
  batchSize: 600,
  known: KNOWN,

  open({ ansible }) {
    const imports =
      'import ansible_collections.ansible.utils, ansible_collections.community.general, jmespath, netaddr, passlib';
    const hasCollections = spawnSync(join(ansible.bin, 'python'), ['-c', imports]).status === 0;
    const signatures = [...FILTERS, ...TESTS, ...METHODS, ...OPERATORS, ...(hasCollections ? OF_COLLECTIONS : [])];
    const expression = fc.oneof(...expressionsOver(signatures, 3).map(({ arbitrary }) => arbitrary));
    const note = hasCollections
      ? undefined
      : 'password_hash and the plugins of collections were left out: this Ansible lacks what they need.';
    // Both tools work in one folder, since some results hold its path.
    const folder = createProject({});
    const arbitrary = fc.noBias(fc.record({ place, expression }));
    return { arbitrary, note, run: (inputs, tool) => run(inputs, tool, folder), close: () => removeProject(folder) };
  },

  simplify: (input) => [
    { ...input, place: 'alone' },
    ...simplerExpressions(input.expression).map((expression) => ({ ...input, expression })),
  ],

  show: (input) => JSON.stringify(caseOf(input)),
};

function caseOf({ place, expression }) {
  return PLACES[place](sourceOf(expression));
}

/** A loop's item costs Ansible a tenth of what a task does, and fails alone. */
const HEAD = `- hosts: a
  gather_facts: false
  tasks:
  - debug: {msg: '{{ cases[item].result }}'}
    loop: '{{ range(cases | length) | list }}'
    ignore_errors: true
  vars:${VARIABLES.replaceAll('\n', '\n    ')}cases:
`;

/** One case to a line, so that a warning's line number says which it is about. */
async function run(inputs, tool, folder) {
  const cases = inputs.map((input) => `    - ${JSON.stringify(caseOf(input))}\n`);
  const playbook = `${tool.name}.yml`;
  writeFileSync(join(folder, playbook), HEAD + cases.join(''));
  const { stdout, stderr, status } = await runPlaybook(tool, folder, ['-i', 'hosts', playbook]);
  const sections = stdout.match(/^ok: \[a\] => \(item=\d+\) => \{$.*?^\}$|^failed: \[a\] \(item=[^\n]*/gms) ?? [];
  if (status === 0 && sections.length === inputs.length) {
    const firstLine = HEAD.split('\n').length;
    const warnings = stderr.split(/^(?=\[)/m);
    return sections.map((section, index) =>
      outcomeOf(
        section,
        warnings.filter((warning) => warning.includes(`${playbook}:${firstLine + index}:`)),
      ),
    );
  }
  // One expression has ended the whole run. Halving the batch finds it.
  if (inputs.length === 1) return [{ failed: true, endedTheRun: status, detail: stderr }];
  const half = inputs.length >> 1;
  return [...(await run(inputs.slice(0, half), tool, folder)), ...(await run(inputs.slice(half), tool, folder))];
}

function outcomeOf(section, warnings) {
  const printed = /^ok: [^\n]*\n {4}"msg": (.*)\n\}$/s.exec(section)?.[1];
  const notes = warnings.map((warning) => warning.split('\n')[0]);
  if (printed !== undefined)
    return { failed: false, value: printed.replace(/\n */g, ''), detail: notes.join(' ') || undefined };
  const message = /^failed: .*"msg": (".*")\}$/m.exec(section)?.[1] ?? section;
  // A fault of JavaScript's own is a bug even where Ansible fails too.
  const isCrash = /The template failed: |A bug in tsible/.test(message);
  return { failed: true, ...(isCrash && { isCrash }), detail: message };
}

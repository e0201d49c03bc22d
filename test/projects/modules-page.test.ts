// docs/modules.md is written from the modules' own definitions. `npm run docs` rewrites it.
import { expect, test } from 'vitest';
import { moduleNotes, optionCells } from '../../packages/cli/src/commands/module-text.js';
import { listModules } from '../../packages/library/src/index.js';
import { project } from '../support/project.js';

const code = (word) => `\`${word.replaceAll('|', '\\|')}\``;

function section(module) {
  const rows = [
    ['Option', 'Type', 'Notes'],
    ['---', '---', '---'],
    ...module.options.map((option) => optionCells(option, code)),
  ];
  const table = module.options.length === 0 ? '' : `${rows.map((cells) => `| ${cells.join(' | ')} |`).join('\n')}\n\n`;
  return `## ${module.name.replace('ansible.builtin.', '')}\n\n${table}${moduleNotes(module, code).join('\n')}\n`;
}

const page = () => `# Modules

The native modules. Each answers to its short and its full name, and its options mean what they do in Ansible. Any other module runs through
[the bridge](bridge.md). \`include_tasks\`, \`import_tasks\`, \`include_role\`, \`import_role\`, \`import_playbook\` and \`meta\` are part of the engine.

\`tsible-doc MODULE\` prints one of these entries, \`tsible-doc -l\` the names, and \`--json\` either as JSON. This page is generated from the code by \`npm run docs\`.

${listModules().map(section).join('\n')}`;

test('the page of modules says what the code has', async () => {
  await expect(page()).toMatchFileSnapshot('../../docs/modules.md');
});

test('tsible-doc shows the options of a module, under any of its names', () => {
  const { run } = project({});

  const { stdout, status } = run('tsible-doc ansible.builtin.systemd');

  expect(stdout).toMatch(/^ansible\.builtin\.systemd_service\n/);
  expect(stdout).toMatch(/^ {2}scope +str +one of .*user.*; default system$/m);
  expect(status).toBe(0);
});

test('tsible-doc lists the modules of a collection, also as JSON', () => {
  const { run } = project({});

  expect(run('tsible-doc -l kubernetes.core').stdout).toBe(
    ['', '_drain', '_info', '_json_patch', '_scale'].map((suffix) => `kubernetes.core.k8s${suffix}\n`).join(''),
  );
  expect(JSON.parse(run('tsible-doc -lj').stdout)).toEqual(listModules());
});

test('tsible-doc suggests a name for a misspelt one', () => {
  expect(project({}).run('tsible-doc lineinfle')).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringContaining('lineinfile'),
  });
});

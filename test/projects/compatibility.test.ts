// docs/compatibility.md is written from the code's own tables. `npm run docs` rewrites it.
import { expect, test } from 'vitest';
import {
  CONNECTION_VARIABLES,
  INVENTORY_PRECEDENCE,
  KEYWORDS,
  MAGIC_VARIABLES,
  META_ACTIONS,
  PRECEDENCE,
  SETTINGS,
  SETTINGS_WITHOUT_EFFECT,
} from '../../packages/core/src/index.js';
import { builtinPlugins } from '../../packages/core/src/template/index.js';

const code = (names) => [...names].map((name) => `\`${name}\``).join(', ');
const short = (name) => name.replace('ansible.builtin.', '');
const table = (heads, rows) =>
  [heads, heads.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
const plugins = ({ all }) => code(all.flatMap(({ name, aliases = [] }) => [name, ...aliases].map(short)).sort());
const numbered = (slots) => slots.map(({ name }, index) => `${index + 1}. ${name}`).join('\n');

const page = () => `# Compatibility

What tsible has of ansible-core 2.20, besides its [modules](modules.md). Other plugins run through [the bridge](bridge.md), and anything else is an error
that names it. [Differences](differences.md) lists where it
behaves otherwise on purpose. This page is generated from the code by \`npm run docs\`.

## Keywords

${table(
  ['Keyword', 'Stands on', 'Inherited'],
  Object.entries(KEYWORDS).map(([name, { levels, inherited }]) => [
    code([name]),
    levels.join(', '),
    { nearest: 'the nearest wins', all: 'all apply' }[inherited] ?? '',
  ]),
)}

Each lookup is also a loop, as \`with_NAME\`. The strategies are \`linear\`, \`free\` and \`host_pinned\`. \`debugger\` takes only \`never\`.

The \`meta\` actions are ${code(META_ACTIONS)}.

## Filters

${plugins(builtinPlugins().filters)}

## Tests

${plugins(builtinPlugins().tests)}

## Lookups

${plugins(builtinPlugins().lookups)}

[\`kubernetes.core.k8s\`](kubernetes.md#the-k8s-lookup) is native too.

## Variables

From the weakest to the strongest:

${numbered(PRECEDENCE)}

Within the inventory:

${numbered(INVENTORY_PRECEDENCE)}

The magic variables are ${code([...MAGIC_VARIABLES.keys(), 'vars', 'omit'])}.

The connection variables are ${code(CONNECTION_VARIABLES)}.

## Settings

The file is the first of \`$ANSIBLE_CONFIG\`, \`./ansible.cfg\`, \`~/.ansible.cfg\` and \`/etc/ansible/ansible.cfg\`. The environment wins over it,
and the command line over both.

${table(
  ['In `ansible.cfg`', 'In the environment', 'Default'],
  Object.values(SETTINGS).map(({ ini, env, fallback }) => [code(ini), code(env), fallback ? code([fallback]) : '']),
)}

These tune parts of Ansible that tsible does not have, and are accepted without effect: ${code(SETTINGS_WITHOUT_EFFECT)}.
Any other key under \`defaults\`, \`ssh_connection\`, \`privilege_escalation\` or \`inventory\` gets a warning.

## What stops a run

tsible cannot honour these, and the result could differ without them. So they stop a run before its first task, and \`--preflight\` lists them as errors.

| What | Where |
| --- | --- |
| A vars plugin other than \`host_group_vars\` | In \`vars_plugins\` beside a playbook, in a role or on the configured path; or named in \`vars_plugins_enabled\`. One with \`REQUIRES_ENABLED\` counts only when it is named |
| A callback that Ansible would run, other than a stdout callback | On the path of the setting \`callback_plugins\`. One beside a playbook or in a role gets a warning |
| A connection or become plugin with the name of a built-in one, such as \`ssh\` or \`sudo\` | Beside a playbook, in a role or on the configured path |
| A fact cache other than \`memory\` and \`jsonfile\`; \`enable_task_debugger\`; \`plugin_filters_cfg\`; an \`executable\` with arguments | In the settings |

A role whose name only the run can tell, or that a dynamic include takes from a collection or by its path, stops the run when it is included.
`;

test('the compatibility page says what the code has', async () => {
  await expect(page()).toMatchFileSnapshot('../../docs/compatibility.md');
});

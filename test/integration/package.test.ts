import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { snippetsOf } from '../support/snippets.js';

const root = fileURLToPath(new URL('../..', import.meta.url));
const folder = mkdtempSync(join(tmpdir(), 'package-'));
const source = join(folder, 'source');

const PLAYBOOK = `- hosts: localhost
  gather_facts: false
  tasks:
    # It also checks that the host runs systemd, which this machine need not.
    - import_role: {name: node, tasks_from: check-variables}
      ignore_errors: true
`;

const PROGRAM = `import { defineFilter, defineModule, type RunEvent, runPlaybook, TsibleError } from 'tsible';

const double = defineModule({
  name: 'double',
  params: { n: { type: 'int', required: true }, unit: { choices: ['kB', 'MB'] } },
  run({ params }) {
    const unit: 'kB' | 'MB' | undefined = params.unit;
    // @ts-expect-error The parameter is a number.
    params.n.length;
    return { msg: \`\${params.n * 2} \${unit}\` };
  },
});
const half = defineFilter({ name: 'half', input: { type: 'int' }, apply: (n) => n / 2 });
const tasks = [{ double: { n: '{{ 42 | half }}', unit: 'kB' } }];

const run = runPlaybook({ playbook: [{ hosts: 'localhost', gather_facts: false, tasks }], modules: [double], filters: [half] });
const results: RunEvent<'task-result'>[] = [];
for await (const event of run) if (event.type === 'task-result') results.push(event);
// @ts-expect-error There is no such option.
const error: unknown = await runPlaybook({ playbok: 'x' }).result.catch((thrown: unknown) => thrown);
console.log(results[0]?.result.msg, (await run.result).ok, error instanceof TsibleError && error.code);
`;

/** Without npm's own variables and this checkout's programs, as a user's shell would be. */
function sh(command, cwd) {
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^npm_(?:package|lifecycle|config_(?:local_)?prefix)/.test(name)),
  );
  env.PATH = env.PATH.split(':')
    .filter((entry) => !entry.includes('node_modules'))
    .join(':');
  return promisify(execFile)('sh', ['-c', command], { cwd, env }).catch((error) => {
    throw new Error(`${command}\n${error.stdout}${error.stderr}`);
  });
}

let installed: { stdout: string };

// Packing rebuilds dist, which other tests are using, so it happens in a copy.
beforeAll(async () => {
  const { stdout } = await sh('git ls-files -z --cached --others --exclude-standard', root);
  for (const file of stdout.split('\0').filter((name) => name !== '' && existsSync(join(root, name))))
    cpSync(join(root, file), join(source, file));
  await sh(
    'git init -q && git add -A && git -c user.name=test -c user.email=test@example.invalid commit -qm copy',
    source,
  );
  const repository = join(folder, 'home/my-ansible-repository');
  mkdirSync(repository, { recursive: true });
  writeFileSync(join(repository, 'inventory.ini'), 'a ansible_connection=local\n');
  writeFileSync(join(repository, 'site.yml'), '- {hosts: all, tasks: [{copy: {content: new, dest: out}}]}\n');
  // npm keeps its settings and cache, while the home directory and the global prefix are the test's.
  const setting = `export npm_config_userconfig=$(npm config get userconfig) npm_config_globalconfig=$(npm config get globalconfig) npm_config_cache=$(npm config get cache)
    export npm_config_audit=false npm_config_prefix='${folder}/global' HOME='${folder}/home' PATH='${folder}/global/bin':$PATH`;
  installed = await sh(
    `set -e; ${setting}\n${snippetsOf('README.md', 'sh')[1]}mv '${source}'/*.tgz '${folder}'`,
    source,
  );
});

afterAll(() => rmSync(folder, { recursive: true, force: true }));

test("the README's commands install tsible and plan a playbook", () => {
  expect(installed.stdout).toMatch(/\+new\n.*Plan: 1 to add,/s);
});

test.each([
  [
    'the tarball',
    () =>
      join(
        folder,
        readdirSync(folder).find((name) => name.endsWith('.tgz')),
      ),
  ],
  ['a git URL', () => `git+file://${source}`],
])(
  'installed from %s, the command finds a shipped role, and a TypeScript program checks and runs',
  async (name, spec) => {
    const user = join(folder, name);
    mkdirSync(user);
    const files = { 'package.json': '{"type": "module"}', 'play.yml': PLAYBOOK, 'main.ts': PROGRAM };
    for (const [file, content] of Object.entries(files)) writeFileSync(join(user, file), content);

    await sh(`npm install --no-audit --no-fund '${spec()}'`, user);

    const { stdout } = await sh('node_modules/.bin/tsible-playbook play.yml -vv', user);
    expect(stdout).toContain(`task path: ${user}/node_modules/tsible/roles/node/tasks/`);
    expect(stdout).toContain('TASK [node : Check each variable]');
    expect(
      readdirSync(join(user, 'node_modules/.bin'))
        .filter((command) => command.startsWith('tsible'))
        .map((command) => `${command}.js`)
        .sort(),
    ).toEqual(
      readdirSync(join(root, 'packages/cli/bin'))
        .filter((name) => name.endsWith('.js'))
        .sort(),
    );
    await sh(`'${root}node_modules/.bin/tsc' --strict --module nodenext --target es2022 main.ts`, user);
    expect(await sh('node main.js', user)).toEqual({ stdout: '42 kB true option-unknown\n', stderr: '' });
  },
);

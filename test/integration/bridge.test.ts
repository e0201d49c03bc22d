// The bridge with real ansible-core. What Ansible itself can show is in test/conformance/bridge.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { runPlaybook } from 'tsible';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { ANSIBLE_BIN } from '../support/ansible.js';
import { play, project } from '../support/project.js';
import { startNamespaces } from '../support/real-hosts.js';

const pythonModule = (body) =>
  `import os\nfrom ansible.module_utils.basic import AnsibleModule\nm = AnsibleModule(dict(word={}))\n${body}\n`;
const actionPlugin = (body) =>
  `import os, time\nfrom ansible.plugins.action import ActionBase\nclass ActionModule(ActionBase):\n    def run(self, tmp=None, task_vars=None):\n        ${body}\n`;
const WHO = pythonModule(
  `m.exit_json(who=os.popen('id -un').read().strip(), host=os.uname()[1], word=m.params['word'])`,
);
const STUCK = actionPlugin(`open('pid', 'w').write(str(os.getpid())); time.sleep(600)`);
const isRunning = (pid) => existsSync(`/proc/${pid}`);

function bridged(files) {
  const made = project({ 'tmp/.keep': '', ...files });
  Object.assign(made.env, { TSIBLE_BRIDGE: ANSIBLE_BIN, TMPDIR: join(made.folder, 'tmp') });
  return made;
}

async function resultsOf({ folder: cwd, env }) {
  return (await runPlaybook({ cwd, env, playbook: 'play.yml' }).result).hosts.a.tasks;
}

describe('on a host with sshd', () => {
  let lab: Awaited<ReturnType<typeof startNamespaces>>;
  beforeAll(async () => {
    lab = await startNamespaces(1);
  });
  afterAll(() => lab?.stop());

  test('a module runs over the connection, as the become user, with the Python that is found there', () => {
    const { run } = bridged({
      'library/who.py': WHO,
      'library/shell_who': `#!/bin/sh\necho "{\\"who\\": \\"$(id -un)\\"}"\n`,
      'files/data': 'é\0data',
      'play.yml': play(
        `- {who: , register: plain}
- {who: , register: root, become: true}
- {who: , register: nobody, become: true, become_user: nobody}
- {shell_who: , register: script, become: true}
- {copy: src=data dest=/tmp/data mode=600, become: true, become_user: nobody}
- {stat: path=/tmp/data, register: copied, become: true}
- debug: msg="{{ [plain, root, nobody, script] | map(attribute='who') | join(' ') }} on {{ root.host }}"
- debug: msg="{{ copied.stat.pw_name }} {{ copied.stat.size }}"`,
        'h1',
      ),
    });

    const login = '-e ansible_user=guarded -e ansible_password=secret -e ansible_become_password=secret';
    const { stdout, output } = run(`TSIBLE_BRIDGE_MODULES=copy tsible-playbook -i ${lab.inventory} ${login} play.yml`);

    expect(stdout, output).toContain('"guarded root nobody root on h1"');
    expect(stdout).toContain('"nobody 7"');
  });

  test("when Ansible's module fails too, the reason for handing it the task is told", () => {
    const { run } = bridged({ 'play.yml': play('- package_facts: {manager: portage}', 'h1') });

    const { stdout, stderr } = run(`tsible-playbook -i ${lab.inventory} play.yml`);

    expect(stderr).toContain("'portage' of package_facts is not implemented. The task was handed to Ansible's module");
    expect(stdout).toMatch(/Could not detect a supported package manager.*failed=1/s);
  });

  test('a host without Python says so, and still runs native modules', async () => {
    const bare = await startNamespaces(1, ['--no-python']);
    const { run } = bridged({ 'library/who.py': WHO, 'play.yml': play('- ping:\n- who:', 'h1') });

    const { stdout, status } = run(`tsible-playbook -i ${bare.inventory} play.yml`);
    await bare.stop();

    expect(stdout).toContain('who runs through Ansible and needs Python on the host');
    expect(stdout).toMatch(/ok=1 .*failed=1/);
    expect(status).toBe(2);
  });

  test('a host that cannot be reached is unreachable, not failed', () => {
    const { run } = bridged({ 'library/who.py': WHO, 'play.yml': play('- who:', 'h1') });

    const { stdout, status } = run(`tsible-playbook -i ${lab.inventory} -e ansible_port=1 play.yml`);

    expect(stdout).toContain('UNREACHABLE!');
    expect(status).toBe(4);
  });
});

test('results say which tasks were bridged, one with an option that the native module lacks among them', async () => {
  const made = bridged({
    'library/who.py': WHO,
    'play.yml': play(
      '- ping:\n- who:\n- {user: name=root profile=x, check_mode: true}\n- {ping: dta=hello, ignore_errors: true}',
    ),
  });

  const results = await resultsOf(made);

  expect(results.map(({ isBridged, status }) => `${status} ${isBridged}`)).toEqual([
    'ok false',
    'ok true',
    'ok true',
    'failed false',
  ]);
});

test('runs in one process share no plugins, and leave no worker behind', async () => {
  const runs = ['one', 'two'].map((word) =>
    bridged({
      'action_plugins/say.py': actionPlugin(`return dict(word='${word}', pid=os.getpid())`),
      'play.yml': play('- say:'),
    }),
  );

  const results = (await Promise.all(runs.map((made) => resultsOf(made)))).map(([{ result }]) => result);

  expect(results.map((result) => result.word)).toEqual(['one', 'two']);
  expect(results.map((result) => isRunning(result.pid))).toEqual([false, false]);
});

test('timeout and a crash end the worker, and the next task gets another', () => {
  const { run, read, folder } = bridged({
    'action_plugins/stuck.py': STUCK,
    'action_plugins/crash.py': actionPlugin('os._exit(9)'),
    'action_plugins/fine.py': actionPlugin('return {}'),
    'play.yml': play(
      '- fine:\n- {stuck: , timeout: 3, ignore_errors: true}\n- {crash: , ignore_errors: true}\n- fine:',
    ),
  });

  const { stdout, status } = run();

  expect(stdout).toContain('Timed out after 3 second(s).');
  expect(stdout).toContain('ended: code 9');
  expect([status, isRunning(read('pid')), readdirSync(join(folder, 'tmp'))]).toEqual([0, false, ['.keep']]);
});

test('killing a run ends a filter that never returns', async () => {
  const { folder, env, read } = bridged({
    'filter_plugins/stuck.py': `import os, time
def stuck(_):
    with open('pid', 'w') as file: file.write(str(os.getpid()))
    time.sleep(600)
class FilterModule:
    def filters(self): return {'stuck': stuck, 'quick': str}`,
    'play.yml': play('- debug: msg="{{ 1 | quick | stuck }}"'),
  });
  const run = runPlaybook({ cwd: folder, env, playbook: 'play.yml' });
  await expect.poll(() => read('pid'), { timeout: 60_000 }).not.toBe('');

  run.kill();

  expect((await run.result).exitCode).toBe(99);
  expect(isRunning(read('pid'))).toBe(false);
});

test('no_log hides all that a plugin says, and no secret is in the arguments or environment of the worker', () => {
  const { run, read } = bridged({
    'action_plugins/loud.py': actionPlugin(
      `word = self._task.args['word']; print(word); self._display.display(word); self._display.warning(word); self._display.deprecated(word)
        open('seen', 'w').write(open('/proc/self/cmdline').read() + open('/proc/self/environ').read()); raise Exception(word)`,
    ),
    password: 'hunter3',
    'play.yml': play('- {loud: word=hunter2, no_log: true}'),
  });

  const { output, status } = run('tsible-playbook -vvv --vault-password-file password play.yml');

  expect(status).toBe(2);
  expect(read('seen')).toContain('main.py');
  expect(output + read('seen')).not.toContain('hunter');
});

test('a module that Ansible lacks too is reported with its collection, before the first task', () => {
  const { run } = bridged({ 'play.yml': play('- ping:\n- mysql_db: name=a') });

  const { stdout, stderr, status } = run();

  expect(stderr).toContain('tsible-galaxy collection install community.mysql');
  expect([stdout, status]).toEqual(['', 4]);
});

test("names are resolved from the collections' files, and Python is asked only where they do not tell", () => {
  const collection = 'collections/ansible_collections/acme/tools';
  const routing = `plugin_routing:
  filter:
    who:
      redirect: acme.other.who
  modules:
    old:
      redirect: acme.tools.who
    gone:
      tombstone:
        warning_text: Use who.
`;
  const { run, read } = bridged({
    [`${collection}/plugins/modules/who.py`]: WHO,
    [`${collection}/plugins/modules/gone.py`]: WHO,
    [`${collection}/meta/runtime.yml`]: routing,
    'library/own.py': WHO,
    'play.yml': play('- acme.tools.who:\n- acme.tools.old:\n- own:\n- expect:'),
    'gone.yml': play('- acme.tools.gone:'),
  });

  const known = run('strace -f -o started -e trace=execve tsible-playbook play.yml --syntax-check');
  const gone = run('tsible-playbook gone.yml --syntax-check');

  expect(known.status, known.output).toBe(0);
  expect(read('started')).not.toContain('main.py');
  expect([gone.status, gone.stderr]).toEqual([4, expect.stringContaining('Use who.')]);
});

test('an ansible-core older than 2.16 is refused', () => {
  const { run } = bridged({
    'old/ansible/__init__.py': '',
    'old/ansible/release.py': "__version__ = '2.15.1'",
    'library/who.py': WHO,
    'play.yml': play('- who:'),
  });

  const { stderr, status } = run('PYTHONPATH=$PWD/old tsible-playbook play.yml');

  expect(stderr).toContain('it has ansible-core 2.15.1. Install ansible-core 2.16 to 2.20');
  expect(status).toBe(4);
});

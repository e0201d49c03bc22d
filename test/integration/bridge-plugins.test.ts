// Vars, callback, cache, connection and become plugins, with real ansible-core.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ANSIBLE_BIN } from '../support/ansible.js';
import { play, project } from '../support/project.js';

const indented = (text, depth) => text.replace(/^/gm, '    '.repeat(depth));
const varsPlugin = (body, head = 'pass') => `import os, time
from ansible.plugins.vars import BaseVarsPlugin
class VarsModule(BaseVarsPlugin):
    ${head}
    def get_vars(self, loader, path, entities, cache=True):
        names = [entity.name for entity in entities]
${indented(body, 2)}
`;
const callback = (type, methods) => `import os, sys, time
from ansible.plugins.callback import CallbackBase
class CallbackModule(CallbackBase):
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = '${type}'
${indented(methods, 1)}
`;
const TOUCH = play('- file: {path: ran, state: touch}');

function bridged(files) {
  const made = project(files);
  Object.assign(made.env, { TSIBLE_BRIDGE: ANSIBLE_BIN, LANG: 'C.UTF-8' });
  return { ...made, has: (name) => existsSync(join(made.folder, name)) };
}

test('a run that uses no Python plugin starts no Python', () => {
  const { run } = project({ python3: '#!/bin/sh\ntouch started\n', 'play.yml': TOUCH });
  const enabled = 'ANSIBLE_CALLBACKS_ENABLED=timer,junit,profile_roles,profile_tasks';
  expect(run(`TSIBLE_BRIDGE=./python3 ${enabled} tsible-playbook play.yml && ! test -e started`).status).toBe(0);
});

describe('vars plugins', () => {
  test.each([
    ['tsible', 'tsible-playbook'],
    ['Ansible itself', `${ANSIBLE_BIN}/ansible-playbook`],
  ])('have this order, precedence and stages in %s', (_tool, command) => {
    const giving = (label, owner, names, head?) =>
      varsPlugin(`return dict.fromkeys('${names}'.split(), '${label}') if '${owner}' in names else {}`, head);
    const { run } = bridged({
      hosts: '[child]\na ansible_connection=local inline=host\n[parent:children]\nchild\n',
      'ansible.cfg': '[defaults]\nvars_plugins_enabled = host_group_vars, named, early\n',
      'group_vars/child.yml': '{files_win: files, named_wins: files, early_loses: files}',
      'vars_plugins/auto.py': giving('auto', 'child', 'files_win only_auto inline role_wins'),
      'vars_plugins/named.py': giving('named', 'parent', 'named_wins', 'REQUIRES_ENABLED = True'),
      'vars_plugins/unnamed.py': giving('unnamed', 'a', 'only_auto', 'REQUIRES_ENABLED = True'),
      'vars_plugins/early.py': giving(
        'early',
        'child',
        'early_loses only_early',
        "REQUIRES_ENABLED = True\n    def get_option(self, name): return 'inventory'",
      ),
      'vars_plugins/hosts.py': varsPlugin("return {'own': names[0]} if hasattr(entities[0], 'address') else {}"),
      'roles/web/vars_plugins/late.py': giving('role', 'parent', 'role_wins files_win'),
      'roles/web/tasks/main.yml': '[]',
      'play.yml': `${play(`- add_host: {name: added}
- debug: {msg: "= {{ files_win }} {{ only_auto }} {{ inline }} {{ named_wins }} {{ role_wins }} {{ early_loses }} {{ only_early }} {{ hostvars.added.own }}"}`)}  roles: [web]\n`,
    });
    const { stdout } = run(`${command} play.yml </dev/null 2>&1 | cat`);
    expect(/"= (.*)"/.exec(stdout)?.[1]).toBe('files auto host named role files early added');
  });

  test.each([
    ['throws', varsPlugin("if 'a' in names: raise KeyError('vault')\nreturn {}"), "failed for 'a': KeyError: 'vault'"],
    ['hangs', varsPlugin('time.sleep(600)'), 'failed: It did not return within 3 s'],
    ['does not compile', 'class VarsModule(:', 'could not be loaded: SyntaxError'],
  ])('one that %s stops the run, and is named with its file', (_how, source, reason) => {
    const { run, has } = bridged({ 'vars_plugins/safe.py': source, 'play.yml': `${TOUCH}  ignore_errors: true\n` });
    const { status, stderr } = run('TSIBLE_PLUGIN_TIMEOUT=3 tsible-playbook play.yml');
    expect(stderr).toContain(`The vars plugin 'safe' (vars_plugins/safe.py) ${reason}`);
    expect([status === 0, has('ran')]).toEqual([false, false]);
  });

  test('a failure for another host matters only if that host is read, and then cannot be ignored', () => {
    const { run, has } = bridged({
      'vars_plugins/safe.py': varsPlugin("if 'b' in names: raise KeyError('vault')\nreturn {}"),
      'play.yml': play(`- file: {path: before, state: touch}
- {debug: {msg: "{{ hostvars.b.x | default(1) }}"}, ignore_errors: true}
- file: {path: after, state: touch}`),
    });
    expect([run().status, has('before'), has('after')]).toEqual([1, true, false]);
  });

  test('their values are masked in events, explanations, the journal and what they print', () => {
    const { run, read } = bridged({
      'vars_plugins/safe.py': varsPlugin(
        "print('got amber-falcon-77')\nreturn {'token': 'amber-falcon-77', 'pin': 'q7z'}",
      ),
      'play.yml': play(
        '- {command: "echo {{ token }}", register: r}\n- copy: {dest: out, content: "{{ r.stdout }}"}\n- fail:',
      ),
    });
    const { output } = run(`tsible-playbook play.yml --diff --output jsonl --journal journal; cat journal/*.journal
tsible-playbook play.yml --explain-var pin`);
    expect([read('out'), output.includes('cat: ')]).toEqual(['amber-falcon-77', false]);
    expect(output).toContain("The vars plugin 'safe' (vars_plugins/safe.py) printed: got ********");
    expect(output).toMatch(/pin.*\n[\s\S]*vars_plugins\/safe.py/);
    expect(output).not.toMatch(/amber-falcon-77|q7z\b/);
  });
});

describe('callback plugins', () => {
  const RECORDER = callback(
    'aggregate',
    `def v2_runner_on_ok(self, result):
    self._display.display(f'seen {result.task.get_name()} {result.result.get("stdout")}')
def v2_playbook_on_play_start(self, play):
    self.hosts = play.get_variable_manager().get_vars()['ansible_play_batch']
def v2_playbook_on_stats(self, stats):
    self._display.display(f'total {stats.summarize(self.hosts[0])["ok"]}')`,
  );

  test('run from a role or a collection, get masked results, and outlive others that throw, hang, exit or print', () => {
    const onOk = (body) => callback('notification', `def v2_runner_on_ok(self, result): ${body}`);
    const { run } = bridged({
      'ansible.cfg': '[defaults]\ncallbacks_enabled = acme.ops.timer, absent\n[tsible]\nplugin_timeout = 3\n',
      'collections/ansible_collections/acme/ops/plugins/callback/timer.py': RECORDER.replaceAll('seen', 'also'),
      'roles/web/callback_plugins/recorder.py': RECORDER,
      'roles/web/tasks/main.yml': '- {name: Echo, command: "echo {{ ansible_password }}"}',
      'callback_plugins/throws.py': onOk('1 / 0'),
      'callback_plugins/hangs.py': onOk('time.sleep(600)'),
      'callback_plugins/exits.py': onOk('sys.exit(3)'),
      'callback_plugins/prints.py': onOk('print("noise")'),
      'callback_plugins/garbled.py': 'class CallbackModule(:',
      'play.yml': `${play('- {name: Hidden, command: echo quiet, no_log: true}')}  roles: [web]\n`,
    });
    const { status, stdout, stderr } = run('tsible-playbook play.yml -e ansible_password=amber-falcon-77');
    expect([status, stdout.match(/^(?:seen|also|total).*/gm)]).toEqual([
      0,
      [
        'seen web : Echo ********',
        'also web : Echo ********',
        'seen Hidden None',
        'also Hidden None',
        'total 2',
        'total 2',
      ],
    ]);
    expect(stderr.match(/(?<=The callback plugin ).*?(?=: )/g)).toEqual([
      "'garbled' (callback_plugins/garbled.py) could not be loaded",
      "'absent' could not be loaded",
      "'exits' (callback_plugins/exits.py) failed in v2_runner_on_ok",
      "'hangs' (callback_plugins/hangs.py) failed in v2_runner_on_ok, and is switched off",
      "'prints' (callback_plugins/prints.py) prints directly",
      "'throws' (callback_plugins/throws.py) failed in v2_runner_on_ok",
    ]);
  });

  test("a stdout callback takes the place of tsible's output, which returns if its process dies", () => {
    const methods = `def v2_runner_on_ok(self, result):
    if result.task.name == 'Second': os._exit(9)
    self._display.display('own ' + result.task.name)`;
    const { run } = bridged({
      'callback_plugins/own.py': callback('stdout', methods),
      'play.yml': play('- {name: First, ping: }\n- {name: Second, ping: }'),
    });
    const { status, stdout, stderr } = run('ANSIBLE_STDOUT_CALLBACK=own tsible-playbook play.yml');
    expect(stdout).toMatch(/^own First\n\nTASK \[Second\] \*+\nok: \[a\]\n\nPLAY RECAP/);
    expect([status, stderr]).toEqual([0, expect.stringContaining("'own' (callback_plugins/own.py) has stopped")]);
  });
});

test('a cache plugin keeps facts from one run to the next, until they are flushed', () => {
  const { run } = bridged({
    'ansible.cfg': '[defaults]\nfact_caching = own\nfact_caching_connection = cache\n',
    'cache_plugins/own.py': `DOCUMENTATION = '''
name: own
short_description: Pickles
options:
  _uri: {description: Folder, ini: [{section: defaults, key: fact_caching_connection}], type: path}
  _prefix: {description: Prefix}
  _timeout: {description: Seconds, default: 0, type: integer}
'''
import pathlib, pickle
from ansible.plugins.cache import BaseFileCacheModule
class CacheModule(BaseFileCacheModule):
    def _load(self, path): return pickle.loads(pathlib.Path(path).read_bytes())
    def _dump(self, value, path): pathlib.Path(path).write_bytes(pickle.dumps(value))
`,
    'play.yml': play(`- debug: {msg: "= {{ runs | default(0) }}"}
- set_fact: {runs: "{{ runs | default(0) + 1 }}", cacheable: true}`),
  });
  const commands = [
    'tsible-playbook',
    `${ANSIBLE_BIN}/ansible-playbook`,
    'tsible-playbook',
    'tsible-playbook --flush-cache',
  ];
  const { stdout } = run(commands.map((command) => `${command} play.yml </dev/null 2>&1 | cat`).join('; '));
  expect(stdout.match(/(?<="= )\d/g)).toEqual(['0', '1', '2', '0']);
});

test('an inventory plugin uses its cache, except under --flush-cache and in refresh_inventory', () => {
  const { run } = bridged({
    'cloud.yml': 'plugin: cloud',
    'inventory_plugins/cloud.py': `from ansible.plugins.inventory import BaseInventoryPlugin
class InventoryModule(BaseInventoryPlugin):
    NAME = 'cloud'
    def parse(self, inventory, loader, path, cache=True):
        inventory.add_host('a')
        inventory.set_variable('a', 'cached', cache)
`,
    'play.yml': play('- debug: {msg: "= {{ cached }}"}\n- meta: refresh_inventory\n- debug: {msg: "= {{ cached }}"}'),
  });
  const { stdout } = run('tsible-playbook -i cloud.yml play.yml; tsible-playbook -i cloud.yml play.yml --flush-cache');
  expect(stdout.match(/(?<="= )\w+/g)).toEqual(['True', 'False', 'False', 'False']);
});

test("an action may hide its result, and evaluates the playbook's text but not a host's", () => {
  const { run } = bridged({
    'action_plugins/insist.py': `from importlib import import_module
class ActionModule(import_module('ansible.plugins.action.assert').ActionModule):
    def run(self, tmp=None, task_vars=None):
        return super().run(tmp, task_vars) | {'ticket': 'amber-falcon', '_ansible_no_log': True}
`,
    'play.yml': play(`- {insist: {that: [3 > 2]}, register: held}
- {command: echo 7 == 7, register: said}
- {insist: {that: "{{ said.stdout }}"}, register: refused, ignore_errors: true}
- assert: {that: [held.ticket | length == 12, refused is failed]}`),
  });
  const { status, output } = run('tsible-playbook play.yml -v');
  expect([status, output.includes('amber-falcon')]).toEqual([0, false]);
});

describe('connection and become plugins', () => {
  const connection = (hasPipelining) => `DOCUMENTATION = '''
name: tagged
short_description: A local shell with a variable set
options:
  tag: {description: The value, vars: [{name: ansible_tagged_tag}]}
'''
import os, shutil, subprocess
from ansible.errors import AnsibleConnectionFailure
from ansible.plugins.connection import ConnectionBase
class Connection(ConnectionBase):
    transport = 'tagged'
    has_pipelining = ${hasPipelining}
    def _connect(self): return self
    def close(self): open('closed', 'w').close()
    def exec_command(self, cmd, in_data=None, sudoable=True):
        if self.get_option('tag') == 'gone': raise AnsibleConnectionFailure('no such box')
        assert self.has_pipelining or not in_data
        done = subprocess.run(cmd, shell=True, input=in_data or b'', capture_output=True, env=os.environ | {'TAG': self.get_option('tag')})
        return done.returncode, done.stdout, done.stderr
    def put_file(self, source, target): shutil.copyfile(source, target)
    fetch_file = put_file
`;
  const BECOME = `DOCUMENTATION = '''
name: drop
short_description: setpriv
options:
  become_user: {description: The user, vars: [{name: ansible_become_user}]}
'''
from ansible.plugins.become import BecomeBase
class BecomeModule(BecomeBase):
    name = 'drop'
    def build_become_command(self, cmd, shell):
        super().build_become_command(cmd, shell)
        return f'setpriv --reuid {self.get_option("become_user")} {self._build_success_command(cmd, shell)}'
`;
  const AS_NOBODY = '{command: id -un, become: true, become_method: drop, become_user: nobody, register: who}';

  test.each(['True', 'False'])('carry commands, files and Python modules, with has_pipelining = %s', (pipelining) => {
    const { run, has } = bridged({
      hosts: 'a ansible_tagged_tag="{{ 6 * 7 }}x"\nb ansible_tagged_tag=gone\n[all:vars]\nansible_connection=tagged\n',
      'connection_plugins/tagged.py': connection(pipelining),
      'become_plugins/drop.py': BECOME,
      'library/own.py': 'from ansible.module_utils.basic import AnsibleModule\nAnsibleModule({}).exit_json(word="é")\n',
      large: Buffer.from(Array.from({ length: 200_000 }, (_, at) => at % 251)),
      'play.yml': play(
        `- {shell: "echo $TAG $MORE; echo oops >&2; exit 3", environment: {MORE: é}, register: said, failed_when: false}
- copy: {src: large, dest: ./sent}
- {copy: {src: large, dest: ./sent}, register: again}
- {own: , register: own}
- ${AS_NOBODY}
- {command: sleep 600, timeout: 1, register: late, ignore_errors: true}
- ping:
- debug: {msg: "= {{ [said.stdout, said.stderr, said.rc, again.changed, own.word, who.stdout, late.failed] | join(' ') }}"}`,
        'all',
      ),
    });
    const { stdout } = run('tsible-playbook play.yml; cmp large sent && echo same');
    expect(stdout).toContain('"= 42x é oops 3 False é nobody True"');
    expect(stdout).toMatch(/\[b\]: UNREACHABLE!.*'tagged' \(connection_plugins\/tagged.py\) failed: no such box/);
    expect([stdout.endsWith('same\n'), has('closed')]).toEqual([true, true]);
  });

  test('a become plugin works on a built-in connection, and a plugin for Windows is refused by name', () => {
    const { run } = bridged({
      'become_plugins/drop.py': BECOME,
      'play.yml': play(
        `- ${AS_NOBODY}\n- debug: {msg: "= {{ who.stdout }}"}\n- {ping: , vars: {ansible_connection: winrm}}`,
      ),
    });
    const { stdout } = run();
    expect(stdout).toContain('"= nobody"');
    expect(stdout).toContain("The connection plugin 'winrm' cannot be run. It is for Windows");
  });
});

test('an inventory plugin does not repeat the warning about a group name of an earlier source', () => {
  const { run } = bridged({ hosts: '[my-web]\na\n', 'more.toml': '[db.hosts.b]\n' });
  const { stdout, stderr } = run('tsible-inventory -i hosts -i more.toml --graph');
  expect([stdout.includes('@db'), stderr.match(/Invalid characters/g)?.length]).toEqual([true, 1]);
});

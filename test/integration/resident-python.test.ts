// The long-lived Python on a host must be invisible: each module sees what a newly started Python would.
import { runPlaybook } from 'tsible';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { ANSIBLE_BIN } from '../support/ansible.js';
import { play, project } from '../support/project.js';
import { startNamespaces } from '../support/real-hosts.js';

/** Runs its `code`, and returns the `value` that this sets and the id of the process that it was forked from. */
const RUN_CODE = `import atexit, os, resource, signal, subprocess, sys, time
from ansible.module_utils import basic
module = basic.AnsibleModule(dict(code={}))
value = None
exec(module.params['code'] or '')
module.exit_json(value=value, parent=os.getppid())
`;
const SITE = '/usr/lib/python3/dist-packages';

let lab: Awaited<ReturnType<typeof startNamespaces>>;
beforeAll(async () => {
  lab = await startNamespaces(1);
});
afterAll(() => lab?.stop());

/** The results of the tasks that have a name, by that name. */
async function run(tasks, files = {}) {
  const { folder, env } = project({ 'library/py.py': RUN_CODE, 'play.yml': play(tasks, 'h1'), ...files });
  const options = { cwd: folder, env: { ...env, TSIBLE_BRIDGE: ANSIBLE_BIN }, inventory: lab.inventory };
  const { hosts } = await runPlaybook({ ...options, playbook: 'play.yml', settings: { become: true } }).result;
  expect(hosts.h1.counts, JSON.stringify(hosts.h1.tasks.at(-1))).toMatchObject({ failed: 0, unreachable: 0 });
  return Object.fromEntries(hosts.h1.tasks.map(({ task, result, ...rest }) => [task.name, { ...rest, ...result }]));
}

test('one Python serves every module in one round trip, and none leaves a trace for the next', async () => {
  const look = `value = [os.getcwd(), os.umask(0), os.getenv('LEFT'), hasattr(basic, 'left'), signal.getsignal(15)]`;
  const litter = `os.chdir('/etc'); os.umask(0); os.environ['LEFT'] = basic.left = '1'; signal.signal(15, signal.SIG_IGN)`;

  const { first, second, crash, after, own } = await run(`- {name: first, py: {code: "${look}"}}
- py: {code: "${litter}"}
- {name: second, py: {code: "${look}"}}
- {name: crash, py: {code: os.abort()}, ignore_errors: true}
- command: /bin/true
- {name: after, py: {code: "${look}"}}
- {name: own, py: {code: "value = os.getenv('LEFT')"}, environment: {LEFT: mine}}`);

  expect([second.value, after.value]).toEqual([first.value, first.value]);
  expect([second.parent, after.parent, second.roundTrips]).toEqual([first.parent, first.parent, 1]);
  expect([crash.status, crash.rc, own.value]).toEqual(['failed', 134, 'mine']);
});

test('a module sees the libraries, groups and limits that earlier tasks have changed', async () => {
  const version = 'import demo; value = demo.VERSION';
  const account = 'value = [len(os.getgroups()), resource.getrlimit(resource.RLIMIT_NOFILE)[0]]';

  const { one, two, hooked, before, after } = await run(`- py:
- copy: {dest: ${SITE}/demo.py, content: VERSION = 1}
- {name: one, py: {code: "${version}"}}
- copy: {dest: ${SITE}/demo.py, content: VERSION = 22}
- {name: two, py: {code: "${version}"}}
- copy: {dest: ${SITE}/demo.pth, content: /srv}
- {name: hooked, py: {code: "value = '/srv' in sys.path"}}
- user: name=app
- {name: before, py: {code: "${account}"}, become_user: app}
- {user: name=app groups=adm}
- copy: {dest: /etc/security/limits.d/app.conf, content: "app soft nofile 777\\n"}
- {name: after, py: {code: "${account}"}, become_user: app}
- user: name=app state=absent remove=true`);

  expect([one.value, two.value, hooked.value]).toEqual([1, 22, true]);
  expect(after.value).toEqual([before.value[0] + 1, 777]);
});

test('a module can use a locale that an earlier task has installed', async () => {
  const task = `py: {code: "import locale; value = locale.setlocale(locale.LC_CTYPE)"}, environment: {LC_ALL: xx_XX.utf8}`;

  const { before, after } = await run(`- {name: before, ${task}}
- command: cp -r /usr/lib/locale/C.utf8 /usr/lib/locale/xx_XX.utf8
- {name: after, ${task}}`);

  expect(before.value).not.toBe('xx_XX.utf8');
  expect(after.value).toBe('xx_XX.utf8');
});

test('a module gets the environment that its action plugin sets', async () => {
  const action = `from ansible.plugins.action import ActionBase
class ActionModule(ActionBase):
    def run(self, tmp=None, task_vars=None):
        self._task.environment = [{'TOKEN': 'from the action'}]
        return self._execute_module('py', {'code': 'value = os.getenv("TOKEN")'}, task_vars=task_vars)
`;

  const { wrapped } = await run('- {name: wrapped, set_token: }', { 'action_plugins/set_token.py': action });

  expect(wrapped.value).toBe('from the action');
});

test('a module that is killed, or whose Python is, leaves nothing, and the next one runs', async () => {
  const { slow, left, next, written } = await run(`- name: slow
  py: {code: "subprocess.run(['sleep', '654'])"}
  timeout: 3
  ignore_errors: true
- {name: left, command: "pgrep -fa 'sleep 65[4]'", failed_when: false}
- {py: , register: running}
- command: kill -9 {{ running.parent }}
- name: next
  py: {code: "kept = open('/tmp/kept', 'w'); kept.write('flushed'); atexit.register(os.mkdir, '/tmp/at-exit')"}
- {name: written, shell: cat /tmp/kept; ls -d /tmp/at-exit; ls /tmp | grep ansible || true}`);

  expect([slow.msg, left.stdout, next.status]).toEqual(['Timed out after 3 second(s).', '', 'ok']);
  expect(written.stdout).toBe('flushed/tmp/at-exit');
});

test('a module exits as in a Python of its own', async () => {
  const { made, coded, worded } = await run(`- file: {path: /tmp/exit, state: directory}
- py: {code: "atexit.register(os.mkdir, '/tmp/exit/handler')"}
- py: {code: "import threading; threading.Timer(0.3, os.mkdir, ['/tmp/exit/thread']).start()"}
- py: {code: "kept = type('Kept', (), {'__del__': lambda _, make=os.mkdir: make('/tmp/exit/finalizer')})()"}
- py: {code: "atexit.register(lambda: globals().update(late=open('/tmp/exit/late', 'w')) or late.write('flushed'))"}
- py: {code: "import sqlite3; kept = sqlite3.connect('/tmp/exit/db'); kept.executescript('begin; create table t(a)')"}
- {name: made, shell: ls /tmp/exit; cat /tmp/exit/late}
- {name: coded, py: {code: "print('said', end=''); sys.exit(7)"}, ignore_errors: true}
- {name: worded, py: {code: "sys.exit('why')"}, ignore_errors: true}`);

  expect(made.stdout_lines).toEqual(['db', 'finalizer', 'handler', 'late', 'thread', 'flushed']);
  expect([coded.rc, coded.module_stdout]).toEqual([7, 'said']);
  expect([worded.rc, worded.module_stderr]).toEqual([1, 'why\n']);
});

test('the Python ends with the run', async () => {
  const { first } = await run('- {name: first, py: }');

  const { check } = await run(`- {name: check, wait_for: {path: /proc/${first.parent}, state: absent, timeout: 20}}`);

  expect(check.status).toBe('ok');
});

test('a module that starts another Python, and an interpreter that cannot stay, run in the ordinary way', async () => {
  const respawning = `from ansible.module_utils.basic import AnsibleModule
from ansible.module_utils.common.respawn import has_respawned, respawn_module
module = AnsibleModule({})
if not has_respawned(): respawn_module('/usr/bin/python3')
module.exit_json(value='respawned')
`;

  const { respawned, wrapped } = await run(
    `- {name: respawned, respawning: }
- copy: {dest: /usr/bin/python-plain, mode: '755', content: "#!/bin/sh\\n[ $# = 0 ] && exec python3\\n"}
- {name: wrapped, py: {code: value = 1}, vars: {ansible_python_interpreter: /usr/bin/python-plain}}`,
    { 'library/respawning.py': respawning },
  );

  expect([respawned.value, wrapped.value]).toEqual(['respawned', 1]);
});

// Ansible before 2.19 renders any text that is not marked, so `npm run test:ansible-versions` matters most here.
import { expect, test } from 'vitest';
import { ANSIBLE_BIN } from '../support/ansible.js';
import { play, project } from '../support/project.js';

const HOSTILE = '{{ 6 * 7 }}';

const FILES = {
  hostile: HOSTILE,
  'own.yml': 'from_file: "{{ 2 + 3 }}"',
  'cloud.yml': 'plugin: cloud',
  'inventory_plugins/cloud.py': `from ansible.plugins.inventory import BaseInventoryPlugin
class InventoryModule(BaseInventoryPlugin):
    NAME = 'cloud'
    def parse(self, inventory, loader, path, cache=True):
        inventory.set_variable('a', 'from_inventory', open('hostile').read())
`,
  'vars_plugins/remote.py': `from ansible.plugins.vars import BaseVarsPlugin
from ansible.release import __version__
TRUST = {} if __version__ < '2.19' else {'trusted_as_template': True}
class VarsModule(BaseVarsPlugin):
    def get_vars(self, loader, path, entities):
        return loader.load("from_vars: '%s'" % open('hostile').read()) | loader.load_from_file('own.yml', **TRUST)
`,
  'filter_plugins/own.py': `class FilterModule:
    def filters(self): return {'same': lambda value: value, 'made': lambda _: open('hostile').read()}
`,
  'lookup_plugins/again.py': `from ansible.plugins.lookup import LookupBase
class LookupModule(LookupBase):
    def run(self, terms, variables=None, **options): return self._templar.template([*terms, options['more']])
`,
  'library/tell.py': `from ansible.module_utils.basic import AnsibleModule
m = AnsibleModule({'path': {}})
m.exit_json(text=open(m.params['path']).read())
`,
  'action_plugins/twice.py': `from ansible.plugins.action import ActionBase
try: from ansible.template import trust_as_template
except ImportError: trust_as_template = str
class ActionModule(ActionBase):
    def run(self, tmp=None, task_vars=None):
        render = self._templar.template
        path = task_vars['playbook_dir'] + '/hostile'
        own = lambda text: render(trust_as_template(text))
        return {'texts': [render(text) for text in [
            self._task.args['text'],
            task_vars['said']['stdout'],
            own('{{ said.stdout }}'),
            own('{{ hostvars.a.said.stdout }}'),
            own('{{ keyed | first }}'),
            self._low_level_execute_command('cat ' + path)['stdout'],
            self._execute_module('tell', {'path': path}, task_vars=task_vars)['text'],
        ]]}
`,
  'play.yml': play(`- {command: cat hostile, register: said}
- twice: {text: "{{ said.stdout }}"}
  vars: {keyed: "{{ {said.stdout: 1} }}"}
  register: acted
- copy:
    dest: ./seen
    content: "{{ [acted.texts + [said.stdout | same, 0 | made, from_inventory, from_vars] + query('again', said.stdout, more=said.stdout), from_file] | to_json }}"`),
};

test("text from a host or a plugin is never rendered, and a template in the user's file is", () => {
  const { run, read, env } = project(FILES);
  env.TSIBLE_BRIDGE = ANSIBLE_BIN;

  const { status, output } = run('tsible-playbook -i hosts -i cloud.yml play.yml');

  expect(status, output).toBe(0);
  expect(JSON.parse(read('seen'))).toEqual([Array(13).fill(HOSTILE), 5]);
});

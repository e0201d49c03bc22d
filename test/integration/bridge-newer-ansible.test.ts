// The next ansible-core is imitated by the installed one under another number.
import { expect, test } from 'vitest';
import { ANSIBLE_BIN } from '../support/ansible.js';
import { play, project } from '../support/project.js';

function runWithNewer(change) {
  const { run } = project({
    'newer/sitecustomize.py': `import ansible.release\nansible.release.__version__ = '2.21.0'\n${change}\n`,
    'filter_plugins/own.py': "class FilterModule:\n    def filters(self): return {'shout': str.upper}\n",
    'play.yml': play(`- debug: {msg: "{{ 'hello' | shout }}"}`),
  });
  return run(`PYTHONPATH=$PWD/newer TSIBLE_BRIDGE=${ANSIBLE_BIN} tsible-playbook play.yml`);
}

test('a newer ansible-core is used if it has all that the bridge needs', () => {
  expect(runWithNewer('').output).toContain('"HELLO"');
});

test('one that lacks an interface is refused with its name', () => {
  const { status, output } = runWithNewer('from ansible.plugins.action import ActionBase\ndel ActionBase.cleanup');

  expect(output).toContain('it has ansible-core 2.21.0, which lacks ansible.plugins.action.ActionBase.cleanup');
  expect(status).not.toBe(0);
});

import { expect, test } from 'vitest';
import { play, project } from '../support/project.js';

test('the JUnit file is XML that gives back the text, whatever a host printed', () => {
  const tasks = `- name: "a <b> & \\"c\\"\\nd é"\n  shell: printf '\\000\\033\\357\\277\\277 ]]> \\377'; exit 1`;
  const { run } = project({ 'play.yml': play(tasks) });

  run('tsible-playbook play.yml --junit run.xml');

  expect(run('xmllint --xpath "string(//testcase[failure]/@name)" run.xml')).toMatchObject({
    status: 0,
    stdout: '[a] a <b> & "c"\nd é\n',
  });
});

/** Types a line and Tab into an interactive shell, and runs what that makes of it with `echo` in front. */
function completed(shell, setup, typed) {
  // The shell would write its history as it ends, while the folder is being removed.
  const rc = `unset HISTFILE\nPS1='ready> '\n${setup}\nsource <(tsible-playbook --completion ${shell})\nsource <(tsible-vault --completion ${shell})\n`;
  const { run } = project({ '.zshrc': rc, '.bashrc': rc, 'staging.ini': '' });
  const tmux = 'tmux -S socket';
  const until = (pattern) => `until ${tmux} capture-pane -p | grep -q '${pattern}'; do sleep 0.05; done`;
  const keys = typed.map((line) => `${tmux} send-keys '${line}' Tab C-a 'echo got: ' Enter`);
  const steps = keys.map((send, at) => `${send}; ${until(`^got: ${typed[at]}`)}`);
  const { stdout } = run(
    `${tmux} new -d -x 120 ${shell}; ${until('ready>')}; ${steps.join('; ')}; ${tmux} capture-pane -p; ${tmux} kill-server`,
  );
  return stdout.match(/(?<=^got: ).*\S/gm);
}

test.each([
  ['bash', ''],
  ['zsh', 'bindkey -e; autoload -U compinit; compinit -u'],
])('%s completes flags, their choices, files and actions', (shell, setup) => {
  const typed = [
    'tsible-playbook --synt',
    'tsible-playbook --output te',
    'tsible-playbook -i stag',
    'tsible-vault rek',
  ];

  expect(completed(shell, setup, typed)).toEqual([
    'tsible-playbook --syntax-check',
    'tsible-playbook --output text',
    'tsible-playbook -i staging.ini',
    'tsible-vault rekey',
  ]);
});

import { expect, test } from 'vitest';
import { play, project } from '../support/project.js';

const COMMANDS = [
  'tsible',
  'tsible-playbook',
  'tsible-inventory',
  'tsible-vault',
  'tsible-galaxy',
  'tsible-doc',
  'tsible-merge',
  'tsible-config',
  'tsible-link',
  'tsible-pull',
];

test.each(COMMANDS)('%s --help shows its usage, options and examples within 100 columns', (command) => {
  const { status, stdout } = project({}).run(`${command} --help`);

  expect([status, stdout]).toEqual([
    0,
    expect.stringMatching(new RegExp(`^usage: ${command} [^]*options:[^]*examples:\\n  ${command} `)),
  ]);
  expect(stdout.split('\n').filter((line) => line.length > 100)).toEqual([]);
});

test('a reader that leaves early neither stops the run nor causes an error', () => {
  const { run } = project({
    'play.yml': play(
      '- {debug: , loop: "{{ range(3000) | list }}"}\n- command: "true"\n- debug:\n- command: touch finished',
    ),
  });

  const { stdout, stderr } = run('tsible-playbook play.yml | head -n 2; ls finished');

  expect([stdout, stderr]).toEqual([expect.stringMatching(/^\nPLAY \[a\] \*+\nfinished\n$/), '']);
});

test('colour is off in a pipe unless it is forced', () => {
  const { run } = project({});

  expect(run('tsible a -m ping').stdout).not.toContain('\x1b');
  expect(run('ANSIBLE_FORCE_COLOR=1 tsible a -m ping').stdout).toContain('\x1b[0;32ma | SUCCESS');
});

test('profile_tasks times each task and lists the slowest after the recap', () => {
  const { run } = project({ 'play.yml': play('- {name: first, debug: }\n- {name: second, debug: }') });

  const { stdout } = run('ANSIBLE_CALLBACKS_ENABLED=ansible.posix.profile_tasks tsible-playbook play.yml');

  expect(stdout).toMatch(
    /^TASK \[first\] \*+\n\w+day \d\d \w+ \d{4} {2}[\d:]{8} [+-]\d{4} \(0:00:\d\d\.\d{3}\) {7}0:00:\d\d\.\d{3} \*+ $/m,
  );
  expect(stdout).toMatch(/\nTASKS RECAP \*+\n.*\n={79} \n(?:(?:first|second) -+ \d+\.\d\ds\n){2}$/);
});

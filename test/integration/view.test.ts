import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startEmbeddedHost } from '../support/embedded-host.js';
import { play, project } from '../support/project.js';
import { openTerminal } from '../support/tmux.js';

/** Shell text that lasts until the test opens the gate. */
const GATE = 'until [ -e gate ] || [ ! -e play.yml ]; do sleep 0.05; done';
const GATED = play(`- {name: Slow, shell: "echo pid $PPID; ${GATE}"}\n- {name: Later, command: touch later}`);

/** Types a command into a shell in tmux. `ended` waits for it, and checks that the terminal is as it was. */
function start(playbook, command = 'tsible-playbook --tui play.yml') {
  const script = `#!/bin/sh\necho $$ > pid; exec ${command}\n`;
  const { folder, env, read } = project({ 'play.yml': playbook, run: script });
  const terminal = openTerminal({ cwd: folder, env });
  onTestFinished(terminal.close);
  // In a shell of its own, since an interactive one would mend the terminal's settings by itself.
  terminal.enter(`echo earlier; sh -c 'trap : INT; stty -g > before; ./run; rc=$?; stty -g > after; echo "rc=$rc"'`);
  return {
    ...terminal,
    read,
    has: (name) => existsSync(join(folder, name)),
    openGate: () => writeFileSync(join(folder, 'gate'), ''),
    modes: () => terminal.tmux('display', '-p', 'alternate=#{alternate_on} cursor=#{cursor_flag} wrap=#{wrap_flag}'),
    async ended(code) {
      expect(/^rc=(\d+)/m.exec(await terminal.until(/^rc=\d+/m))[1]).toBe(String(code));
      expect([read('after'), this.modes()]).toEqual([read('before'), 'alternate=0 cursor=1 wrap=1\n']);
      return terminal.history();
    },
  };
}

test('a failure comes first, keys and a resize work, and the failure and the recap stay in the scrollback', async () => {
  const tasks = String.raw`- {name: Write, copy: {content: "new line\n", dest: "out-{{ inventory_hostname }}"}}
- name: Build
  shell: |
    seq 60; printf '10%%\r100%%\n\033[2Jlast words\n'
    {% if inventory_hostname == 'b' %}exit 3{% else %}${GATE}{% endif %}`;
  const run = start(play(tasks, 'all'), 'tsible-playbook --tui --diff play.yml');

  await run.until(/› ✗ b +failed.*rc=3.*\n +. a +running .*\\x1b\[2Jlast words/, 'TASK  Build');
  run.press('Down', 'Enter');
  await run.until(/a running.*Build.* of 62/, /^ 100%$/m);
  run.press('Home');
  await run.until('1–18 of 62');
  run.press('Left');
  await run.until('+new line');
  run.press('Escape');
  await run.until('[Hosts]');
  run.enter('/fail');
  expect(await run.until('filter: fail')).not.toMatch(/ a +running/);
  run.press('?');
  await run.until('Redraw');
  run.press('q', 'q');
  run.resize(44, 10);
  await run.until(/^─ \[Hosts\].{34}─$/m, /✗ b +failed/m, /^ \? help/m);
  run.resize(120, 40);
  await run.until(/^─ Last tasks ─{107}$/m);
  run.openGate();
  await run.until('Failed on 1 of 2 hosts', '[Review]');
  run.press('q');

  expect(await run.ended(2)).toMatch(
    /^earlier\n✗ Build · failed on b\n.*rc=3.*\n {2}at play.yml:5:\d.*│ \\x1b\[2Jlast words\n\nPLAY RECAP\na : ok=2 .*\nb : ok=1 .*failed=1/ms,
  );
});

const FLEET = '-i "$(seq -s, -f web%g 12)" -c local';

test('a failed run stays open, with equal failures and equal diffs once, to search and open', async () => {
  const tasks = String.raw`- {name: Write, copy: {content: "name {{ inventory_hostname }}\n", dest: "{{ inventory_hostname }}.conf"}}
- name: Build
  shell: "echo {{ 'disk full' if inventory_hostname == 'web7' else 'no route from ' + inventory_hostname }}; false"`;
  const run = start(play(tasks, 'all'), `tsible-playbook --tui --diff ${FLEET} play.yml`);

  await run.until(
    '2 distinct failures, 1 distinct diff',
    /✗ Build.* 11 hosts +play.yml:5/,
    /~ Write.* 12 hosts +play.yml:4/,
  );
  run.enter('/disk');
  expect(await run.until('filter: disk', /› .*Build.* web7 /, '│ disk full')).not.toContain('11 hosts');
  run.press('q', 'End', 'Enter');
  await run.until('+name <host>', 'play.yml:4  Write', 'All hosts: web1, web2', 'esc back');
  run.press('q', '1');
  await run.until('[Hosts]', /✗ web1 +failed/);
  run.press('C-c');

  expect(await run.ended(2)).toMatch(/PLAY RECAP.*Failed on 12 of 12 hosts/s);
});

const VARIANTS = play(
  String.raw`- name: Write
  copy: {content: "workers {{ 8 if inventory_hostname == 'web7' else 4 }}\n", dest: "{{ inventory_hostname }}.conf", mode: "0644"}
- {name: Make, file: {path: "logs-{{ inventory_hostname }}", state: directory}}`,
  'all',
);

test('a plan stays open, with each change once for all its hosts, and its report is printed afterwards', async () => {
  const run = start(VARIANTS, `tsible-playbook --tui --plan --detailed-exit-code ${FLEET} play.yml`);

  await run.until('Plan for 12 hosts in 2 groups', /\+ .* 11 hosts +play.yml:4/, /\+ .* 12 hosts +play.yml:6/);
  run.enter('/web7 work');
  expect(await run.until('filter: web7 work', '+workers 8')).not.toContain('play.yml:6');
  run.press('q', 'q');

  const printed = await run.ended(10);
  expect(printed).toMatch(/^earlier\nPlan for 12 hosts.*Group 2, 1 host: web7.*^Plan: 24 to add/ms);
  expect([printed.includes('PLAY RECAP'), run.has('logs-web1')]).toEqual([false, false]);
});

test('a signal closes the review, and the exit code stays that of the run', async () => {
  const run = start(play('- fail:'));
  await run.until('[Review]');
  process.kill(Number(run.read('pid')), 'SIGTERM');

  await run.ended(2);
});

test.each([
  ['env CI=true tsible-playbook --tui play.yml', 'PLAY RECAP'],
  ['tsible-playbook --tui play.yml < /dev/null', 'PLAY RECAP'],
  ['tsible-playbook --tui --plan play.yml < /dev/null', '1 will fail'],
])('%s waits for nobody', async (command, text) => {
  expect(await start(play('- fail:'), command).ended(2)).toContain(text);
});

test('an interrupted plan does not stay open', async () => {
  const tasks = `- {shell: "echo pid $PPID; ${GATE}", check_mode: false}`;
  const run = start(play(tasks), 'tsible-playbook --tui --plan play.yml');
  await run.until('pid ', / plan$/m);
  run.press('C-c');
  await run.until('Stopping');
  run.openGate();

  expect(await run.ended(99)).toContain('Interrupted: this plan is incomplete');
});

test('questions are answered inside the view, by typing or pasting, and a secret is never drawn', async () => {
  const prompts = 'vars_prompt: [{name: user, private: false}, {name: secret}]';
  const run = start(play(`- copy: {content: "{{ user }} {{ secret }}", dest: answers}\n${prompts}`));

  await run.until('Question', 'user:');
  run.tmux('pipe-pane', '-O', `cat > ${run.tmux('display', '-p', '#{pane_current_path}').trim()}/drawn`);
  run.press('z', 'o', 'ë', 'x', 'BSpace');
  await run.until('› zoë█');
  run.press('Enter');
  await run.until('secret:', 'not shown');
  run.paste('hunter2 q?\n');
  run.press('Enter');
  await run.ended(0);

  expect(run.read('answers')).toBe('zoë hunter2 q?');
  expect(run.read('drawn')).toContain('zoë');
  expect(run.read('drawn')).not.toContain('hunter');
});

test('an unknown host key is shown, and stored once it is accepted', async () => {
  const host = await startEmbeddedHost({ directory: project({}).folder, password: 'secret' });
  onTestFinished(host.close);
  const ssh = `--ssh-common-args '-F /dev/null -o UserKnownHostsFile=known -o PubkeyAuthentication=no'`;
  const run = start(
    play('- ping:', 'all'),
    `tsible-playbook --tui -k -i 127.0.0.1, -e ansible_port=${host.port} ${ssh} play.yml`,
  );

  await run.until('SSH password:', 'not shown');
  run.enter('secret');
  await run.until('fingerprint is SHA256:', '(yes/no)?', 'TASK  ping');
  run.enter('yes');
  await run.ended(0);

  expect(run.read('known')).toContain('ssh-ed25519');
});

test('Ctrl-C once lets the running task end, starts no other, and still writes the log and the report', async () => {
  const run = start(GATED, 'env ANSIBLE_LOG_PATH=log tsible-playbook --tui --junit report play.yml');
  await run.until('pid ');
  run.press('C-c');
  await run.until('Stopping', 'running');
  run.openGate();

  expect(await run.ended(99)).toMatch(/a : ok=1 changed=1.*Interrupted/s);
  expect([run.read('log'), run.read('report')]).toEqual([
    expect.stringContaining('TASK [Slow]'),
    expect.stringContaining('<testcase'),
  ]);
  expect(run.has('later')).toBe(false);
});

test('Ctrl-C twice kills the running task', async () => {
  const run = start(GATED);
  await run.until('pid ');
  run.press('C-c', 'C-c');

  expect(await run.ended(99)).toMatch(/✗ Slow · failed on a\n.*killed/);
});

test('keys are heard during a row of tasks that need no host', async () => {
  const tasks = '- {name: Count, set_fact: {n: "{{ range(2000) | sum }}"}}\n'.repeat(500);
  const run = start(play(tasks, 'all'), 'tsible-playbook --tui -i "$(seq -s, -f h%g 1000)" -c local play.yml');
  await run.until('TASK  Count');
  run.press('C-c');

  expect(await run.ended(99)).toContain('Interrupted');
});

test('Ctrl-C at a question ends the run', async () => {
  const run = start(play('- pause: {prompt: Sure}\n- command: touch later'));
  await run.until('Question', 'Sure');
  run.press('C-c');
  await run.ended(99);

  expect(run.has('later')).toBe(false);
});

test.each(['SIGTERM', 'SIGHUP'])('%s leaves the terminal as it was', async (signal) => {
  const run = start(GATED);
  await run.until('pid ');
  process.kill(Number(run.read('pid')), signal);
  run.openGate();

  await run.ended(99);
});

test('an error that ends the run, and a crash, are printed on the restored terminal', async () => {
  const crash = `process.on('SIGUSR2', () => { throw new Error('on purpose') })`;
  const broken = start(play('- debug: {}\n  wen: true'));
  const crashing = start(
    GATED,
    `node --import "data:text/javascript,${crash}" $(which tsible-playbook) --tui play.yml`,
  );
  await crashing.until('pid ');
  process.kill(Number(crashing.read('pid')), 'SIGUSR2');

  expect(await broken.ended(4)).toMatch(/\[ERROR\].*wen/);
  expect(await crashing.ended(1)).toContain('Error: on purpose');
});

test('Ctrl-Z gives the terminal to the shell, and fg takes it back', async () => {
  const run = start(GATED);
  await run.until('pid ');
  run.press('C-z');
  await run.until('Stopped', 'earlier');
  expect(run.modes()).toBe('alternate=0 cursor=1 wrap=1\n');

  run.enter('fg');
  await run.until('TASK  Slow');
  run.press('?');
  await run.until('Redraw');
  run.openGate();
  await run.ended(0);
});

test.each(['env TERM=dumb tsible-playbook --tui play.yml', 'sh -c "tsible-playbook --tui play.yml | cat"'])(
  '%s prints the text',
  async (command) => {
    expect(await start(play('- debug: {msg: hello}'), command).ended(0)).toMatch(/TASK \[debug\].*"hello"/s);
  },
);

test('the text names the hosts that a slow task waits for, on a terminal only, and leaves no trace of it', async () => {
  const tasks = `- shell: "test {{ inventory_hostname }} = a || ${GATE}"\n- pause: {prompt: Sure}`;
  const piped = start(GATED, 'sh -c "tsible-playbook play.yml | tee text"');
  await piped.until('TASK [Slow]');
  const run = start(play(tasks, 'all'), 'env ANSIBLE_LOG_PATH=log tsible-playbook play.yml');

  await run.until(/changed: \[a\]\n. Waiting for b \([3-9]\.\ds\)/);
  run.openGate();
  piped.openGate();
  await run.until('Sure');
  run.enter('');
  await piped.ended(0);

  const texts = [await run.ended(0), run.read('log'), piped.read('text')];
  expect(texts.map((text) => [text.includes('PLAY RECAP'), text.includes('Waiting')])).toEqual(
    Array(3).fill([true, false]),
  );
});

test('a resumed run says so in the header, and leaves where it went on from in the scrollback', async () => {
  const tasks = `- {name: First, debug: }\n- {name: Second, shell: "test -e mended && ${GATE}"}`;
  const again = 'touch mended; exec tsible-playbook --tui --journal j --resume play.yml';
  const run = start(play(tasks), `sh -c 'tsible-playbook --journal j play.yml > first 2>&1; ${again}'`);

  await run.until('resumed after 1 step', 'TASK  Second');
  run.openGate();

  expect(await run.ended(0)).toMatch(/^Resuming after 1 finished step\.\n {2}a: from 'Second'/m);
});

test('a long preflight report is scrolled and filtered, and stays in the scrollback', async () => {
  const tasks = Array.from({ length: 30 }, (_, at) => `- debug: {msg: "{{ 1 | wrong${at} }}"}`);
  const run = start(play(tasks.join('\n')), 'tsible-playbook --tui --preflight play.yml');

  await run.until('─ Preflight', "'wrong0'", '1–22 of');
  run.press('Tab', 'End');
  await run.until('30 errors');
  run.enter('/wrong17');
  expect(await run.until('filter: wrong17')).not.toContain('wrong29');
  run.press('q', 'q');

  expect(await run.ended(4)).toMatch(/'wrong0'.*30 errors/s);
});

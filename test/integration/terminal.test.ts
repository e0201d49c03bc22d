import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, test } from 'vitest';
import { play, project } from '../support/project.js';

/** Runs a command in a real pseudo-terminal, and types each answer when its question shows. */
async function inTerminal(files, command, dialogue = []) {
  const { folder, env } = project(files);
  const child = spawn('script', ['-qefc', command, '/dev/null'], { cwd: folder, env: { ...env, TERM: 'xterm' } });
  const waiting = [...dialogue];
  let [screen, answered] = ['', 0];
  child.stdout.setEncoding('utf8').on('data', (text) => {
    screen += text;
    if (waiting.length === 0 || !screen.includes(waiting[0][0], answered)) return;
    answered = screen.length;
    child.stdin.write(waiting.shift()[1]);
  });
  const [status] = await once(child, 'close');
  return { status, screen };
}

test('a private answer is not echoed, must be typed twice alike, and an empty one takes the default', async () => {
  const prompts = 'vars_prompt: [{name: user, private: false, default: bob}, {name: secret, confirm: true}]';
  const files = { 'play.yml': play(`- debug: {msg: "{{ user }} {{ secret | length }}"}\n${prompts}`) };

  const { status, screen } = await inTerminal(files, 'tsible-playbook play.yml', [
    ['user [bob]: ', '\r'],
    ['secret: ', 'hunter1\r'],
    ['confirm secret: ', 'other\r'],
    ['secret: ', 'hunter22\r'],
    ['confirm secret: ', 'hunter22\r'],
  ]);

  expect([status, screen]).toEqual([0, expect.stringContaining('"bob 8"')]);
  expect(screen).not.toContain('hunter');
});

test('Ctrl-C at a hidden prompt ends the run, and leaves the terminal echoing', async () => {
  const files = { 'play.yml': play('- pause: {prompt: Word, echo: false}\n- debug: {msg: later}') };

  const { screen } = await inTerminal(files, 'tsible-playbook play.yml; echo "rc=$?"; stty -a', [
    ['hidden):', 'ab\x03'],
  ]);

  expect(screen).toMatch(/rc=99.* echo /s);
  expect(screen).not.toContain('later');
});

test('a terminal gets colour unless NO_COLOR is set, and never the control sequences of a host', async () => {
  const command = String.raw`tsible a -m shell -a "printf '\033[2J'"`;

  const [coloured, plain] = await Promise.all([inTerminal({}, command), inTerminal({}, `NO_COLOR=1 ${command}`)]);

  expect(coloured.screen).toContain('\x1b[0;33ma | CHANGED');
  expect(plain.screen).toBe('a | CHANGED | rc=0 >>\r\n\\x1b[2J\r\n');
});

test('a long task has a waiting line, except under CI', async () => {
  const command = 'tsible a -a "sleep 6"';

  const runs = await Promise.all([inTerminal({}, command), inTerminal({}, `CI=true ${command}`)]);

  expect(runs.map(({ screen }) => /\r(?!\n)/.test(screen))).toEqual([true, false]);
});

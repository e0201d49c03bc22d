// A shell in a real pseudo-terminal, on a tmux server of its own.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';

export function openTerminal({ cwd, env = { ...process.env, CI: '' }, columns = 80, rows = 24 }) {
  const folder = mkdtempSync(join(tmpdir(), 'tmux-'));
  const tmux = (...args) =>
    execFileSync('tmux', ['-u', '-f', '/dev/null', '-S', join(folder, 'socket'), ...args], {
      cwd,
      env: { ...env, LANG: 'C.UTF-8' },
      encoding: 'utf8',
    });
  const size = (x, y) => ['-x', String(x), '-y', String(y)];
  tmux('new-session', '-d', ...size(columns, rows), 'env', 'PS1=$ ', 'HISTFILE=', 'bash', '--norc', '--noediting');
  tmux('set-option', '-g', 'status', 'off', ';', 'resize-window', ...size(columns, rows));
  const screen = (...options) => tmux('capture-pane', '-p', ...options);

  return {
    tmux,
    screen,
    /** With the scrollback, and with wrapped lines joined. */
    history: () => screen('-J', '-S', '-'),
    /** By tmux's names, such as `Down` and `C-c`. */
    press: (...keys) => tmux('send-keys', ...keys),
    enter: (line) => tmux('send-keys', '-l', `${line}\r`),
    paste: (text) => tmux('set-buffer', text, ';', 'paste-buffer', '-p'),
    resize: (x, y) => tmux('resize-window', ...size(x, y)),
    /** Resolves to the first screen that has all of these texts or patterns. */
    async until(...wanted) {
      const deadline = Date.now() + 60_000;
      for (;;) {
        const text = screen();
        if (wanted.every((part) => (typeof part === 'string' ? text.includes(part) : part.test(text)))) return text;
        if (Date.now() > deadline) throw new Error(`The screen never showed ${wanted.join(' and ')}:\n${text}`);
        await setTimeout(25);
      }
    },
    close() {
      tmux('kill-server');
      rmSync(folder, { recursive: true });
    },
  };
}

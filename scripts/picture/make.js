// Captures docs/view.svg from a real run in tmux: node scripts/picture/make.js
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { openTerminal } from '../../test/support/tmux.js';
import { svgOf } from './svg.js';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const [columns, rows] = [100, 28];

const cwd = mkdtempSync(join(tmpdir(), 'tsible-picture-'));
cpSync(here('.'), cwd, { recursive: true });
const env = { PATH: `${here('../../node_modules/.bin')}:${process.env.PATH}`, HOME: cwd };
const terminal = openTerminal({ cwd, env, columns, rows });
try {
  terminal.enter('tsible-playbook --tui -i hosts.ini -f 10 deploy.yml');
  await terminal.until('assets 133/240');
  writeFileSync(here('../../docs/view.svg'), svgOf(terminal.screen('-e'), columns, 'tsible-playbook --tui'));
  terminal.press('C-c', 'C-c');
  await terminal.until('Interrupted');
} finally {
  terminal.close();
  rmSync(cwd, { recursive: true });
}

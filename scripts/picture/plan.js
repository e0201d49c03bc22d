// Captures docs/plan.svg from a real plan of lab hosts, which need root: node scripts/picture/plan.js
import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { openTerminal } from '../../test/support/tmux.js';
import { svgOf } from './svg.js';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const [LAB, HOSTS, COLUMNS] = ['art', 8, 104];

const cwd = mkdtempSync(join(tmpdir(), 'tsible-picture-'));
const env = { PATH: `${here('../../node_modules/.bin')}:${process.env.PATH}`, HOME: cwd, ANSIBLE_INVENTORY: 'hosts' };
const run = (program, ...args) => execFileSync(program, args, { cwd, env, encoding: 'utf8' });
const lab = (...args) => run(here('../../test/lab/hosts'), ...args);

const terminal = openTerminal({ cwd, env, columns: COLUMNS, rows: 60 });
try {
  const inventory = readFileSync(lab('up', LAB, String(HOSTS), '--systemd').trim(), 'utf8');
  writeFileSync(join(cwd, 'hosts'), inventory.replace(/^\S*?(\d+)(?= ansible_host)/gm, 'web$1'));
  cpSync(here('site.yml'), join(cwd, 'site.yml'));
  run('tsible-playbook', 'site.yml', '-e', 'release=2.13');
  run('tsible', 'web6', '-b', '-a', 'sed -i s/User=shop/User=root/ /etc/systemd/system/shop.service');
  terminal.enter('tsible-playbook site.yml -e release=2.14 --plan');
  await terminal.until(/^Plan: .*\n\$/m);
  const screen = terminal.screen('-e').replace(/\n[^\n]*\$\s*$/, '');
  writeFileSync(here('../../docs/plan.svg'), svgOf(screen, COLUMNS, 'tsible-playbook --plan'));
} finally {
  terminal.close();
  lab('down', LAB);
  rmSync(cwd, { recursive: true });
}

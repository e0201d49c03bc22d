import { mkdirSync, symlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { project } from './project.js';

const cache = process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache');
const TOOLS = process.env.ECOSYSTEM_TOOLS ?? join(cache, 'tsible/tools');
const COMMAND = fileURLToPath(new URL('../../node_modules/.bin/tsible-playbook', import.meta.url));

/** The commands of a conda-forge package that `test/tools/install` has installed. */
export const commandsOf = (tool) => join(TOOLS, tool, 'bin');

/** The Python libraries of Debian packages that it has unpacked. */
export const librariesOf = (tool) => join(TOOLS, tool, 'usr/lib/python3/dist-packages');

/** Ansible with its collections. */
export const FULL_ANSIBLE_BIN = commandsOf('ansible-13.4.0');

/** A project in which the command `ansible-playbook` is that of `runner`: 'tsible' or 'ansible'. */
export function projectUnder(runner, files) {
  const made = project(files);
  const links = join(made.folder, 'as-ansible');
  mkdirSync(links);
  symlinkSync(COMMAND, join(links, 'ansible-playbook'));
  Object.assign(made.env, {
    PATH: `${runner === 'tsible' ? links : FULL_ANSIBLE_BIN}:${made.env.PATH}`,
    TSIBLE_BRIDGE: FULL_ANSIBLE_BIN,
    ANSIBLE_PYTHON_INTERPRETER: '/usr/bin/python3',
    ANSIBLE_PIPELINING: 'true',
    LANG: 'C.UTF-8',
  });
  return made;
}

// The programs that are compared. Each turns a playbook's arguments into a command.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export const here = (path) => fileURLToPath(new URL(path, import.meta.url));

export const tsible = (args, env) => ({
  argv: [process.execPath, here('../packages/cli/bin/tsible-playbook.js'), ...args],
  env,
});

export const floor = (name, { keyFile, hosts }) => ({
  argv: [process.execPath, here('floor.js'), name, keyFile, ...hosts.map(({ address }) => address)],
});

/** Ansible and Mitogen, as far as their paths are given, with their versions. */
export function rivalsAt({ ansible, mitogen }, stage) {
  if (ansible === undefined && mitogen !== undefined) throw new Error('--mitogen needs --ansible.');
  if (ansible === undefined) return { rivals: {}, versions: {} };
  const bridge = { TSIBLE_BRIDGE: dirname(ansible) };
  const command = (args, env) => ({
    argv: [ansible, ...args],
    // A folder of its own for the shared logins, so that no run inherits those of the last.
    env: { ANSIBLE_PIPELINING: '1', ANSIBLE_SSH_CONTROL_PATH_DIR: join(stage.folder, stage.fresh('cp')), ...env },
  });
  const rivals = { ansible: (args) => command(args) };
  const versions = { ansible: ansibleVersion(ansible) };
  if (mitogen === undefined) return { rivals, versions, bridge };
  const plugins = resolve(mitogen, 'ansible_mitogen/plugins/strategy');
  if (!existsSync(plugins)) throw new Error(`${mitogen} is not a checkout of Mitogen: it has no ${plugins}.`);
  rivals.mitogen = (args) => command(args, { ANSIBLE_STRATEGY: 'mitogen_linear', ANSIBLE_STRATEGY_PLUGINS: plugins });
  const source = readFileSync(join(mitogen, 'mitogen/__init__.py'), 'utf8');
  versions.mitogen = /^__version__ = \((.*)\)/m.exec(source)?.[1].replaceAll("'", '').replaceAll(', ', '.');
  return { rivals, versions, bridge };
}

function ansibleVersion(path) {
  try {
    return /core ([^\]]+)/.exec(execFileSync(path, ['--version'], { encoding: 'utf8', input: '' }))?.[1];
  } catch (error) {
    throw new Error(`--ansible must be the path of ansible-playbook, but ${path} does not run: ${error.message}`);
  }
}

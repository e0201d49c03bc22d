import { execFileSync } from 'node:child_process';
import { readFileSync, realpathSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import type { Settings } from '../config/index.js';
import { isDirectory, isExecutable, type ProgramOptions } from '../files/index.js';
import { sitePackagesOf } from './static-routes.js';

const COMMAND = 'ansible-playbook';

/** The command line of the Python that Ansible is installed in, or why there is none. */
export type Installation = { readonly python: readonly string[] } | { readonly obstacle: string };

export const INSTALL_ADVICE =
  'Install ansible-core 2.16 to 2.20, for example with `pipx install "ansible-core==2.20.*"`.';

/** `choice` is the setting `bridge`: `auto`, `off`, or the path of ansible-playbook, of its folder or of its Python. */
export function locateAnsible(choice: string, { cwd, env }: ProgramOptions): Installation {
  if (choice === 'off') return { obstacle: "The bridge to Ansible is off: see the setting 'bridge'." };
  const places =
    choice === 'auto'
      ? (env.PATH ?? '')
          .split(':')
          .filter((folder) => folder.startsWith('/'))
          .map((folder) => join(folder, COMMAND))
      : [resolve(cwd, choice)].map((path) => (isDirectory(path) ? join(path, COMMAND) : path));
  for (const program of places.filter(isExecutable)) {
    const python = pythonOf(program, { cwd, env });
    if (python !== undefined) return { python };
  }
  if (choice === 'auto') return { obstacle: `The bridge found no ${COMMAND} on the PATH. ${INSTALL_ADVICE}` };
  return { obstacle: `The setting 'bridge' names '${choice}', which is neither Ansible's ${COMMAND} nor a Python.` };
}

/** The directory of the collections that were installed together with Ansible, if they are to be searched. */
export function sitePackagesRoots(settings: Settings, options: ProgramOptions): string[] {
  if (!settings.scansSitePackages) return [];
  const installation = locateAnsible(settings.bridge, options);
  const python = 'python' in installation ? installation.python.find((word) => word.includes('python')) : undefined;
  const directory = python === undefined ? undefined : sitePackagesOf(python);
  return directory === undefined ? [] : [directory];
}

function pythonOf(program: string, { cwd, env }: ProgramOptions): string[] | undefined {
  if (basename(program).startsWith('python')) return [program];
  // A link from `tsible-link`.
  if (basename(realpathSync(program)).startsWith('tsible')) return undefined;
  const line = /^#!(.*python.*)/.exec(readFileSync(program, 'utf8'))?.[1];
  if (line !== undefined) return line.trim().split(/\s+/);
  try {
    // A wrapper, such as pyenv's. It may also be tsible itself under Ansible's name, which names no Python.
    const stdio = ['ignore', 'pipe', 'ignore'] as const;
    const about = execFileSync(program, ['--version'], {
      cwd,
      env,
      stdio: [...stdio],
      encoding: 'utf8',
      timeout: 30_000,
    });
    return /^\s*python version = .*\((\/.+)\)$/m.exec(about)?.slice(1);
  } catch {
    return undefined;
  }
}

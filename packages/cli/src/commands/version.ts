import { basename } from 'node:path';
import type { Settings } from '@tsible/library';
import { pythonText } from '@tsible/library/commands';
import manifest from '../../../../package.json' with { type: 'json' };

/** Whether the command was started through a link such as `ansible-playbook`, by a tool that expects Ansible. */
export function hasAnsibleName(): boolean {
  return basename(process.argv[1] ?? '').startsWith('ansible');
}

/** It has no line for Python, which is how the bridge tells a wrapper of tsible from one of Ansible. */
export function versionText(command: string, settings: Settings): string {
  const [core, file] = [settings.get('ansible_version'), `config file = ${settings.file ?? 'None'}`];
  const lines = hasAnsibleName()
    ? [
        `${command.replace('tsible', 'ansible')} [core ${core}]`,
        file,
        `configured module search path = ${pythonText(settings.get('library') ?? [])}`,
        `ansible collection location = ${[settings.get('collections_path')].flat().join(':')}`,
        `executable location = ${process.argv[1]}`,
        `tsible version = ${manifest.version}`,
      ]
    : [`${command} ${manifest.version} [as ansible-core ${core}]`, file];
  return [...lines, `node version = ${process.version}`].join('\n  ');
}

// The Python plugins that Ansible runs without a task naming them. Their files are read as text, so that Python starts
// only if one of them will run.
import { join } from 'node:path';
import type { Settings } from '../../../config/index.js';
import { ParseError, type TsibleError } from '../../../errors/index.js';
import { listDirectory, readBytes } from '../../../files/index.js';
import { pluginFiles, withSubfolders } from './folders.js';

export type PluginKind = 'vars' | 'callback' | 'connection' | 'become';

export interface PluginFile {
  readonly name: string;
  readonly path: string;
  readonly source: string;
}

/** A plugin of the project with one of these names takes the place of tsible's own. */
const BUILT_IN = {
  connection: ['ssh', 'local', 'paramiko_ssh', 'docker', 'podman'],
  become: ['sudo', 'su', 'doas'],
};

/** The plugins in the directories that the settings name. */
export function configuredPlugins(kind: PluginKind, settings: Settings): PluginFile[] {
  return withSubfolders(settings[`${kind}PluginPath`]).flatMap(pluginsIn);
}

/** The plugins beside a playbook or in a role. */
export function pluginsOf(kind: PluginKind, directory: string): PluginFile[] {
  return pluginsIn(join(directory, `${kind}_plugins`));
}

/** Whether a vars plugin runs without being listed in `vars_plugins_enabled`. */
export function isAutomaticVarsPlugin({ source }: PluginFile): boolean {
  return source.includes('VarsModule') && !/^\s*REQUIRES_ENABLED\s*=\s*True\b/m.test(source);
}

export function replacesBuiltIn(kind: keyof typeof BUILT_IN, { name }: PluginFile): boolean {
  return BUILT_IN[kind].includes(name);
}

/** Whether any role that a play in `directory` could include by a short name has a plugin that can change a result. */
export function someRoleNeedsBridge(directory: string, { rolesPath }: Settings): boolean {
  const needsBridge = (role: string): boolean =>
    pluginsOf('vars', role).some(isAutomaticVarsPlugin) ||
    (['connection', 'become'] as const).some((kind) =>
      pluginsOf(kind, role).some((file) => replacesBuiltIn(kind, file)),
    );
  return [join(directory, 'roles'), ...rolesPath].some((root) =>
    listDirectory(root).some((role) => needsBridge(join(root, role))),
  );
}

export interface NamedPlugin {
  readonly name: string;
  readonly path?: string | null | undefined;
}

/** Names a plugin and its file, at the start of a sentence. */
export function titleOf(kind: PluginKind | 'cache', { name, path }: NamedPlugin): string {
  return `The ${kind} plugin '${name}'${path ? ` (${path})` : ''}`;
}

/** `obstacle` says why there is no bridge. */
export function refusalOf(kind: PluginKind | 'cache', plugin: NamedPlugin, obstacle: string): TsibleError {
  const message = `${titleOf(kind, plugin)} needs the bridge to Ansible, and the result could differ without it.`;
  return new ParseError('plugin-unrun', message, { hint: `${obstacle} Or remove the plugin, if it is not needed.` });
}

function pluginsIn(folder: string): PluginFile[] {
  return pluginFiles(folder, 'python').map(([name, path]) => ({ name, path, source: readBytes(path).toString() }));
}

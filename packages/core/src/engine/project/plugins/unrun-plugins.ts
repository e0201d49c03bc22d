// Python plugins that Ansible would run without a task naming them, and that tsible cannot run.
import { basename, join } from 'node:path';
import { withoutBuiltin } from '../../../ansible-syntax/index.js';
import type { Settings } from '../../../config/index.js';
import { ParseError, type TsibleError } from '../../../errors/index.js';
import { listDirectory, readBytes } from '../../../files/index.js';
import { withSubfolders } from './folders.js';

/** A plugin of the project with one of these names takes the place of Ansible's own. */
const BUILT_IN = {
  connection: ['ssh', 'local', 'paramiko_ssh', 'docker', 'podman'],
  become: ['sudo', 'su', 'doas'],
};

interface PluginFile {
  readonly name: string;
  readonly path: string;
  readonly source: string;
}

/** The plugins that settings bring in. Each is a reason to stop the run. */
export function unrunConfiguredPlugins(settings: Settings): TsibleError[] {
  const enabled = settings.varsPlugins.filter((name) => withoutBuiltin(name) !== 'host_group_vars');
  const from = (setting: string) => `Its folder is in the setting ${setting}.`;
  const inPath = (path: readonly string[]): PluginFile[] => withSubfolders(path).flatMap(pluginsIn);
  return [
    ...enabled.map((name) =>
      refusal(`The vars plugin '${name}'`, 'It is named in vars_plugins_enabled (ANSIBLE_VARS_ENABLED).'),
    ),
    ...varsPlugins(inPath(settings.varsPluginPath), from('vars_plugins (ANSIBLE_VARS_PLUGINS)')),
    ...replacements(
      'connection',
      inPath(settings.connectionPluginPath),
      from('connection_plugins (ANSIBLE_CONNECTION_PLUGINS)'),
    ),
    ...replacements('become', inPath(settings.becomePluginPath), from('become_plugins (ANSIBLE_BECOME_PLUGINS)')),
    ...activeCallbacks(inPath(settings.callbackPluginPath), settings).map((plugin) =>
      refusal(titleOf('callback', plugin), from('callback_plugins (ANSIBLE_CALLBACK_PLUGINS)')),
    ),
  ];
}

/** The same for the folder of a playbook or role. */
export function unrunPluginsOf(directory: string): TsibleError[] {
  const why = 'Ansible loads it because it lies beside a playbook or in a role.';
  return [
    ...varsPlugins(pluginsIn(join(directory, 'vars_plugins')), why),
    ...replacements('connection', pluginsIn(join(directory, 'connection_plugins')), why),
    ...replacements('become', pluginsIn(join(directory, 'become_plugins')), why),
  ];
}

/** A callback beside a playbook changes no host, and no setting can turn it off, so it gets only a warning. */
export function callbackWarningsOf(directory: string, settings: Settings): string[] {
  return activeCallbacks(pluginsIn(join(directory, 'callback_plugins')), settings).map(
    (plugin) => `${titleOf('callback', plugin)} is not run.`,
  );
}

/** Whether any role that a play in `directory` could include by a short name has such a plugin. */
export function someRoleHasUnrunPlugins(directory: string, { rolesPath }: Settings): boolean {
  return [join(directory, 'roles'), ...rolesPath].some((root) =>
    listDirectory(root).some((role) => unrunPluginsOf(join(root, role)).length > 0),
  );
}

/** One that waits to be enabled is refused by its name in the setting. */
function varsPlugins(files: readonly PluginFile[], why: string): TsibleError[] {
  return files
    .filter(({ source }) => source.includes('VarsModule') && !/^\s*REQUIRES_ENABLED\s*=\s*True\b/m.test(source))
    .map((plugin) => refusal(titleOf('vars', plugin), why));
}

function replacements(kind: keyof typeof BUILT_IN, files: readonly PluginFile[], why: string): TsibleError[] {
  return files.filter(({ name }) => BUILT_IN[kind].includes(name)).map((plugin) => refusal(titleOf(kind, plugin), why));
}

/** A stdout callback only shapes the output, and has a warning of its own. */
function activeCallbacks(files: readonly PluginFile[], { callbacks }: Settings): PluginFile[] {
  return files.filter(
    ({ name, source }) =>
      source.includes('CallbackModule') &&
      !/^\s*CALLBACK_TYPE\s*=\s*['"]stdout['"]/m.test(source) &&
      (callbacks.includes(name) || !/^\s*CALLBACK_NEEDS_(?:ENABLED|WHITELIST)\s*=\s*True\b/m.test(source)),
  );
}

function pluginsIn(folder: string): PluginFile[] {
  return listDirectory(folder)
    .filter((file) => /^[^.].*\.py$/.test(file) && file !== '__init__.py')
    .map((file) => join(folder, file))
    .map((path) => ({ name: basename(path, '.py'), path, source: readBytes(path).toString() }));
}

function titleOf(kind: string, { name, path }: PluginFile): string {
  return `The ${kind} plugin '${name}' (${path})`;
}

function refusal(title: string, why: string): TsibleError {
  return new ParseError('plugin-unrun', `${title} cannot be run by tsible, and the result could differ without it.`, {
    hint: `${why} Remove it if the playbook does not need it, or run this playbook with Ansible.`,
  });
}

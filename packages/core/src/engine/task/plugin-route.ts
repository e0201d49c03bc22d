import { type ConfiguredPlugin, openPluginConnection } from '../../bridge/index.js';
import type { Become, ConnectionSettings, ExecRoute } from '../../host/index.js';
import { convert } from '../../module/index.js';
import { quoteShellWord } from '../../text/index.js';
import { Dict, encode, type Value } from '../../values/index.js';
import type { HostPluginKind } from '../project/plugins/host-plugins.js';
import { titleOf } from '../project/plugins/plugin-files.js';
import type { TargetSources } from './target-sources.js';

type Defaults = Readonly<Record<string, Value | undefined>>;

const ANSIBLE_NAMES = new Map([
  ['docker', 'community.docker.docker'],
  ['podman', 'containers.podman.podman'],
  ['doas', 'community.general.doas'],
]);
const SECRET_VARIABLE = /_(?:pass|password|passphrase|token|api_key|secret(?:_access)?_key)$/;

/**
 * The route to a host whose connection or become method is a Python plugin. Ansible's connection plugins answer the
 * prompts of a become plugin, so if either is bridged, both are.
 */
export async function pluginRouteOf(
  sources: TargetSources,
  connection: ConnectionSettings,
  become: Become | undefined,
): Promise<ExecRoute> {
  const { project, play } = sources.runtime;
  const name = connection.kind === 'plugin' ? connection.name : connection.kind;
  const link = await configure(sources, 'connection', name, await connectionDefaults(sources, connection));
  const method = become && (await configure(sources, 'become', become.method, becomeDefaults(become)));
  const route = { connection: link.plugin, become: method?.plugin ?? null, directory: play.directory };
  const title = method === undefined ? link.title : `${link.title}, with ${method.title.replace('The', 'the')},`;
  return { key: JSON.stringify(route), title, open: () => openPluginConnection(project.bridge, route, title) };
}

async function configure(
  { runtime, variables }: TargetSources,
  kind: HostPluginKind,
  name: string,
  defaults: Defaults,
): Promise<{ plugin: ConfiguredPlugin; title: string }> {
  const { hostPlugins, options } = runtime.project;
  const found = await hostPlugins.require(kind, (hostPlugins.isNative(kind, name) && ANSIBLE_NAMES.get(name)) || name);
  const values = new Dict();
  for (const variable of new Set([...Object.keys(defaults), ...found.variables])) {
    const value = (await variables.variable([variable], (given) => given)) ?? defaults[variable];
    if (value !== undefined) values.set(variable, value);
    if (typeof value === 'string' && SECRET_VARIABLE.test(variable)) options.secrets.add(value);
  }
  return { plugin: { name: found.name, variables: encode(values) }, title: titleOf(kind, found) };
}

/** What keywords and command-line options say, under the names of the variables that would override them. */
async function connectionDefaults(
  { runtime, host, keywords }: TargetSources,
  { kind, shellExecutable }: ConnectionSettings,
): Promise<Defaults> {
  const { settings } = runtime.project;
  return {
    ansible_host: host.name,
    ansible_user: (await keywords.keyword('remote_user', convert.str)) || settings.remoteUser,
    ansible_port: (await keywords.keyword('port', convert.int)) ?? settings.remotePort,
    ansible_password: runtime.passwords.connectionPassword,
    ansible_private_key_file: settings.privateKeyFile,
    ansible_shell_executable: shellExecutable,
    ansible_timeout: settings.timeout,
    ...(kind === 'ssh' && {
      ansible_host_key_checking: settings.hostKeyChecking,
      ansible_ssh_common_args: settings.sshCommonArgs,
      ansible_ssh_extra_args: settings.sshExtraArgs,
      ansible_ssh_timeout: settings.timeout,
      // Ansible's default mechanism starts ansible-playbook itself as ssh's password helper.
      ansible_ssh_password_mechanism: 'sshpass',
    }),
  };
}

function becomeDefaults({ user, password, executable, flags }: Become): Defaults {
  return {
    ansible_become_user: user,
    ansible_become_password: password,
    ansible_become_exe: executable,
    ansible_become_flags: flags?.map(quoteShellWord).join(' '),
  };
}

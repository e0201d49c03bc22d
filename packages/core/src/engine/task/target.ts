import { userInfo } from 'node:os';
import { resolve } from 'node:path';
import { PARAMIKO_VARIABLES, refuseParamikoOptions, type Settings } from '../../config/index.js';
import { expandHome } from '../../files/index.js';
import type { Become, ConnectionSettings, Target } from '../../host/index.js';
import { convert } from '../../module/index.js';
import { splitShellWords } from '../../text/index.js';
import { toText } from '../../values/index.js';
import { shortPluginName } from '../project/plugins/host-plugins.js';
import { becomeNames, NAMES } from './connection-variables.js';
import { resolveContainer } from './container-settings.js';
import type { Item } from './job.js';
import { pluginRouteOf } from './plugin-route.js';
import type { TargetSources } from './target-sources.js';

const { str, int, bool } = convert;

export function targetOf({ job, connectionEvaluator, delegate }: Item): Promise<Target> {
  return resolveTarget({
    runtime: job.runtime,
    host: delegate?.host ?? job.host,
    variables: delegate?.evaluator ?? connectionEvaluator,
    keywords: connectionEvaluator,
  });
}

export async function resolveTarget(sources: TargetSources): Promise<Target> {
  const connection = await resolveConnection(sources);
  const become = await resolveBecome(sources, connection);
  const isNative =
    connection.kind !== 'plugin' &&
    (become === undefined || sources.runtime.project.hostPlugins.isNative('become', become.method));
  return isNative
    ? { connection, become }
    : { connection, become, route: await pluginRouteOf(sources, connection, become) };
}

export async function resolveConnection(sources: TargetSources): Promise<ConnectionSettings> {
  const { runtime, host, variables, keywords } = sources;
  const { settings, options } = runtime.project;
  const written =
    (await variables.variable(NAMES.connection, str)) ??
    (await keywords.keyword('connection', str)) ??
    settings.transport;
  const kind = shortPluginName(written);
  const shellExecutable = (await variables.variable(NAMES.shellExecutable, str)) || configuredShell(settings);
  if (!runtime.project.hostPlugins.isNative('connection', written)) {
    const address = (await variables.variable(NAMES.address, str)) || host.name;
    const user = (await variables.variable(NAMES.user, str)) || (await keywords.keyword('remote_user', str));
    return { kind: 'plugin', name: written, address, user: user || settings.remoteUser, shellExecutable };
  }
  if (kind === 'local') return { kind, directory: runtime.play.directory, shellExecutable };
  if (kind === 'docker' || kind === 'podman') return { ...(await resolveContainer(kind, sources)), shellExecutable };
  if (kind.startsWith('paramiko'))
    refuseParamikoOptions(
      settings,
      PARAMIKO_VARIABLES.filter((name) => variables.scope.get(name) !== undefined),
    );
  const keyFile = (await variables.variable(NAMES.privateKeyFile, str)) || settings.privateKeyFile;
  const keyText = (await variables.variable(NAMES.privateKey, str)) || settings.privateKey;
  const passphrase =
    keyText && ((await variables.variable(NAMES.privateKeyPassphrase, str)) ?? settings.privateKeyPassphrase);
  const provider = (await variables.variable(NAMES.pkcs11Provider, str)) || settings.pkcs11Provider;
  const password = (await variables.variable(NAMES.password, str)) ?? runtime.passwords.connectionPassword;
  const sshArguments = [
    (await variables.variable(NAMES.sshArgs, str)) ?? settings.sshArgs,
    (await variables.variable(NAMES.sshCommonArgs, str)) ?? settings.sshCommonArgs,
    (await variables.variable(NAMES.sshExtraArgs, str)) ?? settings.sshExtraArgs,
  ];
  return {
    kind: 'ssh',
    shellExecutable,
    address: (await variables.variable(NAMES.address, str)) || host.name,
    port: (await variables.variable(NAMES.port, int)) ?? (await keywords.keyword('port', int)) ?? settings.remotePort,
    user:
      (await variables.variable(NAMES.user, str)) ||
      (await keywords.keyword('remote_user', str)) ||
      settings.remoteUser,
    password,
    privateKeyFile: keyFile && !keyText ? resolve(options.cwd, expandHome(keyFile, options.env.HOME)) : undefined,
    privateKey: keyText ? { text: keyText, passphrase } : undefined,
    pkcs11Provider: provider,
    agent: settings.sshAgent === 'none' ? undefined : settings.sshAgent,
    sshArguments: sshArguments.flatMap((text) => splitShellWords(text)),
    sshExecutable: (await variables.variable(NAMES.sshExecutable, str)) ?? settings.sshExecutable,
    hostKeyChecking: (await variables.variable(NAMES.hostKeyChecking, bool)) ?? settings.hostKeyChecking,
    timeoutSeconds: (await variables.variable(NAMES.timeout, int)) ?? settings.timeout,
    retries: (await variables.variable(NAMES.retries, int)) ?? settings.sshRetries,
  };
}

/** The default shell is left undefined, so that all tasks on a host share one connection. */
function configuredShell({ executable }: Settings): string | undefined {
  return executable === '/bin/sh' ? undefined : executable;
}

/** Reads the become settings. Those of the method, such as `sudo`'s, win over the general ones. */
function becomeSettings(settings: Settings, method: string) {
  const own = method === 'sudo' || method === 'su' || method === 'doas' ? method : undefined;
  const option = (name: 'User' | 'Exe' | 'Flags' | 'Password') =>
    (own && settings[`${own}${name}`]) ?? settings[`become${name}`];
  return {
    user: option('User') ?? settings.becomeUser,
    exe: option('Exe'),
    flags: option('Flags'),
    password: option('Password'),
  };
}

async function resolveBecome(
  { runtime, variables, keywords }: TargetSources,
  connection: ConnectionSettings,
): Promise<Become | undefined> {
  const { settings } = runtime.project;
  if (!((await variables.variable(NAMES.become, bool)) ?? (await keywords.keyword('become', bool)) ?? settings.become))
    return undefined;
  const written =
    (await variables.variable(NAMES.becomeMethod, str)) ??
    (await keywords.keyword('become_method', str)) ??
    settings.becomeMethod;
  const method = shortPluginName(written);
  const names = becomeNames(method);
  const configured = becomeSettings(settings, method);
  const user =
    (await variables.variable(names.user, str)) || (await keywords.keyword('become_user', str)) || configured.user;
  const login = connection.kind === 'local' ? userInfo().username : connection.user;
  if (user === login && !settings.becomeAllowSameUser) return undefined;
  const flags =
    (await variables.variable(names.flags, str)) ?? (await keywords.keyword('become_flags', str)) ?? configured.flags;
  return {
    method,
    user,
    password:
      (await variables.variable(names.password, str)) ?? runtime.passwords.becomePassword ?? configured.password,
    executable:
      (await variables.variable(names.exe, str)) ?? (await keywords.keyword('become_exe', str)) ?? configured.exe,
    flags: flags === undefined ? undefined : splitShellWords(flags),
    ...(method === 'sudo' && {
      directory: (await variables.variable(NAMES.sudoDirectory, str)) || settings.sudoDirectory,
    }),
    ...(method === 'su' && {
      prompts: (await variables.variable(NAMES.suPrompts, convert.list))?.map(toText) ?? settings.suPrompts,
    }),
  };
}

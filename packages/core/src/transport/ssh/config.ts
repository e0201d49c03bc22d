import { homedir, hostname, userInfo } from 'node:os';
import { resolve } from 'node:path';
import { globToRegExp } from '../../text/index.js';
import type { ConnectionsOptions, SshSettings } from '../settings.js';
import { cannotConnect } from './errors.js';
import type { Keywords } from './keywords.js';

export type HostKeyPolicy = 'yes' | 'no' | 'ask' | 'accept-new';

/** Everything needed to log in to one host. */
export interface SshConfig {
  readonly hostname: string;
  readonly port: number;
  readonly user: string;
  readonly password: string | undefined;
  /** The PIN of the `pkcs11_provider` token. */
  readonly pin: string | undefined;
  readonly timeoutMs: number;
  readonly identityFiles: readonly string[];
  /** True if the user named the identity files, and they are not OpenSSH's defaults. */
  readonly namesIdentities: boolean;
  readonly agent: string | undefined;
  readonly hostKeyPolicy: HostKeyPolicy;
  readonly userKnownHosts: readonly string[];
  readonly globalKnownHosts: readonly string[];
  readonly proxyCommand: string | undefined;
  /** A path or the ProxyCommand holds a `%` token that only ssh can expand. */
  readonly hasUnknownToken: boolean;
  /** Environment variables to request from the server. */
  readonly environment: Readonly<Record<string, string>>;
  /** Any other keyword's value, unless that is `none`. */
  option(name: string): string | undefined;
  enabled(name: string, byDefault?: boolean): boolean;
}

const POLICIES: Readonly<Record<string, HostKeyPolicy>> = {
  yes: 'yes',
  true: 'yes',
  no: 'no',
  off: 'no',
  false: 'no',
  ask: 'ask',
  'accept-new': 'accept-new',
};

const DEFAULT_PATHS: Readonly<Record<string, readonly string[]>> = {
  identityfile: ['~/.ssh/id_rsa', '~/.ssh/id_ecdsa', '~/.ssh/id_ed25519'],
  userknownhostsfile: ['~/.ssh/known_hosts', '~/.ssh/known_hosts2'],
  globalknownhostsfile: ['/etc/ssh/ssh_known_hosts', '/etc/ssh/ssh_known_hosts2'],
};

const WITH_TOKENS = ['identityfile', 'identityagent', 'userknownhostsfile', 'proxycommand'];
const UNKNOWN_TOKEN = /^(?:[^%]|%[%hprndul])*%[^%hprndul]/;

export function sshConfig(keywords: Keywords, settings: SshSettings, { cwd, env }: ConnectionsOptions): SshConfig {
  const option = (name: string): string | undefined => keywords.get(name)?.[0]?.replace(/^none$/, '') || undefined;
  const enabled = (name: string, byDefault = false): boolean =>
    !/^(no|false)$/i.test(option(name) ?? String(byDefault));
  const host = option('hostname') ?? settings.address;
  const port = portNumber(option('port') ?? '22');
  const user = option('user') ?? userInfo().username;
  const home = env.HOME ?? homedir();
  const tokens = { '%': '%', h: host, p: String(port), r: user, n: settings.address, d: home };
  const path = (text: string): string => {
    const expanded = text.replace(/^~(?=\/|$)/, '%d').replace(/\$\{(\w+)\}/g, (_, name: string) => env[name] ?? '');
    return resolve(cwd, expandTokens(expanded, tokens));
  };
  const paths = (name: string): string[] =>
    (keywords.get(name) ?? DEFAULT_PATHS[name] ?? []).filter((file) => file !== 'none').map(path);
  const proxy = option('proxycommand');
  const agent = agentSocket(keywords.get('identityagent')?.[0], env);
  return {
    hostname: host,
    port,
    user,
    password: (settings.pkcs11Provider === undefined && settings.password) || undefined,
    pin: settings.pkcs11Provider === undefined ? undefined : settings.password,
    timeoutMs: 1000 * (Number(option('connecttimeout')) || settings.timeoutSeconds),
    identityFiles: paths('identityfile'),
    namesIdentities: !DEFAULT_PATHS.identityfile?.every((file) => paths('identityfile').includes(path(file))),
    agent: agent ? path(agent) : undefined,
    hostKeyPolicy: hostKeyPolicy(option('stricthostkeychecking') ?? 'ask'),
    userKnownHosts: paths('userknownhostsfile'),
    globalKnownHosts: paths('globalknownhostsfile'),
    proxyCommand: proxy === undefined ? undefined : expandTokens(proxy, tokens, refuseShellSyntax),
    hasUnknownToken: WITH_TOKENS.some((name) => keywords.get(name)?.some((text) => UNKNOWN_TOKEN.test(text))),
    environment: sentEnvironment(keywords, env),
    option,
    enabled,
  };
}

function expandTokens(
  text: string,
  tokens: Readonly<Record<string, string>>,
  check = (value: string) => value,
): string {
  return text.replace(/%(.)/g, (written, letter: string) => {
    const value = tokens[letter] ?? (letter === 'u' ? userInfo().username : letter === 'l' ? hostname() : undefined);
    return value === undefined ? written : check(value);
  });
}

function refuseShellSyntax(value: string): string {
  if (!/^-|[\s'"`$\\;&|<>(){}*?]/.test(value)) return value;
  throw cannotConnect('ssh-config', `'${value}' cannot go into a ProxyCommand, because a shell would interpret it.`);
}

function portNumber(text: string): number {
  const port = Number(text);
  if (Number.isInteger(port) && port > 0 && port < 65536) return port;
  throw cannotConnect('ssh-config', `'${text}' is not a port number.`);
}

function hostKeyPolicy(text: string): HostKeyPolicy {
  const policy = POLICIES[text.toLowerCase()];
  if (policy !== undefined) return policy;
  throw cannotConnect('ssh-config', `StrictHostKeyChecking must be yes, no, ask or accept-new, not '${text}'.`);
}

function agentSocket(written = 'SSH_AUTH_SOCK', env: ConnectionsOptions['env']): string | undefined {
  if (written === 'none') return undefined;
  return written === 'SSH_AUTH_SOCK' || /^\$\w/.test(written) ? env[written.replace('$', '')] : written;
}

function sentEnvironment(keywords: Keywords, env: ConnectionsOptions['env']): Record<string, string> {
  const patterns = (keywords.get('sendenv') ?? []).map(globToRegExp);
  const sent = Object.keys(env).filter((name) => patterns.some((pattern) => pattern.test(name)));
  const set = (keywords.get('setenv') ?? []).map((pair) => pair.split(/=(.*)/s, 2));
  return Object.fromEntries([...sent.map((name) => [name, env[name] ?? '']), ...set]);
}

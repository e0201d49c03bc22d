import { unescape as percentDecode } from 'node:querystring';
import { type Host, ModuleError } from '@tsible/core/module';
import { basicAuthorization } from './message.js';

export interface CredentialOptions {
  readonly url_username?: string | undefined;
  readonly url_password?: string | undefined;
  readonly force_basic_auth: boolean;
  readonly use_netrc: boolean;
  readonly use_gssapi?: boolean;
}

export interface Credentials {
  readonly authorization: string;
  /** Whether they are sent before the server asks. */
  readonly unasked: boolean;
}

/** From the task's options, or else from the URL, or else from the target's netrc file. */
export async function credentialsFor(
  url: URL,
  options: CredentialOptions,
  host: Host,
): Promise<Credentials | undefined> {
  if (options.use_gssapi) throw new ModuleError('option-unimplemented', "The option 'use_gssapi' is not implemented.");
  const { url_username: user, url_password: password = '', force_basic_auth: unasked } = options;
  if (user) return { authorization: basicAuthorization(user, password), unasked };
  if (url.username)
    return { authorization: basicAuthorization(percentDecode(url.username), percentDecode(url.password)), unasked };
  if (!options.use_netrc) return undefined;
  const { env } = await host.identity();
  const path = env.NETRC ?? (await host.expandPath('~/.netrc'));
  const [file] = (await host.files.inspect([{ path, follow: true, contentUpTo: Number.POSITIVE_INFINITY }])).files;
  const login = findLogin(file.content?.toString() ?? '', url.hostname);
  return login && { authorization: basicAuthorization(login.user, login.password), unasked: true };
}

export function findLogin(netrc: string, hostname: string): { user: string; password: string } | undefined {
  const text = netrc.replace(/^\s*#.*|^\s*macdef\b.*(?:\n.+)*/gm, '');
  const words = Array.from(text.matchAll(/"((?:[^"\\]|\\.)*)"|\S+/g), ([word, quoted]) =>
    (quoted ?? word).replace(/\\(.)/g, '$1'),
  );
  const machines = new Map<string | undefined, Map<string, string>>();
  let fields = new Map<string, string>();
  for (let keyword = words.shift(); keyword !== undefined; keyword = words.shift()) {
    if (keyword === 'machine' || keyword === 'default') {
      fields = new Map();
      machines.set(keyword === 'machine' ? words.shift() : undefined, fields);
    } else fields.set(keyword, words.shift() ?? '');
  }
  const entry = machines.get(hostname) ?? machines.get(undefined);
  const [user, password] = [entry?.get('login') ?? entry?.get('user'), entry?.get('password')];
  return user && password ? { user, password } : undefined;
}

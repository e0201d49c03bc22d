import { unescape as percentDecode } from 'node:querystring';
import { TsibleError } from '../errors/index.js';
import { encodeLossless } from '../text/index.js';
import { endpointOf } from './url.js';

export interface CredentialOptions {
  readonly url_username?: string | undefined;
  readonly url_password?: string | undefined;
  readonly force_basic_auth: boolean;
  readonly use_netrc: boolean;
  readonly use_gssapi?: boolean;
}

export interface Login {
  readonly user: string;
  readonly password: string;
}

export interface Credentials extends Login {
  /** Whether they are sent, as Basic authentication, before the server asks. */
  readonly isPreemptive: boolean;
}

/** From the options, or else from the URL, or else from the netrc file. */
export async function credentialsFor(
  url: URL,
  options: CredentialOptions,
  readNetrc: () => Promise<string>,
): Promise<Credentials | undefined> {
  if (options.use_gssapi) throw new TsibleError('option-unimplemented', "The option 'use_gssapi' is not implemented.");
  const { url_username: user, url_password: password = '', force_basic_auth: isPreemptive } = options;
  if (user) return { user, password, isPreemptive };
  if (url.username) return { user: percentDecode(url.username), password: percentDecode(url.password), isPreemptive };
  const login = options.use_netrc ? findLogin(await readNetrc(), endpointOf(url).address) : undefined;
  return login && { ...login, isPreemptive: true };
}

export function basicAuthorization(user: string, password: string): string {
  return `Basic ${encodeLossless(`${user}:${password}`).toString('base64')}`;
}

function findLogin(netrc: string, hostname: string): Login | undefined {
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

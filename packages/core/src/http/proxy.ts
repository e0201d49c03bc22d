import { unescape as percentDecode } from 'node:querystring';
import { TsibleError } from '../errors/index.js';
import { basicAuthorization } from './credentials.js';
import { endpointOf } from './url.js';

/** The proxy that an environment names for a URL. Lower-case variables win, as in Python. */
export function proxyFor(url: URL, env: Readonly<Record<string, string | undefined>>): URL | undefined {
  const variable = (name: string): string => env[name] ?? env[name.toUpperCase()] ?? '';
  const name = `${url.protocol.slice(0, -1)}_proxy`;
  const proxy = variable(name).trim();
  if (proxy === '' || isExempt(url, variable('no_proxy'))) return undefined;
  // A password may hold `/`, `?` and `#` unescaped, which would otherwise end the host's name.
  const [, scheme = 'http://', login = '', rest = ''] = /^(\w+:\/\/)?(.*@)?(.*)$/s.exec(proxy) ?? [];
  const text = `${scheme}${login.replace(/[/?#\\]/g, encodeURIComponent)}${rest}`;
  if (URL.canParse(text) && /^https?:/i.test(text)) return new URL(text);
  // The value is left out of the message, since it may hold a password.
  throw new TsibleError('proxy-invalid', `${name} is not the URL of an HTTP proxy.`);
}

function isExempt(url: URL, exemptions: string): boolean {
  const { address, port } = endpointOf(url);
  const names = exemptions.split(',').map((name) => name.trim().toLowerCase().replace(/^\.+/, ''));
  const covers = (name: string) =>
    [address, url.hostname, `${url.hostname}:${port}`].some((host) => host === name || host.endsWith(`.${name}`));
  return exemptions.trim() === '*' || names.some((name) => name !== '' && covers(name));
}

export function proxyHeaders({ username, password }: URL): Record<string, string> {
  return username === ''
    ? {}
    : { 'proxy-authorization': basicAuthorization(percentDecode(username), percentDecode(password)) };
}

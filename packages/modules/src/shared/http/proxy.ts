import { unescape as percentDecode } from 'node:querystring';
import { ModuleError } from '@tsible/core/module';
import { basicAuthorization, endpointOf } from './message.js';

/** The proxy that the target's environment names for a URL. Lower-case variables win, as in Python. */
export function proxyFor(url: URL, env: Readonly<Record<string, string>>): URL | undefined {
  const variable = (name: string): string => env[name] ?? env[name.toUpperCase()] ?? '';
  const name = `${url.protocol.slice(0, -1)}_proxy`;
  const proxy = variable(name);
  if (proxy === '' || isExempt(url, variable('no_proxy'))) return undefined;
  const text = proxy.includes('://') ? proxy : `http://${proxy}`;
  // The value is left out of the message, since it may hold a password.
  if (!URL.canParse(text) || !/^https?:/i.test(text))
    throw new ModuleError('proxy-invalid', `${name} is not the URL of an HTTP proxy.`);
  return new URL(text);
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

// One GET from the controller. `fetch` cannot skip the check of a certificate or use a proxy.
import { once } from 'node:events';
import { type ClientRequest, type IncomingMessage, request as plainRequest } from 'node:http';
import { type RequestOptions, request as secureRequest } from 'node:https';
import { isIP } from 'node:net';
import { connect } from 'node:tls';
import { urlToHttpOptions } from 'node:url';
import type { TemplateEnvironment } from '../templar.js';

export async function get(url: URL, options: RequestOptions, proxy: URL | undefined): Promise<IncomingMessage> {
  const [response] = await once((await open(url, options, proxy)).end(), 'response');
  return response;
}

async function open(url: URL, options: RequestOptions, proxy: URL | undefined): Promise<ClientRequest> {
  if (proxy === undefined)
    return (url.protocol === 'https:' ? secureRequest : plainRequest)(url, { ...options, agent: false });
  const { auth, hostname, port } = urlToHttpOptions(proxy);
  const pass = auth ? { 'proxy-authorization': `Basic ${Buffer.from(auth).toString('base64')}` } : {};
  const via = { hostname, port, signal: options.signal, agent: false };
  if (url.protocol !== 'https:') {
    const headers = { ...options.headers, ...pass, host: url.host };
    return plainRequest({ ...via, path: url.origin + url.pathname + url.search, headers, auth: options.auth });
  }
  const tunnel = plainRequest({ ...via, method: 'CONNECT', path: `${url.hostname}:${url.port || 443}`, headers: pass });
  const [{ statusCode }, socket] = await once(tunnel.end(), 'connect');
  if (statusCode !== 200) {
    socket.destroy();
    throw new Error(`the proxy answered ${statusCode}`);
  }
  const host = urlToHttpOptions(url).hostname ?? '';
  const { ca, ciphers, rejectUnauthorized } = options;
  const tls = { socket, host, servername: isIP(host) ? undefined : host, ca, ciphers, rejectUnauthorized };
  return secureRequest(url, { ...options, defaultPort: 443, createConnection: () => connect(tls) });
}

export function proxyFor({ protocol, hostname, host }: URL, env: TemplateEnvironment['env']): URL | undefined {
  const setting = (name: string): string => env[name] ?? env[name.toUpperCase()] ?? '';
  const exempt = setting('no_proxy')
    .split(',')
    .map((entry) => entry.trim().replace(/^\./, '').toLowerCase());
  const isExempt = exempt.some(
    (entry) => entry === '*' || [hostname, host].some((name) => `.${name}`.endsWith(`.${entry}`)),
  );
  const proxy = setting(`${protocol.slice(0, -1)}_proxy`);
  return proxy === '' || isExempt ? undefined : new URL(proxy.includes('://') ? proxy : `http://${proxy}`);
}

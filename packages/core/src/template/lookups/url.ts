import { readFile } from 'node:fs/promises';
import type { RequestOptions } from 'node:https';
import { buffer } from 'node:stream/consumers';
import { reasonOf, ValueError } from '../../errors/index.js';
import { Dict, decodeLossless, splitLines, toText } from '../../values/index.js';
import { arg, defineAsyncLookup } from '../define.js';
import type { ArgValues } from '../signature.js';
import type { TemplateEnvironment } from '../templar.js';

const MAX_REDIRECTS = 10;
const OPTIONS = {
  validate_certs: arg.flag(true),
  split_lines: arg.flag(true),
  use_proxy: arg.flag(true),
  username: arg.optional(arg.text()),
  password: arg.optional(arg.text()),
  headers: arg.dict(new Dict()),
  force: arg.flag(false),
  timeout: arg.text('10'),
  http_agent: arg.str('ansible-httpget'),
  force_basic_auth: arg.flag(false),
  follow_redirects: arg.text('urllib2'),
  unix_socket: arg.optional(arg.str()),
  ca_path: arg.optional(arg.str()),
  unredirected_headers: arg.list([]),
  ciphers: arg.optional(arg.list()),
  use_gssapi: arg.flag(false),
  use_netrc: arg.flag(false),
};

type Options = ArgValues<typeof OPTIONS>;

export const url = defineAsyncLookup({
  name: 'ansible.builtin.url',
  term: arg.str(),
  options: OPTIONS,
  async run(addresses, options, { environment }) {
    if (options.use_gssapi || options.use_netrc)
      throw new ValueError('not-implemented', "'use_gssapi' and 'use_netrc' are not implemented");
    const texts: string[] = [];
    for (const address of addresses) {
      const body = await download(address, options, environment).catch((cause: unknown) => {
        throw new ValueError(
          'download-failed',
          `cannot get ${address.replace(/\/\/[^/]*@/, '//')}: ${reasonOf(cause)}`,
          { cause },
        );
      });
      texts.push(decodeLossless(body));
    }
    return options.split_lines ? texts.flatMap((text) => splitLines(text)) : texts;
  },
});

async function download(address: string, options: Options, { env, signal }: TemplateEnvironment): Promise<Buffer> {
  const { get, proxyFor } = await import('./http.js');
  const first = new URL(address);
  if (first.protocol === 'file:') return readFile(first);
  const limited = AbortSignal.any([signal, AbortSignal.timeout(Math.ceil(Number(options.timeout) * 1000))]);
  const shared = { ...(await connectionOptions(options)), signal: limited };
  let [target, challenged] = [first, options.force_basic_auth];
  for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
    // Credentials go only to the server that the user named.
    const atHome = target.origin === first.origin;
    const auth =
      atHome && challenged && options.username ? { auth: `${options.username}:${options.password ?? ''}` } : {};
    const headers = headersFor(options, { redirected: target !== first, atHome });
    const proxy = options.use_proxy && !options.unix_socket ? proxyFor(target, env) : undefined;
    const response = await get(target, { ...shared, ...auth, headers }, proxy);
    const [body, status, { location }] = [await buffer(response), response.statusCode ?? 0, response.headers];
    if (status < 300) return body;
    if (status === 401 && options.username && !challenged) challenged = true;
    else if (status < 400 && location && !/^(?:no|none|false)$/i.test(options.follow_redirects))
      target = new URL(location, target);
    else throw new Error(`HTTP Error ${status}: ${response.statusMessage}`);
  }
  throw new Error('it redirects without end');
}

async function connectionOptions({ validate_certs, ca_path, ciphers, unix_socket }: Options): Promise<RequestOptions> {
  return {
    rejectUnauthorized: validate_certs,
    ca: ca_path === undefined ? undefined : await readFile(ca_path),
    ciphers: ciphers?.map(toText).join(':'),
    socketPath: unix_socket,
  };
}

function headersFor(
  options: Options,
  { redirected, atHome }: { redirected: boolean; atHome: boolean },
): Record<string, string> {
  const dropped = [
    ...(redirected ? options.unredirected_headers.map(toText) : []),
    ...(atHome ? [] : ['authorization', 'cookie']),
  ];
  const given = Array.from(options.headers, ([name, value]) => [toText(name).toLowerCase(), toText(value)] as const);
  return {
    'user-agent': options.http_agent,
    ...(options.force ? { 'cache-control': 'no-cache' } : {}),
    ...Object.fromEntries(given.filter(([name]) => !dropped.some((other) => other.toLowerCase() === name))),
  };
}

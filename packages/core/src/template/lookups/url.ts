import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { reasonOf, ValueError } from '../../errors/index.js';
import {
  controllerNetrc,
  controllerSender,
  credentialsFor,
  fetchResponse,
  REDIRECT_POLICIES,
  RequestError,
  WrittenUrl,
} from '../../http/index.js';
import { decodeLossless } from '../../text/index.js';
import { Dict, splitLines, toText, type Value } from '../../values/index.js';
import { arg, defineAsyncLookup, type Lookup } from '../define.js';
import type { Arg, ArgValues } from '../signature.js';
import type { TemplateEnvironment } from '../templar.js';

/** A list, or text with commas between its items. */
const words: Arg<readonly string[]> = {
  expects: 'a list',
  read: (value) => ({
    value: (Array.isArray(value) ? value.map(toText) : toText(value).split(',')).map((word) => word.trim()),
  }),
};

const seconds: Arg<number> = {
  expects: 'a number of seconds',
  read: (value) => (Number(toText(value)) > 0 ? { value: Number(toText(value)) } : undefined),
  fallback: { value: 10 },
};

const OPTIONS = {
  validate_certs: arg.flag(true),
  split_lines: arg.flag(true),
  use_proxy: arg.flag(true),
  username: arg.optional(arg.text()),
  password: arg.optional(arg.text()),
  headers: arg.dict(new Dict()),
  force: arg.flag(false),
  timeout: seconds,
  http_agent: arg.str('ansible-httpget'),
  force_basic_auth: arg.flag(false),
  follow_redirects: arg.text('urllib2'),
  unix_socket: arg.optional(arg.str()),
  ca_path: arg.optional(arg.str()),
  unredirected_headers: arg.optional(words),
  ciphers: arg.optional(words),
  use_gssapi: arg.flag(false),
  use_netrc: arg.flag(true),
};

type Options = ArgValues<typeof OPTIONS>;

/** The options that a variable `ansible_lookup_url_NAME` or a setting can give, with that NAME. */
const CONFIGURABLE = Object.entries({
  force: 'force',
  timeout: 'timeout',
  http_agent: 'agent',
  force_basic_auth: 'force_basic_auth',
  follow_redirects: 'follow_redirects',
  unix_socket: 'unix_socket',
  ca_path: 'ca_path',
  unredirected_headers: 'unredir_headers',
  ciphers: 'ciphers',
  use_gssapi: 'use_gssapi',
  use_netrc: 'use_netrc',
});

const withGivenOptions = defineAsyncLookup({
  name: 'ansible.builtin.url',
  term: arg.str(),
  options: OPTIONS,
  async run(addresses, options, { environment }) {
    const texts: string[] = [];
    for (const address of addresses) {
      const body = await download(address, options, environment).catch((cause: unknown) => {
        environment.signal.throwIfAborted();
        const reason = cause instanceof RequestError ? cause.reason : reasonOf(cause);
        const message = `cannot get ${address.replace(/\/\/[^/]*@/, '//')}: ${reason}`;
        throw new ValueError('download-failed', message, { cause });
      });
      texts.push(decodeLossless(body));
    }
    return options.split_lines ? texts.flatMap((text) => splitLines(text)) : texts;
  },
});

/** The call's own options win over variables, and those over settings. */
export const url: Lookup = {
  ...withGivenOptions,
  run(terms, keywords, context) {
    const options = new Map<string, Value>(keywords);
    for (const [option, name] of CONFIGURABLE.filter(([option]) => !keywords.has(option))) {
      const value = context.variable(`ansible_lookup_url_${name}`) ?? context.environment.setting(`url.${option}`);
      if (value !== undefined && value !== null) options.set(option, value);
    }
    return withGivenOptions.run(terms, options, context);
  },
};

async function download(address: string, options: Options, environment: TemplateEnvironment): Promise<Buffer> {
  const url = WrittenUrl.from(address);
  if (url?.protocol === 'file:') return readFile(url);
  if (url === undefined || !/^https?:$/.test(url.protocol))
    throw new RequestError('only http, https and file URLs are implemented');
  const [ca_path, unix_socket] = [options.ca_path, options.unix_socket].map(
    (path) => path && resolve(environment.cwd, path),
  );
  const login = { ...options, url_username: options.username, url_password: options.password };
  const response = await fetchResponse(
    controllerSender(environment, { ...options, ca_path, unix_socket }),
    { url, method: 'GET', headers: headersOf(options) },
    {
      follow_redirects: redirectPolicyOf(options.follow_redirects),
      unredirected_headers: options.unredirected_headers ?? [],
      http_agent: options.http_agent,
      decompress: true,
    },
    await credentialsFor(url, login, () => controllerNetrc(environment.env)),
  );
  try {
    if (response.status >= 200 && response.status < 300) return await buffer(response.body);
    throw new RequestError(`HTTP Error ${response.status}: ${response.reason}`);
  } finally {
    await response.close();
  }
}

function headersOf({ headers, force }: Options): Record<string, string> {
  const given = Array.from(headers, ([name, value]) => [toText(name).toLowerCase(), toText(value)]);
  return { ...(force && { 'cache-control': 'no-cache' }), ...Object.fromEntries(given) };
}

function redirectPolicyOf(text: string): (typeof REDIRECT_POLICIES)[number] {
  const word = { true: 'yes', false: 'no' }[text.toLowerCase()] ?? text;
  const policy = REDIRECT_POLICIES.find((known) => known === word);
  if (policy !== undefined) return policy;
  throw new RequestError(`follow_redirects must be one of ${REDIRECT_POLICIES.join(', ')}, not '${text}'`);
}

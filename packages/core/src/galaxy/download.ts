import { createHash } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { reasonOf, TsibleError } from '../errors/index.js';
import {
  controllerNetrc,
  controllerSender,
  credentialsFor,
  type FinalResponse,
  fetchResponse,
  headerOf,
  isWithinOrigin,
  RequestError,
  type Send,
  WrittenUrl,
} from '../http/index.js';
import { type Context, galaxyError } from './context.js';

const FETCH = {
  follow_redirects: 'safe',
  unredirected_headers: [],
  http_agent: 'tsible-galaxy',
  decompress: true,
} as const;
/** The delay before each retry, if the server gives none. A fault gets fewer, so that the next server is soon tried. */
const RATE_LIMIT_DELAYS_S = [2, 4, 8, 16, 32];
const FAULT_DELAYS_S = [1, 2];
const PASSING_STATUSES = [408, 500, 502, 503, 504, 520];
const PASSING_REASON = /reset|closed|hang up|aborted|timed out|broken pipe/i;
const DOWN_REASON = /ECONNREFUSED|E(?:HOST|NET)UNREACH|ETIMEDOUT/;
const LONGEST_DELAY_S = 60;

/** How to access one server. Its `authorization` is never sent to another origin, even after a redirect or a link. */
export interface Access {
  readonly home: URL;
  readonly authorization: string | undefined;
  readonly checksCertificates: boolean;
  readonly timeout: number;
}

/**
 * Passes the response's body to `read`. Returns `undefined` if the server does not have the resource. After a rate
 * limit or a passing fault the request is repeated, so `read` may be called again.
 */
export async function fetchFrom<T>(
  address: URL,
  access: Access | undefined,
  context: Context,
  read: (body: AsyncIterable<Buffer>) => Promise<T>,
): Promise<T | undefined> {
  const [rateLimitDelays, faultDelays] = [[...RATE_LIMIT_DELAYS_S], [...FAULT_DELAYS_S]];
  for (;;) {
    let response: FinalResponse | undefined;
    let delay: number | undefined;
    try {
      response = await get(address, access, context);
      const { status, reason } = response;
      if (status === 200) return await read(response.body);
      if (status === 404) return undefined;
      const delays = status === 429 ? rateLimitDelays : PASSING_STATUSES.includes(status) ? faultDelays : undefined;
      delay = delays?.shift();
      const hint = status === 401 || status === 403 ? "Check the server's token." : undefined;
      const code = delays === undefined ? 'galaxy-refused' : 'galaxy-down';
      if (delay === undefined) throw galaxyError(code, `${address} answered ${status} ${reason}.`, { hint });
      delay = Number(/^\d+$/.exec(headerOf(response, 'retry-after') ?? '')?.[0] ?? delay);
    } catch (error) {
      context.signal.throwIfAborted();
      if (error instanceof TsibleError && !(error instanceof RequestError)) throw error;
      const reason = error instanceof RequestError ? error.reason : reasonOf(error);
      delay = response?.status === 200 || PASSING_REASON.test(reason) ? faultDelays.shift() : undefined;
      const code = PASSING_REASON.test(reason) || DOWN_REASON.test(reason) ? 'galaxy-down' : 'galaxy-unreachable';
      if (delay === undefined) throw galaxyError(code, `Could not get ${address}: ${reason}.`);
    } finally {
      await response?.close();
    }
    await sleep(Math.min(delay, LONGEST_DELAY_S) * 1000, undefined, { signal: context.signal });
  }
}

/** Saves a file, and gives its SHA-256. */
export async function download(
  address: URL,
  path: string,
  access: Access | undefined,
  context: Context,
): Promise<string> {
  const digest = await fetchFrom(address, access, context, async (body) => {
    const hash = createHash('sha256');
    await pipeline(async function* () {
      for await (const bytes of body) {
        hash.update(bytes);
        yield bytes;
      }
    }, createWriteStream(path));
    return hash.digest('hex');
  });
  if (digest === undefined) throw galaxyError('galaxy-missing', `${address} does not exist.`);
  return digest;
}

export function addressOf(text: string, base?: URL): URL {
  const address = WrittenUrl.from(text) ?? (URL.canParse(text, base?.href) ? new URL(text, base) : undefined);
  if (address?.protocol === 'http:' || address?.protocol === 'https:') return address;
  throw galaxyError('galaxy-address', `'${text}' is not an http or https address.`);
}

async function get(url: URL, access: Access | undefined, context: Context): Promise<FinalResponse> {
  const login = { force_basic_auth: true, use_netrc: true };
  const credentials = await credentialsFor(url, login, () => controllerNetrc(context.env));
  return fetchResponse(senderFor(access, context), { url, method: 'GET', headers: {} }, FETCH, credentials);
}

function senderFor(access: Access | undefined, context: Context): Send {
  const { galaxyIgnoreCerts, galaxyTimeout } = context.settings;
  return (request) => {
    const own = access && isWithinOrigin(access.home, request.url) ? access : undefined;
    const send = controllerSender(context, {
      timeout: own?.timeout ?? galaxyTimeout,
      validate_certs: own?.checksCertificates ?? !galaxyIgnoreCerts,
      use_proxy: true,
    });
    const headers = { ...request.headers, ...(own?.authorization && { authorization: own.authorization }) };
    return send({ ...request, headers });
  };
}

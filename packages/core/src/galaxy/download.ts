import { createHash } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import { pipeline } from 'node:stream/promises';
import { reasonOf, TsibleError } from '../errors/index.js';
import { importHttp } from '../template/index.js';
import { type Context, galaxyError } from './context.js';

const MAX_REDIRECTS = 10;
const SILENCE_MS = 60_000;

/** How one server is spoken to. No other origin gets its `authorization`, whatever a redirect or a link says. */
export interface Access {
  readonly origin: string;
  readonly authorization: string | undefined;
  readonly checksCertificates: boolean;
}

/** Hands the body to `read`. It gives `undefined` where the server has no such thing. */
export async function fetchFrom<T>(
  address: URL,
  access: Access | undefined,
  context: Context,
  read: (body: IncomingMessage) => Promise<T>,
): Promise<T | undefined> {
  try {
    const response = await follow(address, access, context);
    const { statusCode = 0, statusMessage } = response;
    if (statusCode === 200) return await read(response);
    response.destroy();
    if (statusCode === 404) return undefined;
    const hint = statusCode === 401 || statusCode === 403 ? "Check the server's token." : undefined;
    throw galaxyError('galaxy-refused', `${address} answered ${statusCode} ${statusMessage}.`, { hint });
  } catch (error) {
    context.signal.throwIfAborted();
    if (error instanceof TsibleError) throw error;
    throw galaxyError('galaxy-unreachable', `Could not get ${address}: ${reasonOf(error)}.`);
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
    await pipeline(
      body.on('data', (bytes: Buffer) => hash.update(bytes)),
      createWriteStream(path),
    );
    return hash.digest('hex');
  });
  if (digest === undefined) throw galaxyError('galaxy-missing', `${address} does not exist.`);
  return digest;
}

export function addressOf(text: string, base?: URL): URL {
  const address = URL.canParse(text, base?.href) ? new URL(text, base) : undefined;
  if (address?.protocol === 'http:' || address?.protocol === 'https:') return address;
  throw galaxyError('galaxy-address', `'${text}' is not an http or https address.`);
}

async function follow(
  first: URL,
  access: Access | undefined,
  { env, signal, settings }: Context,
): Promise<IncomingMessage> {
  const { get, proxyFor } = await importHttp();
  let address = first;
  for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
    const own = address.origin === access?.origin ? access : undefined;
    const headers = { 'user-agent': 'tsible-galaxy', ...(own?.authorization && { authorization: own.authorization }) };
    const silence = new AbortController();
    const timer = setTimeout(() => silence.abort(), SILENCE_MS);
    const rejectUnauthorized = own?.checksCertificates ?? !settings.galaxyIgnoreCerts;
    const options = { headers, rejectUnauthorized, signal: AbortSignal.any([signal, silence.signal]) };
    const response = await get(address, options, proxyFor(address, env)).finally(() => clearTimeout(timer));
    const {
      statusCode = 0,
      headers: { location },
    } = response;
    if (statusCode < 300 || statusCode >= 400 || location === undefined)
      return response.setTimeout(SILENCE_MS, () => response.destroy(new Error('the server fell silent')));
    response.destroy();
    address = addressOf(location, address);
  }
  throw new Error('it redirects without end');
}

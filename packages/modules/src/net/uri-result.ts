import {
  type Cookie,
  decodeLossless,
  type FinalResponse,
  headerOf,
  locationOf,
  type ModuleResult,
  type Value,
  WrittenUrl,
  withoutPassword,
} from '@tsible/core/module';
import { summaryOf } from '../shared/http/options.js';
import { jsonIn } from '../shared/json.js';

export interface Answer extends ModuleResult {
  readonly status: number;
  readonly msg: string;
  readonly content?: string | undefined;
}

/** A response header must not overwrite a result key that the engine acts on. */
const RESERVED_KEY = /^(?:_|ansible_|(?:changed|failed|skipped|unreachable|diff|rc|results|warnings|json|content)$)/;

export function describeResponse(response: FinalResponse, asked: string): Answer {
  const { headers, status, url, redirected, cookies } = response;
  // Of a repeated header, Ansible joins the values after a success, and keeps the last otherwise.
  const textOf = (values: readonly string[]): string => values.slice(status < 300 ? 0 : -1).join(', ');
  const keys = Array.from(headers, ([name, values]) => [name.replaceAll('-', '_'), textOf(values)] as const);
  return {
    ...Object.fromEntries(keys.filter(([key]) => !RESERVED_KEY.test(key))),
    location: locationOf(response, url),
    status,
    msg: summaryOf(response),
    url: withoutPassword(redirected && url instanceof WrittenUrl ? url.text : asked),
    redirected,
    ...((status < 300 || cookies.length > 0) && describeCookies(cookies)),
  };
}

function describeCookies(cookies: readonly Cookie[]): ModuleResult {
  return {
    cookies: Object.fromEntries(cookies.map(({ name, value }) => [name, value])),
    cookies_string: cookies.map(({ name, value }) => `${name}=${value ?? 'None'}`).join('; '),
  };
}

export function readContent(response: FinalResponse, bytes: Buffer): { content: string; json: Value | undefined } {
  const type = response.headers.get('content-type')?.[0] ?? '';
  const charset = /;\s*charset\s*=\s*["']?([\w:.-]+)/i.exec(headerOf(response, 'content-type') ?? '')?.[1];
  const content = decode(bytes, charset?.toLowerCase() ?? 'utf-8');
  return { content, json: /^[^;]*[/+](?:json|javascript)\s*(?:;|$)/i.test(type) ? jsonIn(content) : undefined };
}

/** `TextDecoder` reads Latin-1 and ASCII as Windows-1252, and takes no byte order from a mark. Python does otherwise. */
function decode(bytes: Buffer, charset: string): string {
  if (/^(?:utf[-_]?8|(?:us-)?ascii)$/.test(charset)) return decodeLossless(bytes);
  if (/^(?:iso[-_]?8859[-_]1|latin[-_]?1)$/.test(charset)) return bytes.toString('latin1');
  const isBigEndian = charset === 'utf-16' && bytes[0] === 0xfe && bytes[1] === 0xff;
  const decoder = decoderFor(isBigEndian ? 'utf-16be' : charset);
  // Unless it streams, Node 20 reads Windows-1252 as Latin-1.
  return decoder ? decoder.decode(bytes, { stream: true }) + decoder.decode() : decodeLossless(bytes);
}

/** The request has been made by now, so an unknown charset keeps the bytes and does not fail the task. */
function decoderFor(charset: string): InstanceType<typeof TextDecoder> | undefined {
  try {
    return new TextDecoder(charset);
  } catch {
    return undefined;
  }
}

import { unescape as percentDecode } from 'node:querystring';
import { setTimeout as wait } from 'node:timers/promises';
import { type Host, type HttpRequest, headerOf, type Progress, RequestError, withProgress } from '@tsible/core/module';
import { unreadable } from '../describe.js';
import { IN_MEMORY_BYTES } from '../source.js';
import { type Spool, spool } from '../spool.js';
import { type ClientOptions, HttpClient } from './client.js';
import { fileNameOf, summaryOf } from './options.js';

export const DOWNLOAD_SCHEMES = ['http:', 'https:', 'file:'];

/** The delay before each retry. */
const RETRY_DELAYS_MS = [250, 500, 1000];

export interface DownloadContext {
  readonly host: Host;
  readonly signal: AbortSignal;
  report(progress: Progress): void;
}

/** The content is empty unless `succeeded`. */
export interface Download extends Spool {
  readonly succeeded: boolean;
  /** `null` for a file. */
  readonly status: number | null;
  readonly summary: string;
  readonly fileName: string;
}

/** Fetches a whole body. It tries again, a few times, after a dropped connection or an error of the server. */
export async function download(
  context: DownloadContext,
  options: ClientOptions,
  request: HttpRequest,
): Promise<Download> {
  if (request.url.protocol === 'file:') return readFile(context.host, request.url);
  const client = new HttpClient(context, options);
  for (const [at, delayMs] of RETRY_DELAYS_MS.entries()) {
    const outcome = await tryOnce(context, client, request).catch((error: unknown) => {
      if (error instanceof RequestError && error.dropped) return error;
      throw error;
    });
    if (!(outcome instanceof RequestError) && (outcome.status ?? 0) < 500) return outcome;
    const reason = outcome instanceof RequestError ? outcome.reason : outcome.summary;
    context.report({ kind: 'retry', attempt: at + 1, reason, delayMs });
    await wait(delayMs, undefined, { signal: context.signal });
  }
  return tryOnce(context, client, request);
}

async function tryOnce({ report }: DownloadContext, client: HttpClient, request: HttpRequest): Promise<Download> {
  const response = await client.fetch(request);
  try {
    const { status, url } = response;
    const succeeded = status === 200;
    const totalBytes = Number(headerOf(response, 'content-length')) || undefined;
    const chunks = withProgress(response.body, (bytes) => report({ kind: 'download', bytes, totalBytes }));
    const body = succeeded ? await spool(chunks) : inMemory(Buffer.alloc(0));
    const fileName = fileNameOf(url, headerOf(response, 'content-disposition'));
    return { ...body, succeeded, status, summary: summaryOf(response), fileName };
  } finally {
    await response.close();
  }
}

async function readFile(host: Host, url: URL): Promise<Download> {
  const path = percentDecode(url.pathname);
  const [file] = (await host.files.inspect([{ path, follow: true, contentUpTo: IN_MEMORY_BYTES }])).files;
  if (file.followed?.kind !== 'file' || !file.readable)
    throw new RequestError(unreadable(path, file.followed, file.denied).message);
  const body = file.content ? inMemory(file.content) : await spool(host.files.read(path));
  return {
    ...body,
    succeeded: true,
    status: null,
    summary: `OK (${body.content.length} bytes)`,
    fileName: fileNameOf(url),
  };
}

function inMemory(content: Buffer): Spool {
  return { content, release: async () => {} };
}

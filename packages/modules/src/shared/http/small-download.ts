import { ModuleError, withoutPassword } from '@tsible/core/module';
import { DOWNLOAD_SCHEMES, type DownloadContext, download } from './download.js';
import { parseUrl } from './options.js';

const DEFAULTS = {
  timeout: 10,
  use_proxy: true,
  use_netrc: true,
  force_basic_auth: false,
  follow_redirects: 'urllib2',
  unredirected_headers: [],
  http_agent: 'ansible-httpget',
  decompress: true,
} as const;

/** Fetches a key, or a list of keys, as the target would. */
export async function downloadKey(context: DownloadContext, url: string, validateCerts: boolean): Promise<Buffer> {
  const request = { url: parseUrl(url, DOWNLOAD_SCHEMES), method: 'GET', headers: {} };
  const fetched = await download(context, { ...DEFAULTS, validate_certs: validateCerts }, request);
  await fetched.release();
  if (fetched.succeeded && Buffer.isBuffer(fetched.content)) return fetched.content;
  const reason = fetched.succeeded ? 'it is too large for a key' : fetched.summary;
  throw new ModuleError('download-failed', `Failed to download key at ${withoutPassword(url)}: ${reason}`);
}

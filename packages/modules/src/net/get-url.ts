import {
  defineModule,
  type ModuleContext,
  ModuleError,
  type ModuleResult,
  type PlainObject,
  param,
  RequestError,
  withoutPassword,
} from '@tsible/core/module';
import { attributeParams } from '../shared/attributes.js';
import { withResult } from '../shared/describe.js';
import { DOWNLOAD_SCHEMES, type Download, download } from '../shared/http/download.js';
import { parseUrl, requestHeaders, requestParams, secondsSince } from '../shared/http/options.js';
import { digest, md5sumOf } from '../shared/source.js';
import { type Checksum, resolveChecksum } from './checksum.js';
import { DownloadDestination } from './destination.js';

const getUrlParams = {
  ...attributeParams,
  ...requestParams,
  dest: param.path({ required: true }),
  url_username: param.str({ aliases: ['username'] }),
  checksum: param.str({ default: '' }),
  sha256sum: param.str(),
  timeout: param.int({ default: 10 }),
  backup: param.bool({ default: false }),
  // Accepted and unused, since a download is staged beside its destination.
  tmp_dest: param.path(),
};

type GetUrlContext = ModuleContext<typeof getUrlParams>;

export const getUrl = defineModule({
  name: 'ansible.builtin.get_url',
  checkMode: true,
  plans: true,
  subject: { kind: 'path', option: 'dest' },
  params: getUrlParams,
  mutuallyExclusive: [['checksum', 'sha256sum']],
  async run(context) {
    const { params, checkMode } = context;
    const url = parseUrl(params.url, DOWNLOAD_SCHEMES);
    if (params.sha256sum)
      context.warn("The option 'sha256sum' no longer exists in Ansible. Write checksum: sha256:VALUE.");
    const option = params.sha256sum ? `sha256:${params.sha256sum}` : params.checksum;
    const checksum = option === '' ? undefined : await resolveChecksum(option, url, (list) => fetchText(context, list));
    const given = await DownloadDestination.read(
      context,
      params.dest,
      checksum && !params.force ? [checksum.algorithm] : [],
    );
    const named = {
      url: withoutPassword(params.url),
      dest: params.dest,
      checksum_dest: null,
      checksum_src: null,
      elapsed: 0,
    };
    if (checksum && !params.force && given.file.checksums.get(checksum.algorithm) === checksum.value) {
      const kept = await given.keep();
      return { ...named, ...kept, msg: `file already exists${kept.changed ? ' but file attributes changed' : ''}` };
    }
    const { plan } = context.host;
    const isDue = given.file.stat === undefined || (checksum !== undefined && !params.force && !given.file.isDirectory);
    if (plan !== undefined && isDue && !checkMode) return { ...named, ...(await given.planDownload(plan)) };
    const force = params.force || (checksum !== undefined && given.mtime !== undefined);
    const start = performance.now();
    const fetched = await fetchBody(
      context,
      url,
      checkMode || plan !== undefined ? 'HEAD' : 'GET',
      requestHeaders(params.headers, force, given.mtime),
    );
    try {
      const result = { ...named, elapsed: secondsSince(start), msg: fetched.summary, status_code: fetched.status };
      if (!fetched.succeeded)
        return { ...result, checksum_dest: undefined, checksum_src: undefined, ...(await given.keep()) };
      if (plan !== undefined && !checkMode) {
        const isSame = checksum !== undefined && (await given.hasChecksum(checksum));
        if (isSame) return { ...result, ...(await given.keep()) };
        plan.noteUnknown('Only the download can show whether it differs from the file.');
        return await (await given.resolveFile(fetched.fileName)).planDownload(plan);
      }
      return await store(context, fetched, await given.resolveFile(fetched.fileName), checksum, result);
    } finally {
      await fetched.release();
    }
  },
});

/** Returns the body, or a "not modified" response. Anything else fails the task. */
async function fetchBody(
  context: GetUrlContext,
  url: URL,
  method: string,
  headers: Record<string, string>,
): Promise<Download> {
  const { params } = context;
  const start = performance.now();
  const named = (): PlainObject => ({
    url: withoutPassword(url.href),
    dest: params.dest,
    elapsed: secondsSince(start),
  });
  const options = { ...params, follow_redirects: 'urllib2' } as const;
  const fetched = await download(context, options, { url, method, headers }).catch((error: unknown) => {
    throw withResult(error instanceof RequestError ? new ModuleError(error.code, error.message) : error, named());
  });
  if (fetched.succeeded || fetched.status === 304) return fetched;
  const result = { ...named(), status_code: fetched.status, response: fetched.summary };
  throw new ModuleError('request-failed', 'Request failed', {
    result,
    hint: `The server answered: ${fetched.summary}.`,
  });
}

async function fetchText(context: GetUrlContext, url: string): Promise<string> {
  const { headers, force } = context.params;
  const { content, release } = await fetchBody(
    context,
    parseUrl(url, DOWNLOAD_SCHEMES),
    'GET',
    requestHeaders(headers, force, undefined),
  );
  await release();
  if (Buffer.isBuffer(content)) return content.toString();
  throw new ModuleError('checksum-invalid', `${withoutPassword(url)} is too large to be a list of checksums.`);
}

async function store(
  { checkMode }: GetUrlContext,
  { content, fileName, status }: Download,
  destination: DownloadDestination,
  checksum: Checksum | undefined,
  known: PlainObject,
): Promise<ModuleResult> {
  const { path, checksums } = destination.file;
  const sums = { checksum_src: await digest(content, 'sha1'), checksum_dest: checksums.get('sha1') ?? null };
  const result = { ...known, ...sums, dest: path, src: fileName };
  // A HEAD request brings no content, so any file may be out of date.
  if (checkMode)
    return { ...result, status_code: undefined, changed: status !== null || sums.checksum_src !== sums.checksum_dest };
  const actual = checksum && (await digest(content, checksum.algorithm));
  if (checksum && actual !== checksum.value) {
    const message = `The checksum for ${path} did not match ${checksum.value}; it was ${actual}.`;
    throw new ModuleError('checksum-mismatch', message, {
      result: { ...result, msg: message, status_code: undefined },
    });
  }
  return { ...result, md5sum: await md5sumOf(content), ...(await destination.save(content)) };
}

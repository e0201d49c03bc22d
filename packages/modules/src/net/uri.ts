import { buffer } from 'node:stream/consumers';
import {
  type ActionContext,
  defineAction,
  type HostPlan,
  type HttpRequest,
  headerOf,
  ModuleError,
  type ModuleResult,
  param,
  REDIRECT_POLICIES,
  RequestError,
  type Upload,
  withoutPassword,
} from '@tsible/core/module';
import { attributeParams } from '../shared/attributes.js';
import { contentOf } from '../shared/describe.js';
import { HttpClient } from '../shared/http/client.js';
import { fileNameOf, parseUrl, requestHeaders, requestParams, secondsSince } from '../shared/http/options.js';
import { openLocalFile } from '../shared/source.js';
import { spool } from '../shared/spool.js';
import { DownloadDestination } from './destination.js';
import { BODY_FORMATS, encodeBody, FORM_TYPE } from './uri-body.js';
import { type Answer, describeResponse, readContent } from './uri-result.js';

const uriParams = {
  ...attributeParams,
  ...requestParams,
  url_username: param.str({ aliases: ['user'] }),
  method: param.str({ default: 'GET' }),
  body: param.raw(),
  body_format: param.choice(BODY_FORMATS, { default: 'raw' }),
  src: param.str(),
  remote_src: param.bool({ default: false }),
  dest: param.path(),
  return_content: param.bool({ default: false }),
  status_code: param.list(param.int(), { default: [200] }),
  follow_redirects: param.choice(REDIRECT_POLICIES, { default: 'safe' }),
  timeout: param.int({ default: 30 }),
  creates: param.path(),
  removes: param.path(),
  ca_path: param.path(),
  unix_socket: param.path(),
};

type UriContext = ActionContext<typeof uriParams>;

export const uri = defineAction({
  name: 'ansible.builtin.uri',
  checkMode: false,
  plans: true,
  subject: { kind: 'path', option: 'dest' },
  params: uriParams,
  mutuallyExclusive: [['body', 'src']],
  async run(context) {
    const { params } = context;
    const skipped = await reasonToSkip(context);
    if (skipped !== undefined) return { changed: false, stdout: skipped };
    if (context.host.plan !== undefined) return planRequest(context.host.plan, params);
    const destination =
      params.dest === undefined ? undefined : await DownloadDestination.read(context, params.dest, []);
    const request = await requestOf(context, destination?.mtime);
    const start = performance.now();
    const result = await exchange(context, request, destination).catch((error: unknown): Answer => {
      if (!(error instanceof RequestError)) throw error;
      return {
        changed: false,
        status: -1,
        msg: error.message,
        url: withoutPassword(params.url),
        redirected: false,
        content: '',
      };
    });
    const { status, msg, content, ...rest } = result;
    const answer = {
      ...rest,
      status,
      elapsed: secondsSince(start),
      content: params.return_content ? content : undefined,
    };
    if (params.status_code.includes(status)) return { ...answer, msg };
    const message = `Status code was ${status} and not [${params.status_code.join(', ')}]: ${msg}`;
    throw new ModuleError('status-unexpected', message, { result: answer });
  },
});

async function reasonToSkip({ params: { creates, removes }, host }: UriContext): Promise<string | undefined> {
  const exists = [creates ?? [], removes ?? []].flat();
  if (exists.length === 0) return undefined;
  const { existing } = await host.files.inspect([], { exists });
  if (creates !== undefined && existing.has(creates)) return `skipped, since '${creates}' exists`;
  return removes === undefined || existing.has(removes) ? undefined : `skipped, since '${removes}' does not exist`;
}

async function requestOf(context: UriContext, mtime: number | undefined): Promise<HttpRequest> {
  const { params } = context;
  const method = params.method.toUpperCase();
  if (!/^[A-Z]+$/.test(method))
    throw new ModuleError(
      'option-invalid',
      "Parameter 'method' needs to be a single word in uppercase, like GET or POST.",
    );
  const encoded = encodeBody(params.body ?? null, params.body_format);
  const body = params.src === undefined ? encoded.content : await readSource(context, params.src);
  const type = encoded.type ?? (body && FORM_TYPE);
  const headers = { ...(type && { 'content-type': type }), ...requestHeaders(params.headers, params.force, mtime) };
  return { url: parseUrl(params.url), method, headers, body };
}

async function readSource({ params, host, controller }: UriContext, src: string): Promise<Upload> {
  if (!params.remote_src) return openLocalFile(controller.findFile('files', src), undefined);
  const path = await host.expandPath(src);
  const [file] = (await host.files.inspect([{ path, follow: true, contentUpTo: 0 }])).files;
  return file.followed?.kind === 'file' && file.readable
    ? { length: file.followed.size, open: () => host.files.read(path) }
    : contentOf(file);
}

async function exchange(
  context: UriContext,
  request: HttpRequest,
  destination: DownloadDestination | undefined,
): Promise<Answer> {
  const { params } = context;
  const response = await new HttpClient(context, params).fetch(request);
  try {
    const described = { ...describeResponse(response, params.url), changed: false };
    if (!destination || response.status === 304 || !params.status_code.includes(response.status)) {
      return { ...described, path: params.dest, ...readContent(response, await buffer(response.body)) };
    }
    const { content, release } = await spool(response.body);
    try {
      const settled = await destination.resolveFile(
        fileNameOf(response.url, headerOf(response, 'content-disposition')),
      );
      const bytes = Buffer.isBuffer(content)
        ? content
        : params.return_content
          ? await buffer(content.open())
          : undefined;
      return {
        ...described,
        ...(bytes && readContent(response, bytes)),
        path: settled.file.path,
        ...(await settled.save(content)),
        // Unlike get_url, Ansible's uri does not compare the content, and playbooks notify handlers from that.
        changed: true,
      };
    } finally {
      await release();
    }
  } finally {
    await response.close();
  }
}

/** A plan sends no request. One that only reads changes nothing, whatever the answer. */
function planRequest(plan: HostPlan, { method, dest }: UriContext['params']): ModuleResult {
  if (['GET', 'HEAD', 'OPTIONS'].includes(method.toUpperCase()) && dest === undefined)
    plan.noteUnknownResult('A plan sends no request, so the answer is not known.');
  else {
    plan.noteUnknown('A plan sends no request, so it is not known what this one does.');
    plan.noteSideEffects({ mayChangeAnything: true, rewrites: dest === undefined ? [] : [dest] });
  }
  return { changed: false };
}

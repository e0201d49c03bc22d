import type { SecureContextOptions } from 'node:tls';
import {
  type CredentialOptions,
  credentialsFor,
  type FetchOptions,
  type FinalResponse,
  fetchResponse,
  type Host,
  type HttpRequest,
  type HttpResponse,
  type HttpRoute,
  proxyFor,
  sendRequest,
  TsibleError,
} from '@tsible/core/module';
import { sendWithCurl } from './curl.js';
import type { ConnectOptions } from './options.js';
import { readTrust } from './trust.js';

export interface ClientOptions extends ConnectOptions, CredentialOptions, FetchOptions {}

/**
 * Makes HTTP and HTTPS requests as the target would: from its network, with its proxy and certificate authorities. It
 * never retries.
 */
export class HttpClient {
  #trust: Promise<SecureContextOptions> | undefined;
  #needsCurl: boolean;

  constructor(
    private readonly context: { readonly host: Host; readonly signal: AbortSignal },
    private readonly options: ClientOptions,
  ) {
    this.#needsCurl = options.unix_socket !== undefined;
  }

  async fetch(request: HttpRequest): Promise<FinalResponse> {
    const credentials = await credentialsFor(request.url, this.options, () => this.#readNetrc());
    return fetchResponse((each) => this.#send(each), request, this.options, credentials);
  }

  async #readNetrc(): Promise<string> {
    const { host } = this.context;
    const path = (await host.identity()).env.NETRC ?? (await host.expandPath('~/.netrc'));
    const [file] = (await host.files.inspect([{ path, follow: true, contentUpTo: Number.POSITIVE_INFINITY }])).files;
    return file.content?.toString() ?? '';
  }

  async #send(request: HttpRequest): Promise<HttpResponse> {
    const { options } = this;
    const { host, signal } = this.context;
    const route: HttpRoute = {
      signal,
      timeout: options.timeout,
      checksCertificates: options.validate_certs,
      serverName: options.serverName,
      proxy: options.use_proxy ? proxyFor(request.url, (await host.identity()).env) : options.proxyUrl,
      dial: (address, port) => host.dial(address, port),
      trust: () => (this.#trust ??= readTrust(host, options)),
    };
    try {
      if (!this.#needsCurl) return await sendRequest(route, request);
    } catch (error) {
      if (!(error instanceof TsibleError && error.code === 'forwarding-prohibited')) throw error;
      this.#needsCurl = true;
    }
    return sendWithCurl(host, options, route, request);
  }
}

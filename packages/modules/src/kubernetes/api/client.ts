import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { Dict, ModuleError, RequestError, toJson, type Value } from '@tsible/core/module';
import { HttpClient } from '../../shared/http/client.js';
import { jsonIn } from '../../shared/json.js';
import { type Access, resolveAccess } from '../config/access.js';
import { textAt, valueAt } from '../fields.js';
import type { AccessContext } from '../params.js';

export interface Call {
  readonly method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  readonly path: string;
  readonly query?: Readonly<Record<string, string | undefined>>;
  readonly body?: Dict | Value[];
  readonly type?: string;
}

export interface Reply {
  readonly status: number;
  readonly reason: string;
  /** A reply that is not a JSON object, such as `404 page not found`, is under `message`. */
  readonly body: Dict;
  /** An earlier try may have been carried out. */
  readonly repeated: boolean;
}

/** The server's refusal, in its own words. */
export class ApiError extends ModuleError {
  constructor(readonly reply: Reply) {
    const { status, reason, body } = reply;
    super('api-refused', `${textAt(body, 'message') ?? reason} (${status} ${reason})`, {
      hint: status === 401 ? 'The server does not accept the token or certificate. It may have expired.' : undefined,
      result: { status, error: status, reason },
    });
  }
}

/** The pause before each further try. */
const RETRY_DELAYS_MS = [100, 200, 400, 800, 1600, 3200, 6400];
const BUSY = [429, 502, 503, 504];

export const HTTP = {
  timeout: 70, // The server gives up on a request after 60 seconds, and says why.
  validate_certs: true,
  use_proxy: false,
  use_netrc: false,
  force_basic_auth: false,
  follow_redirects: 'none',
  unredirected_headers: [],
  http_agent: 'tsible',
  decompress: true,
} as const;

/** Talks to one API server from the target. Every request may be sent again, so each must be safe to repeat. */
export class ApiClient {
  readonly #http: HttpClient;
  readonly #warnings = new Set<string>();

  private constructor(
    private readonly context: AccessContext,
    readonly access: Access,
  ) {
    const { host, signal } = context;
    this.#http = new HttpClient({ host: host.plan?.hostForServer() ?? host, signal }, { ...HTTP, ...access });
  }

  static async open(context: AccessContext): Promise<ApiClient> {
    const read = (): Promise<Access> => resolveAccess(context);
    return new ApiClient(context, await (context.host.plan?.readLogin(read) ?? read()));
  }

  /** `undefined` if there is no such thing. */
  async get(path: string, query: Call['query'] = {}): Promise<Dict | undefined> {
    const reply = await this.send({ method: 'GET', path, query });
    return reply.status === 404 ? undefined : bodyOf(reply);
  }

  async send(call: Call): Promise<Reply> {
    const { plan } = this.context.host;
    if (plan !== undefined && writes(call)) throw new RangeError(`A plan must not send ${call.method} ${call.path}.`);
    for (let attempt = 1; ; attempt++) {
      const outcome = await this.#sendOnce(call, attempt > 1).catch((error: unknown) => {
        if (error instanceof RequestError) return error;
        throw error;
      });
      const delayMs = RETRY_DELAYS_MS[attempt - 1];
      if (delayMs === undefined || !isTransient(outcome)) {
        if (!(outcome instanceof RequestError)) return outcome;
        const tries = attempt > 1 ? ` after ${attempt} tries` : '';
        throw new ModuleError(
          'api-unreachable',
          `No answer from ${this.access.server.origin}${tries}: ${outcome.reason}`,
        );
      }
      this.context.report({
        kind: 'retry',
        attempt,
        reason: `${call.method} ${call.path}: ${outcome.reason}`,
        delayMs,
      });
      await sleep(delayMs, undefined, { signal: this.context.signal });
    }
  }

  async #sendOnce(
    { method, path, query = {}, body, type = 'application/json' }: Call,
    repeated: boolean,
  ): Promise<Reply> {
    const { server, headers } = this.access;
    const url = new URL(server.href.replace(/\/$/, '') + path);
    for (const [name, value] of Object.entries(query)) if (value) url.searchParams.set(name, value);
    const response = await this.#http.fetch({
      url,
      method,
      headers: { ...headers, accept: 'application/json', ...(body && { 'content-type': type }) },
      body: body && Buffer.from(serialise(body)),
    });
    const text = (await buffer(response.body).finally(response.close)).toString();
    const data = jsonIn(text);
    const { status, reason } = response;
    for (const header of response.headers.get('warning') ?? []) this.#relay(header);
    if (data instanceof Dict) return { status, reason, body: data, repeated };
    if (status >= 300) return { status, reason, body: Dict.of(['message', text.trim().slice(0, 300)]), repeated };
    throw new ModuleError('api-invalid', `${server.origin} is not a Kubernetes API server: its reply is not JSON.`);
  }

  /** A warning is the only sign that the server has dropped a misspelt field, or will refuse a workload's pods. */
  #relay(header: string): void {
    const text = /^299 \S+ "(.*)"$/.exec(header)?.[1]?.replace(/\\(.)/g, '$1');
    if (text === undefined || this.#warnings.has(text)) return;
    this.#warnings.add(text);
    this.context.warn(text);
  }
}

function writes({ method, query, body }: Call): boolean {
  const isDryRun = method === 'DELETE' ? valueAt(body, 'dryRun') !== undefined : query?.dryRun === 'All';
  return method !== 'GET' && !isDryRun;
}

export function bodyOf(reply: Reply): Dict {
  if (reply.status >= 300) throw new ApiError(reply);
  return reply.body;
}

/** A 500 is mostly an old server's word for a bad manifest. Those that come from its storage do pass. */
function isTransient(outcome: Reply | RequestError): boolean {
  if (outcome instanceof RequestError) return outcome.dropped || outcome.unanswered;
  return (
    BUSY.includes(outcome.status) ||
    (outcome.status === 500 &&
      /etcdserver: (?:leader|no leader|request timed)/.test(textAt(outcome.body, 'message') ?? ''))
  );
}

/** An apply is read as YAML, which refuses escaped surrogates, and some control characters unless they are escaped. */
function serialise(body: Dict | Value[]): string {
  return toJson(body, { ensureAscii: false, allowNan: false }).replace(
    /[\x7f-\x9f\u2028\u2029\ufffe\uffff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

import { text } from 'node:stream/consumers';
import { TsibleError, UsageError, ValueError } from '../errors/index.js';
import { isFile, parseIni, readBytes, toSource } from '../files/index.js';
import { basicAuthorization } from '../http/index.js';
import { parseBoolean, parseJson, type Raw } from '../values/index.js';
import { at, type Context, galaxyError, listAt, textAt } from './context.js';
import { type Access, addressOf, fetchFrom } from './download.js';

/** One Galaxy server. Roles are in version 1 of its API, and collections in version 3. */
export class Server {
  #roots: Promise<{ readonly base: URL; readonly versions: Raw | undefined }> | undefined;

  constructor(
    readonly address: URL,
    readonly access: Access,
    private readonly context: Context,
  ) {}

  /** Returns `undefined` if the server lacks the resource, or that version of the API. */
  async get(api: 'v1' | 'v3', path: string): Promise<Raw | undefined> {
    const address = await this.#locate(api, path);
    return address && this.#json(address);
  }

  /** The entries of all pages. */
  async list(api: 'v1' | 'v3', path: string): Promise<Raw[]> {
    const entries: Raw[] = [];
    const seen = new Set<string>();
    for (let address = await this.#locate(api, path); address !== undefined; ) {
      const page = await this.#json(address);
      if (seen.has(address.href) || (page === undefined && seen.size > 0))
        throw galaxyError('galaxy-answer', `The pages of ${address} are broken.`);
      seen.add(address.href);
      entries.push(...listAt(page, 'data'), ...listAt(page, 'results'));
      const next = textAt(page, 'links', 'next') ?? textAt(page, 'next_link') ?? textAt(page, 'next');
      address = next === undefined ? undefined : addressOf(next, address);
    }
    return entries;
  }

  async #locate(api: string, path: string): Promise<URL | undefined> {
    this.#roots ??= this.#discover();
    const { base, versions } = await this.#roots;
    const root = textAt(versions, api);
    return root === undefined ? undefined : addressOf(path, addressOf(root.replace(/\/?$/, '/'), base));
  }

  /** The address may be that of the API, or of the site that has it under `api/`. */
  async #discover(): Promise<{ base: URL; versions: Raw | undefined }> {
    for (const base of [this.address, addressOf('api/', this.address)]) {
      const answer = await this.#json(base).catch((error: unknown) =>
        error instanceof ValueError ? undefined : Promise.reject(error),
      );
      const versions = at(answer, 'available_versions');
      if (versions !== undefined) return { base, versions };
    }
    throw galaxyError('galaxy-answer', `${this.address} is not a Galaxy server: it lists no versions of the API.`);
  }

  async #json(address: URL): Promise<Raw | undefined> {
    const body = await fetchFrom(address, this.access, this.context, text);
    try {
      return body === undefined ? undefined : parseJson(body);
    } catch {
      throw new ValueError('galaxy-answer', `${address.origin}${address.pathname} did not answer with JSON.`);
    }
  }
}

/** The servers that the options and the settings name. */
export class Servers {
  readonly #known = new Map<string, Server>();
  readonly #failed = new Set<Server>();

  constructor(private readonly context: Context) {}

  /** The servers to try, in order. `wanted` is the `source` of a requirement. */
  for(wanted = this.context.server): Server[] {
    const { galaxyServerList, galaxyServer } = this.context.settings;
    const names = wanted !== undefined ? [wanted] : galaxyServerList.length > 0 ? galaxyServerList : [galaxyServer];
    return this.context.offline ? [] : names.map((name) => this.#named(name));
  }

  /**
   * Yields each server's entries, if it has any. A server that is down is skipped with a warning. If no other has an
   * entry, the failure is thrown, because that server may have had one. Any other failure, such as a refused login, is
   * final, so that a wrong token cannot make a private name come from a public server.
   */
  async *search(wanted: string | undefined, ask: (server: Server) => Promise<Raw[]>): AsyncGenerator<[Server, Raw[]]> {
    const servers = this.for(wanted);
    let failure: TsibleError | undefined;
    let isFound = false;
    for (const server of servers) {
      const entries = await ask(server).catch((error: unknown) => {
        this.context.signal.throwIfAborted();
        if (!(error instanceof TsibleError) || error.code !== 'galaxy-down' || servers.length === 1) throw error;
        if (!this.#failed.has(server)) this.context.warn(`A Galaxy server is skipped. ${error.message}`);
        this.#failed.add(server);
        failure ??= error;
        return [];
      });
      isFound ||= entries.length > 0;
      if (entries.length > 0) yield [server, entries];
    }
    if (!isFound && failure !== undefined) throw failure;
  }

  #named(name: string): Server {
    const server = this.#known.get(name) ?? this.#open(name);
    this.#known.set(name, server);
    return server;
  }

  #open(name: string): Server {
    const { settings, server: chosen, token: givenToken } = this.context;
    const id = settings.galaxyServerList.find(
      (one) => one === name || withSlash(this.#option(one, 'url') ?? '') === withSlash(name),
    );
    const option = (key: string): string | undefined => (id === undefined ? undefined : this.#option(id, key));
    if (id !== undefined && option('url') === undefined)
      throw new UsageError('galaxy-server', `The server '${id}' has no 'url' under [galaxy_server.${id}].`);
    if (option('auth_url') !== undefined)
      throw new UsageError('galaxy-server', `'auth_url' of the server '${id}' is not implemented.`);
    // A token from the command line is for the one server that the user chose, not for any that a file names.
    const main = chosen ?? settings.galaxyServerList[0] ?? settings.galaxyServer;
    const isMain = main === name || (id !== undefined && main === id);
    const token =
      (isMain ? givenToken : undefined) ?? (isMain && id === undefined ? this.#storedToken() : option('token'));
    const username = option('username');
    for (const secret of [token, option('password')]) if (secret) this.context.secrets.add(secret);
    const address = addressOf(withSlash(option('url') ?? name));
    const access = {
      home: address,
      authorization: token
        ? `Token ${token.trim()}`
        : username && basicAuthorization(username, option('password') ?? ''),
      timeout: Number(option('timeout')) || settings.galaxyTimeout,
      checksCertificates: parseBoolean(option('validate_certs') ?? '') ?? !settings.galaxyIgnoreCerts,
    };
    return new Server(address, access, this.context);
  }

  #storedToken(): string | undefined {
    const { settings, loader } = this.context;
    return isFile(settings.galaxyTokenPath) ? textAt(loader.load(settings.galaxyTokenPath), 'token') : undefined;
  }

  #option(id: string, key: string): string | undefined {
    const {
      env,
      settings: { configFile },
    } = this.context;
    const entries = configFile === undefined ? [] : parseIni(toSource(configFile, readBytes(configFile)));
    const written = entries.findLast((entry) => entry.section === `galaxy_server.${id}` && entry.key === key)?.value;
    return (
      env[`ANSIBLE_GALAXY_SERVER_${id}_${key}`.toUpperCase()] || written?.replace(/^(["'])(.*)\1$/, '$2') || undefined
    );
  }
}

function withSlash(address: string): string {
  return address.replace(/\/*$/, '/');
}

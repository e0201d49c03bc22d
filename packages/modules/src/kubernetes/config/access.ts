import {
  basicAuthorization,
  Dict,
  type Host,
  ModuleError,
  type ParamValues,
  proxyFor,
  reasonOf,
  toText,
} from '@tsible/core/module';
import { contentOf } from '../../shared/describe.js';
import type { ConnectOptions } from '../../shared/http/options.js';
import { listAt, textAt, valueAt } from '../fields.js';
import { type AccessContext, accessParams, suboptions } from '../params.js';
import { execCredential } from './exec.js';
import {
  invalidKubeconfig,
  type Kubeconfig,
  pathIn,
  readKubeconfigs,
  type Selection,
  selectContext,
} from './kubeconfig.js';

/** Where the API server is, and who we are to it. */
export interface Access extends Pick<ConnectOptions, 'validate_certs' | 'pem' | 'serverName' | 'proxyUrl'> {
  readonly server: URL;
  readonly headers: Readonly<Record<string, string>>;
}

type Options = ParamValues<typeof accessParams>;

const NONE: Kubeconfig = { origin: 'The task', folder: '.', data: new Dict() };

/** The task's options win over the target's environment, and both over the kubeconfig. */
export async function resolveAccess(context: AccessContext): Promise<Access> {
  const { host } = context;
  const options = await withEnvironment(context);
  const { cluster, user } = await select(host, options);
  const server = serverOf(options.host ?? textAt(cluster.data, 'server'), cluster);
  const hasOwnLogin = Boolean(options.api_key ?? options.username ?? options.client_cert);
  // The server prefers a certificate to a token, so the kubeconfig's login would override the task's.
  const login = hasOwnLogin ? NONE : user;
  if (valueAt(login.data, 'auth-provider') !== undefined)
    throw invalidKubeconfig(
      login,
      "uses 'auth-provider', which is not implemented",
      "Use an 'exec' credential program.",
    );
  const issued = await execCredential(host, login, cluster.data);
  const [ca, cert, key, token] = await readAll(host, [
    options.ca_cert ?? sourceOf(cluster, 'certificate-authority'),
    options.client_cert ?? bytesOf(textAt(issued, 'clientCertificateData')) ?? sourceOf(login, 'client-certificate'),
    options.client_key ?? bytesOf(textAt(issued, 'clientKeyData')) ?? sourceOf(login, 'client-key'),
    bytesOf(options.api_key ?? textAt(issued, 'token') ?? textAt(login.data, 'token')) ?? sourceOf(login, 'tokenFile'),
  ]);
  if (cert !== undefined) await checkCertificate(cert, key ?? cert);
  const proxy = options.proxy ?? textAt(cluster.data, 'proxy-url') ?? '';
  return {
    server,
    headers: { ...authorization(token, options, login.data), ...impersonation(options, user.data) },
    pem: { ca, cert, key: key ?? cert },
    validate_certs: options.validate_certs ?? valueAt(cluster.data, 'insecure-skip-tls-verify') !== true,
    serverName: textAt(cluster.data, 'tls-server-name'),
    proxyUrl: proxyFor(server, { http_proxy: proxy, https_proxy: proxy, no_proxy: options.no_proxy ?? '' }),
  };
}

async function withEnvironment(context: AccessContext): Promise<Options> {
  const { env } = await context.host.identity();
  const variables = Object.entries(accessParams).flatMap(([name, { aliases }]) => {
    const value = [name, ...aliases].map((spelling) => env[`K8S_AUTH_${spelling.toUpperCase()}`]).find(Boolean);
    return value === undefined ? [] : [[name, value] as const];
  });
  const given = Object.entries(context.params).filter(([, value]) => (value ?? '') !== '');
  return {
    ...(await suboptions(context, 'K8S_AUTH', accessParams, new Dict(variables))),
    ...Object.fromEntries(given),
  };
}

async function select(host: Host, { kubeconfig, context, host: server }: Options): Promise<Selection> {
  if (server !== undefined && kubeconfig === undefined && context === undefined) return { cluster: NONE, user: NONE };
  const source = kubeconfig ?? ((await host.identity()).env.KUBECONFIG || '~/.kube/config');
  return selectContext(await readKubeconfigs(host, source instanceof Dict ? source : toText(source)), context);
}

function serverOf(text: string | undefined, cluster: Kubeconfig): URL {
  if (text === undefined) throw invalidKubeconfig(cluster, "names no 'server' for its cluster");
  const url = text.includes('://') ? text : `https://${text}`;
  if (URL.canParse(url) && /^https?:/.test(url)) return new URL(url);
  throw new ModuleError('url-invalid', `The API server's address, '${text}', is not an HTTP or HTTPS URL.`);
}

function bytesOf(text: string | undefined): Buffer | undefined {
  return text === undefined ? undefined : Buffer.from(text);
}

/** The content that a kubeconfig embeds, or else the path that it names. */
function sourceOf(config: Kubeconfig, key: string): Buffer | string | undefined {
  const [data, path] = [textAt(config.data, `${key}-data`), textAt(config.data, key)];
  return data === undefined ? path && pathIn(config, path) : Buffer.from(data, 'base64');
}

async function readAll(host: Host, sources: readonly (Buffer | string | undefined)[]): Promise<(Buffer | undefined)[]> {
  const paths = sources.filter((source) => typeof source === 'string');
  const queries = paths.map((path) => ({ path, follow: true, contentUpTo: Number.POSITIVE_INFINITY }));
  const contents = queries.length === 0 ? [] : (await host.files.inspect(queries)).files.map(contentOf);
  return sources.map((source) => (typeof source === 'string' ? contents[paths.indexOf(source)] : source));
}

async function checkCertificate(cert: Buffer, key: Buffer): Promise<void> {
  const { createSecureContext } = await import('node:tls');
  try {
    createSecureContext({ cert, key });
  } catch (cause) {
    throw new ModuleError(
      'certificate-invalid',
      `The client certificate and its key cannot be used: ${reasonOf(cause)}`,
      { cause },
    );
  }
}

function authorization(token: Buffer | undefined, options: Options, user: Dict): Record<string, string> {
  if (token !== undefined) return { authorization: `Bearer ${token.toString().trim()}` };
  const username = options.username ?? textAt(user, 'username');
  const password = options.password ?? textAt(user, 'password') ?? '';
  return username === undefined ? {} : { authorization: basicAuthorization(username, password) };
}

function impersonation(options: Options, user: Dict): Record<string, string> {
  const name = options.impersonate_user ?? textAt(user, 'as');
  const [group, ...more] = options.impersonate_groups ?? listAt(user, 'as-groups').map(toText);
  if (more.length > 0)
    throw new ModuleError('option-unimplemented', "More than one group in 'impersonate_groups' is not implemented.");
  return { ...(name && { 'impersonate-user': name }), ...(group && { 'impersonate-group': group }) };
}

import type { SecureContextOptions } from 'node:tls';
import { authorityPlaces, type Host, ModuleError } from '@tsible/core/module';
import { contentOf } from '../describe.js';
import listAuthoritiesScript from './list-authorities.sh';
import type { ConnectOptions } from './options.js';

/** Reads the target's authorities and client certificate. Where the target has no authorities, Node's own are used. */
export async function readTrust(host: Host, options: ConnectOptions): Promise<SecureContextOptions> {
  const { validate_certs: validate, ca_path: caPath, client_cert: cert, client_key: key = cert, pem } = options;
  const named = [validate ? caPath : undefined, cert, key];
  const queries = [...new Set(named)].flatMap((path) =>
    path === undefined ? [] : { path, follow: true, contentUpTo: Number.POSITIVE_INFINITY },
  );
  const files = queries.length === 0 ? [] : (await host.files.inspect(queries)).files;
  const [ownAuthority, certificate, privateKey] = named.map(
    (path) => files.filter((file) => file.path === path).map(contentOf)[0],
  );
  return {
    ca: pem?.ca ?? ownAuthority ?? (validate ? await systemAuthorities(host) : undefined),
    cert: pem?.cert ?? certificate,
    key: pem?.key ?? privateKey,
    ciphers: options.ciphers?.join(':'),
  };
}

async function systemAuthorities(host: Host): Promise<string[] | undefined> {
  const { files, hashedFolders, folders } = authorityPlaces((await host.identity()).env);
  const places = [
    ...files.map((path) => `file:${path}`),
    ...hashedFolders.map((path) => `hashed:${path}`),
    ...folders.map((path) => `folder:${path}`),
  ];
  const { rc, stdout, stderr } = await host.script(listAuthoritiesScript, places, { onlyReads: true });
  if (rc !== 0)
    throw new ModuleError(
      'authorities-unreadable',
      `Could not read the host's certificate authorities: ${stderr.trim()}`,
    );
  return stdout
    .match(/^MI[\w+/]+=*$/gm)
    ?.map((body) => `-----BEGIN CERTIFICATE-----\n${body.replace(/.{1,64}/g, '$&\n')}-----END CERTIFICATE-----\n`);
}

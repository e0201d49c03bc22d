import type { SecureContextOptions } from 'node:tls';
import type { Host } from '@tsible/core/module';
import { contentOf } from '../describe.js';
import type { ConnectOptions } from './message.js';

/** Where Debian and Alpine, Red Hat, and SUSE keep the authorities that the system trusts. */
const SYSTEM_BUNDLES = [
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/pki/tls/certs/ca-bundle.crt',
  '/etc/ssl/ca-bundle.pem',
];

/** Reads the target's authorities and client certificate. Where the target has no authorities, Node's own are used. */
export async function readTrust(host: Host, options: ConnectOptions): Promise<SecureContextOptions> {
  const {
    validate_certs: validate,
    ca_path: caPath,
    client_cert: cert,
    client_key: key = cert,
    ciphers,
    pem,
  } = options;
  const { env } = await host.identity();
  const bundles = !validate || caPath || pem?.ca ? [] : [env.SSL_CERT_FILE ?? [], SYSTEM_BUNDLES].flat();
  const named = [validate ? caPath : undefined, cert, key];
  const queries = [...new Set([...bundles, ...named])].flatMap((path) =>
    path === undefined ? [] : { path, follow: true, contentUpTo: Number.POSITIVE_INFINITY },
  );
  const files = queries.length === 0 ? [] : (await host.files.inspect(queries)).files;
  const [ownAuthority, certificate, privateKey] = named.map(
    (path) => files.filter((file) => file.path === path).map(contentOf)[0],
  );
  const authorities = files.flatMap(({ path, content }) => (content && bundles.includes(path) ? [content] : []));
  return {
    ca: pem?.ca ?? ownAuthority ?? (authorities.length > 0 ? authorities : undefined),
    cert: pem?.cert ?? certificate,
    key: pem?.key ?? privateKey,
    ciphers: ciphers?.join(':'),
  };
}

/** Where a machine keeps the certificate authorities that it trusts. */
export interface AuthorityPlaces {
  /** Bundles of certificates. */
  readonly files: readonly string[];
  /** OpenSSL's folders, in which only the names that `openssl rehash` makes count, such as `5ed36f99.0`. */
  readonly hashedFolders: readonly string[];
  /** Folders in which Ansible reads each `.pem`, `.crt` and `.cer` file. */
  readonly folders: readonly string[];
}

/** The bundles of Debian and Alpine, Red Hat, SUSE, and macOS and the BSDs. */
const SYSTEM_BUNDLES = [
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/pki/tls/certs/ca-bundle.crt',
  '/etc/ssl/ca-bundle.pem',
  '/etc/ssl/cert.pem',
];

/** As in OpenSSL, `SSL_CERT_FILE` replaces the system's bundle, and `SSL_CERT_DIR` its folder. */
export function authorityPlaces(env: Readonly<Record<string, string | undefined>>): AuthorityPlaces {
  return {
    files: env.SSL_CERT_FILE ? [env.SSL_CERT_FILE] : SYSTEM_BUNDLES,
    hashedFolders: env.SSL_CERT_DIR
      ? env.SSL_CERT_DIR.split(':').filter(Boolean)
      : ['/etc/ssl/certs', '/etc/pki/tls/certs'],
    folders: [
      '/etc/pki/ca-trust/extracted/pem',
      '/etc/pki/tls/certs',
      '/usr/share/ca-certificates/cacert.org',
      '/etc/ansible',
    ],
  };
}

/** Splits text into distinct certificates, so that a damaged one does not hide those after it. */
export function certificatesIn(text: string): string[] {
  return [...new Set(text.match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g))];
}

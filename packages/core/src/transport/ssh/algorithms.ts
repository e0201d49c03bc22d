import { getFips } from 'node:crypto';
import type { AlgorithmList, Algorithms } from 'ssh2';
import type { SshConfig } from './config.js';

const HOST_KEY_TYPES =
  'ssh-ed25519,ecdsa-sha2-nistp256,ecdsa-sha2-nistp384,ecdsa-sha2-nistp521,rsa-sha2-512,rsa-sha2-256';

/** In FIPS mode OpenSSL refuses the other algorithms that ssh2 offers. */
const FIPS_DEFAULTS: Readonly<Record<string, string>> = {
  hostkeyalgorithms: HOST_KEY_TYPES.replace('ssh-ed25519,', ''),
  kexalgorithms:
    'ecdh-sha2-nistp256,ecdh-sha2-nistp384,ecdh-sha2-nistp521,diffie-hellman-group14-sha256,diffie-hellman-group16-sha512',
  ciphers: 'aes128-gcm@openssh.com,aes256-gcm@openssh.com,aes128-ctr,aes256-ctr',
  macs: 'hmac-sha2-256-etm@openssh.com,hmac-sha2-512-etm@openssh.com,hmac-sha2-256,hmac-sha2-512',
};

/** The configured algorithms that ssh2 supports, cheapest first. */
export function chooseAlgorithms(config: SshConfig, knownTypes: readonly string[]): Algorithms {
  const option = (name: string): string | undefined =>
    getFips() ? withinFips(name, config.option(name)) : config.option(name);
  const isKnown = (name: string): boolean => knownTypes.includes(name.replace(/^rsa-sha2-\d+$/, 'ssh-rsa'));
  return {
    serverHostKey: only(option('hostkeyalgorithms') ?? HOST_KEY_TYPES, isKnown),
    // Group exchange blocks the event loop for seconds.
    kex: only(option('kexalgorithms'), (name) => !name.includes('group-exchange')),
    cipher: only(option('ciphers'), (name) => name.includes('-gcm')),
    hmac: only(option('macs'), () => true),
  };
}

function withinFips(option: string, configured: string | undefined): string {
  const allowed = FIPS_DEFAULTS[option]?.split(',') ?? [];
  return (configured?.split(',').filter((name) => allowed.includes(name)) ?? allowed).join(',');
}

/**
 * ssh2 rejects an unknown algorithm name but ignores a pattern that matches nothing, so names are given as patterns.
 */
function only<Name>(list: string | undefined, isPreferred: (name: string) => boolean): AlgorithmList<Name> | undefined {
  if (list === undefined) return undefined;
  const names = list.split(',').toSorted((a, b) => Number(isPreferred(b)) - Number(isPreferred(a)));
  const append = names.map((name) => new RegExp(`^${name.replace(/\W/g, '\\$&')}$`));
  // ssh2's typings omit the patterns that its documentation allows.
  return { remove: [/./], append } as unknown as AlgorithmList<Name>;
}

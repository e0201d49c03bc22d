import { createHash } from 'node:crypto';
import pLimit from 'p-limit';
import { reasonOf } from '../../errors/index.js';
import { quoteShellWord } from '../../text/index.js';
import type { ConnectionsOptions } from '../settings.js';
import type { SshConfig } from './config.js';
import { cannotConnect } from './errors.js';
import { KnownHosts, type KnownKey } from './known-hosts.js';

/** `tolerated` is a changed key with checking off. As in OpenSSH, no password and no agent goes to such a host. */
export type Trust = 'trusted' | 'tolerated';

interface Offer {
  readonly name: string;
  readonly type: string;
  readonly key: string;
  readonly fingerprint: string;
}

/** Verifies servers' host keys. */
export class HostKeys {
  readonly #knownHosts = new KnownHosts();
  readonly #oneQuestion = pLimit(1);

  constructor(private readonly options: ConnectionsOptions) {}

  /**
   * The key types to request first. Otherwise a server with several keys might present one that is not in known_hosts.
   */
  knownTypes(config: SshConfig): string[] {
    return this.#find(config, hostName(config)).flatMap(({ marker, type }) => (marker === undefined ? [type] : []));
  }

  hasAuthority(config: SshConfig): boolean {
    const names = new Set([hostName(config), config.hostname]);
    return [...names].some((name) => this.#find(config, name).some(({ marker }) => marker === '@cert-authority'));
  }

  async verify(config: SshConfig, blob: Buffer): Promise<Trust> {
    const offer = describeOffer(hostName(config), blob);
    // Checked again before asking, since another login may have added the key while this one waited.
    return (
      this.#checkKnown(config, offer) ??
      this.#oneQuestion(() => this.#checkKnown(config, offer) ?? this.#acceptUnknown(config, offer))
    );
  }

  #find(config: SshConfig, name: string): KnownKey[] {
    return this.#knownHosts.find([...config.userKnownHosts, ...config.globalKnownHosts], name);
  }

  /** Returns `undefined` for a host that is not in known_hosts. */
  #checkKnown(config: SshConfig, offer: Offer): Trust | undefined {
    const known = this.#find(config, offer.name);
    const other = known.find(({ marker }) => marker === undefined);
    // As in OpenSSH, an entry for the bare host name also applies to a port that has no entry.
    const bare = other === undefined && offer.name.startsWith('[') ? this.#find(config, config.hostname) : [];
    const same = [...known, ...bare].filter(({ key }) => key === offer.key);
    const revoked = same.find(({ marker }) => marker === '@revoked');
    if (revoked !== undefined) throw refusal('revoked', offer, `is revoked in ${revoked.file}:${revoked.line}`);
    if (same.some(({ marker }) => marker === undefined)) return 'trusted';
    if (other === undefined) return undefined;
    const changed = `differs from the one in ${other.file}:${other.line}`;
    if (config.hostKeyPolicy === 'no') {
      this.options.warn(
        `The host key of ${offer.name} ${changed}. Checking is off, but no login password is sent to it.`,
      );
      return 'tolerated';
    }
    const remove = `ssh-keygen -f ${quoteShellWord(other.file)} -R ${quoteShellWord(offer.name)}`;
    const hint = `Someone may be intercepting the connection. If the host was reinstalled, remove the old key: ${remove}`;
    throw refusal('changed', offer, `has changed: it ${changed}`, hint);
  }

  async #acceptUnknown(config: SshConfig, offer: Offer): Promise<Trust> {
    const { hostKeyPolicy, userKnownHosts } = config;
    const { confirmHostKey, warn } = this.options;
    const { name, type: keyType, fingerprint } = offer;
    if (hostKeyPolicy === 'yes' || hostKeyPolicy === 'ask') {
      if (hostKeyPolicy === 'yes' || confirmHostKey === undefined || config.enabled('batchmode')) {
        throw refusal('unknown', offer, 'is not known', this.#howToTrust(config));
      }
      if (!(await confirmHostKey({ host: name, keyType, fingerprint })))
        throw refusal('declined', offer, 'was declined');
    }
    const [file] = userKnownHosts;
    try {
      if (file !== undefined) this.#knownHosts.add(file, name, offer, config.enabled('hashknownhosts'));
    } catch (error) {
      warn(`Cannot add the host key of ${name} to ${file}: ${reasonOf(error)}.`);
    }
    return 'trusted';
  }

  #howToTrust(config: SshConfig): string {
    return [
      ...(this.hasAuthority(config) ? ["Host certificates (@cert-authority) need OpenSSH's client."] : []),
      `Check the fingerprint, then add the key to ${config.userKnownHosts[0] ?? 'known_hosts'}.`,
      'Or run on a terminal to be asked, or put -o StrictHostKeyChecking=accept-new in ansible_ssh_common_args.',
    ].join(' ');
  }
}

function hostName({ hostname, port, option }: SshConfig): string {
  return option('hostkeyalias') ?? (port === 22 ? hostname : `[${hostname}]:${port}`);
}

function describeOffer(name: string, blob: Buffer): Offer {
  const digest = createHash('sha256').update(blob).digest('base64').replace(/=+$/, '');
  const type = blob.toString('latin1', 4, 4 + blob.readUInt32BE(0));
  return { name, type, key: blob.toString('base64'), fingerprint: `SHA256:${digest}` };
}

function refusal(kind: string, { name, type, fingerprint }: Offer, problem: string, hint?: string): Error {
  const reason = `Host key verification failed. The key of ${name} (${type} ${fingerprint}) ${problem}.`;
  return cannotConnect(`host-key-${kind}`, reason, { hint });
}

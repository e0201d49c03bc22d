import { existsSync, readFileSync, statSync } from 'node:fs';
import { connect } from 'node:net';
import type { SshConfig } from './config.js';
import type { HostKeys } from './host-keys.js';
import type { Keyring } from './keyring.js';

/** Options that change who is trusted, who logs in or what is forwarded, and that ssh2 cannot honour. */
const SYSTEM_OPTIONS = `bindinterface certificatefile dynamicforward gssapidelegatecredentials gssapikeyexchange
  hostbasedauthentication knownhostscommand localforward nohostauthenticationforlocalhost pkcs11provider proxyusefdpass
  remoteforward revokedhostkeys tunnel verifyhostkeydns`.split(/\s+/);

/** The types of certificates and of hardware keys, as they stand in a public key. */
const SYSTEM_KEY_TYPE = /-cert-v01@openssh\.com|sk-(?:ssh-ed25519|ecdsa-sha2-nistp256)@openssh\.com/;

const LIST_IDENTITIES = Buffer.from([0, 0, 0, 1, 11]);

/** Whether this login needs, or may need, something that only the system's ssh has. */
export async function needsSystemSsh(
  config: SshConfig,
  { hostKeys, keyring }: { readonly hostKeys: HostKeys; readonly keyring: Keyring },
): Promise<boolean> {
  if (SYSTEM_OPTIONS.some((name) => config.enabled(name)) || config.hasUnknownToken) return true;
  if (!/^(?:yes|no)$/.test(config.option('forwardagent') ?? 'no') || hostKeys.hasAuthority(config)) return true;
  if (!config.enabled('pubkeyauthentication', true)) return false;
  if (config.identityFiles.some((path) => isBeyondSsh2(path, keyring))) return true;
  return config.agent !== undefined && SYSTEM_KEY_TYPE.test(await agentIdentities(config.agent, config.timeoutMs));
}

function isBeyondSsh2(path: string, keyring: Keyring): boolean {
  if (existsSync(`${path}-cert.pub`)) return true;
  const file = keyring.read(path);
  // An encrypted key file holds its public key unencrypted.
  if (file.state === 'locked') return SYSTEM_KEY_TYPE.test(decodePem(file.text));
  if (file.state !== 'unusable' || !statSync(path).isFile()) return false;
  return file.unknownFormat === true || SYSTEM_KEY_TYPE.test(readFileSync(path, 'latin1'));
}

function decodePem(text: string): string {
  return Buffer.from(text.replace(/^-----.*/gm, ''), 'base64').toString('latin1');
}

/** The agent's raw list of keys, since ssh2 drops the keys that it cannot parse. Empty if no agent answers. */
function agentIdentities(path: string, timeout: number): Promise<string> {
  return new Promise((resolve) => {
    let reply = Buffer.alloc(0);
    const socket = connect({ path, timeout }, () => socket.write(LIST_IDENTITIES));
    socket.on('data', (chunk: Buffer) => {
      reply = Buffer.concat([reply, chunk]);
      if (reply.length >= 4 && reply.length >= 4 + reply.readUInt32BE(0)) socket.destroy();
    });
    socket.on('error', () => {}).on('timeout', () => socket.destroy());
    socket.on('close', () => resolve(reply.toString('latin1')));
  });
}

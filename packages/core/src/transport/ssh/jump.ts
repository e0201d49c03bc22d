import type { SshSettings } from '../settings.js';
import { cannotConnect } from './errors.js';

/** The settings for the last host of a ProxyJump list. As in OpenSSH, of the target's arguments only `-F` applies. */
export function jumpSettings(list: string, target: SshSettings): SshSettings {
  const hops = list.split(',');
  const hop = hops.pop() ?? '';
  const [, user, bracketed, bare, port] = /^(?:ssh:\/\/)?(?:(.+)@)?(?:\[(.+)\]|([^:]+))(?::(\d+))?$/.exec(hop) ?? [];
  const address = bracketed ?? bare;
  if (address === undefined)
    throw cannotConnect('ssh-config', `'${hop}' is not a jump host: write [user@]host[:port].`);
  const configFile = target.sshArguments.filter((word, index, all) => word.startsWith('-F') || all[index - 1] === '-F');
  return {
    kind: 'ssh',
    address,
    port: port === undefined ? undefined : Number(port),
    user,
    password: undefined,
    privateKeyFile: undefined,
    sshArguments: [...configFile, ...(hops.length === 0 ? [] : ['-J', hops.join(',')])],
    sshExecutable: target.sshExecutable,
    hostKeyChecking: target.hostKeyChecking,
    timeoutSeconds: target.timeoutSeconds,
    retries: target.retries,
  };
}

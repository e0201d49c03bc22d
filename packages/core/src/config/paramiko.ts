import { UsageError } from '../errors/index.js';
import { SETTINGS, type Settings } from './table.js';

export const PARAMIKO_VARIABLES: readonly string[] =
  'host port user pass password private_key_file proxy_command host_key_checking timeout'
    .split(' ')
    .map((option) => `ansible_paramiko_${option}`);

/**
 * tsible treats the connection `paramiko_ssh` as `ssh`. Ignoring one of paramiko's own options could log in to another
 * host, or as another user. `variables` are those of `PARAMIKO_VARIABLES` that the host has.
 */
export function refuseParamikoOptions(settings: Settings, variables: readonly string[]): void {
  const configured = (Object.keys(SETTINGS) as (keyof typeof SETTINGS)[])
    .filter((key) => key.startsWith('paramiko') && settings[key] !== undefined)
    .map((key) => `${SETTINGS[key].ini[0]} (${SETTINGS[key].env[0]})`);
  const [name] = [...variables, ...configured];
  if (name === undefined) return;
  throw new UsageError('setting-unsupported', `The option ${name} is not implemented.`, {
    hint: 'tsible treats paramiko_ssh as ssh. Use the general option, such as ansible_user, or ansible_ssh_common_args.',
  });
}

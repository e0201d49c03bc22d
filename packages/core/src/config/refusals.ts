import { UsageError } from '../errors/index.js';
import { SETTINGS, type Settings } from './table.js';

/** An error for each setting whose value could change a result, and that tsible cannot honour. */
export function unsupportedSettings(settings: Settings): UsageError[] {
  const { pluginFilters, executable } = settings;
  return [
    ...refuseIf(pluginFilters !== undefined, 'pluginFilters', 'lists of rejected modules are not implemented'),
    ...refuseIf(/\s/.test(executable), 'executable', 'the shell must be a program without arguments'),
    ...refuseIf(
      settings.selinuxFilesystems !== undefined,
      'selinuxFilesystems',
      'a list of file systems with a fixed SELinux context is not implemented',
    ),
  ];
}

function refuseIf(isRefused: boolean, key: keyof typeof SETTINGS, reason: string): UsageError[] {
  const { ini, env } = SETTINGS[key];
  const names = [ini[0]?.replace(/^defaults\./, ''), ...env.map((name) => `(${name})`)].join(' ');
  const hint = 'Change or remove the setting. In the environment, it wins over ansible.cfg.';
  return isRefused
    ? [new UsageError('setting-unsupported', `The setting ${names} cannot be honoured: ${reason}.`, { hint })]
    : [];
}

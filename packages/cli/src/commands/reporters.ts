import { briefReporter, type EventListener, playbookReporter, profileReporter } from '@tsible/core';
import type { Session } from './command.js';

const shortName = (callback: string): string => callback.slice(callback.lastIndexOf('.') + 1);

/** The output that `stdout_callback` and `callbacks_enabled` ask for. One that is not implemented is named in a warning. */
export function configuredReporter({ settings, screen, warn }: Omit<Session<string>, 'args'>): EventListener {
  const style = shortName(settings.stdoutCallback);
  const options = {
    ...settings,
    ...(style === 'yaml' ? { resultFormat: 'yaml' as const } : {}),
    ...(style === 'skippy' ? { displaySkippedHosts: false } : {}),
  };
  if (!['default', 'minimal', 'oneline', 'yaml', 'skippy'].includes(style)) {
    warn(`The stdout callback '${settings.stdoutCallback}' is not implemented; the default output is used.`);
  }
  const listeners = [
    style === 'minimal' || style === 'oneline'
      ? briefReporter(screen, options, style)
      : playbookReporter(screen, options),
  ];
  for (const callback of new Set(settings.callbacks)) {
    if (shortName(callback) === 'profile_tasks') listeners.push(profileReporter(screen, options));
    else warn(`The callback '${callback}' is not implemented, and is not run.`);
  }
  return (event) => {
    for (const listener of listeners) listener(event);
  };
}

import { keysOfSetting, loadSettings } from '@tsible/core';
import { withPublicErrors } from './boundary/errors.js';
import { checkOptions, SETTINGS_OPTIONS } from './boundary/options.js';
import { check, shape } from './boundary/shapes.js';
import { placeOf } from './session/session.js';
import type { SettingsOptions } from './types/options.js';

export interface Settings {
  /** The `ansible.cfg` that is in use. */
  readonly file: string | undefined;
  /** Gets a setting by its name in `ansible.cfg`. Returns `undefined` if it has no value and no default. */
  get(name: string): string | number | boolean | readonly string[] | undefined;
}

/** The settings that a run with these options would have. */
export function readSettings(options: SettingsOptions = {}): Settings {
  return withPublicErrors(() => {
    checkOptions(options, SETTINGS_OPTIONS);
    const settings = loadSettings({ ...placeOf(options), chosen: options.settings, warn: () => {} });
    const get: Settings['get'] = (name) => {
      check(name, shape.required(shape.text), 'name');
      return settings[keysOfSetting(name)[0]];
    };
    return { file: settings.configFile, get: (name) => withPublicErrors(() => get(name)) };
  });
}

import { describeSettings, type SettingDescription } from '@tsible/core';
import { fromPlain, type Plain, toText, toYaml } from '@tsible/core/module';
import { withPublicErrors } from '../boundary/errors.js';
import { placeOf } from '../session/session.js';
import type { SettingsOptions } from '../types/options.js';

export type { SettingDescription };

export function settingDescriptions(options: SettingsOptions, warn: (message: string) => void): SettingDescription[] {
  return withPublicErrors(() => describeSettings({ ...placeOf(options), warn }));
}

/** As Python's `str` writes it, which is what tools parse. */
export function pythonText(data: Plain): string {
  return toText(fromPlain(data));
}

export function yamlText(data: Plain): string {
  return toYaml(fromPlain(data), { defaultFlowStyle: false }).trimEnd();
}

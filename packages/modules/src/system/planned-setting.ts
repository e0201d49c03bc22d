import type { Host } from '@tsible/core/module';

/** The text that an earlier task of a plan gives to state outside files. Undefined if the host's own still holds. */
export function plannedSetting(host: Host, name: string): string | undefined {
  const planned = host.plan?.find('setting', name);
  return planned === null ? '' : planned?.text;
}

export interface SettingChange {
  readonly name: string;
  /** A setting that is absent has ''. */
  readonly before: string;
  readonly after: string;
  /** The files in which the system keeps it, which a plan cannot know afterwards. */
  readonly files?: readonly string[];
}

export function recordSetting({ plan }: Host, { name, before, after, files }: SettingChange): void {
  plan?.record('setting', name, before === '' ? null : { text: before }, after === '' ? null : { text: after });
  if (files) plan?.noteSideEffects({ rewrites: files });
}

/** Calls `apply`, or under `--plan` records the change. */
export async function changeSetting(host: Host, change: SettingChange, apply: () => Promise<unknown>): Promise<void> {
  if (host.plan) recordSetting(host, change);
  else await apply();
}

const NATIVE_CALLBACKS = [
  'default',
  'minimal',
  'oneline',
  'yaml',
  'skippy',
  'json',
  'junit',
  'profile_roles',
  'profile_tasks',
  'timer',
  'tree',
] as const;

export type NativeCallback = (typeof NATIVE_CALLBACKS)[number];

/** The built-in report that a callback's name means. A plugin of that name in another collection is not one. */
export function nativeCallbackOf(written: string): NativeCallback | undefined {
  const short = written.replace(/^(?:ansible\.(?:builtin|legacy|posix)|community\.general)\./, '');
  return NATIVE_CALLBACKS.find((name) => name === short);
}

import type { Raw } from '../../values/index.js';
import type { PlayHead } from '../model.js';
import type { LoadEnvironment } from './environment.js';

/** Throws the error, unless the caller collects errors with `recover`. */
export function recover(error: unknown, env: LoadEnvironment, play?: PlayHead, entry?: Raw): void {
  if (env.recover === undefined) throw error;
  env.recover(error, play, entry);
}

export function checkOrRecover(env: LoadEnvironment, check: () => void): void {
  try {
    check();
  } catch (error) {
    recover(error, env);
  }
}

/** The result of `load`, or an empty list if it fails and loading continues. */
export function partsOrNone<T>(load: Promise<T[]>, env: LoadEnvironment, play: PlayHead): Promise<T[]> {
  return load.catch((error: unknown) => {
    recover(error, env, play);
    return [];
  });
}

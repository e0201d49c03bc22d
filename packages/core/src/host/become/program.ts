import { splitShellWords } from '../../text/index.js';
import type { Become } from '../connections.js';

/** `become_exe` may hold arguments, as in `sudo su -`. */
export function programOf({ executable, method }: Become): string[] {
  return splitShellWords(executable || method);
}

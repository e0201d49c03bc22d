import { setFlagsFromString } from 'node:v8';

/**
 * A run passes through much code a few thousand times. Node 20 optimises all of it at once, which costs more CPU than
 * the run itself, so it is told to wait twenty times as long. Later versions have a cheap tier between, and no such flag.
 */
export function optimiseLater(): void {
  if (process.versions.node.startsWith('20.')) setFlagsFromString('--interrupt-budget=1350000');
}

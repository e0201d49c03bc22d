import { setFlagsFromString } from 'node:v8';

/**
 * A run executes much code only a few thousand times. Node 20 optimises all of it at once, which costs more CPU than
 * the run itself, so this raises the threshold twentyfold. Later versions have a cheap middle tier, and no such flag.
 */
export function optimiseLater(): void {
  if (process.versions.node.startsWith('20.')) setFlagsFromString('--interrupt-budget=1350000');
}

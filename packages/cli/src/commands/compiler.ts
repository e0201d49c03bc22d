import { setFlagsFromString } from 'node:v8';

/**
 * A run executes much code only a few thousand times. Node 20 optimises all of it at once, which costs more CPU than
 * the run itself, so this raises the threshold twentyfold. Later versions have a cheap middle tier, and no such flag.
 */
export function optimiseLater(): void {
  if (process.versions.node.startsWith('20.')) setFlagsFromString('--interrupt-budget=1350000');
}

/**
 * V8 lets the heap grow to four times what is live. A plan holds the state of every host until its end, so with 1,000
 * hosts that would double the peak.
 */
export function collectSooner(): void {
  setFlagsFromString('--heap-growing-percent=50');
}

import type { Position } from '../../errors/index.js';

/**
 * Ansible before 2.19 read some values differently. A render first runs by today's rules, and notes whether it met such
 * a value. Only if it then fails is it run again by the older rules, so what Ansible 2.20 runs never changes.
 */
export class OlderReading {
  #isOn = false;
  #wouldDiffer = false;
  readonly #warnings: [message: string, position: Position | undefined][] = [];

  /** Called where the two readings part. It says whether to take the older one. */
  applies(warning: string, position: () => Position | undefined): boolean {
    this.#wouldDiffer = true;
    if (this.#isOn) this.#warnings.push([warning, position()]);
    return this.#isOn;
  }

  /** Switches to the older rules, and says whether another attempt could end differently. */
  switchOn(): boolean {
    if (this.#isOn || !this.#wouldDiffer) return false;
    this.#isOn = true;
    return true;
  }

  /** The warnings are held back until the older rules have succeeded. */
  report(warn: (message: string, position?: Position) => void): void {
    for (const [message, position] of this.#warnings) warn(message, position);
  }
}

import type { Position } from '../../errors/index.js';

/**
 * Ansible before 2.19 treated some values differently. A render first uses the current rules, and notes whether it met
 * such a value. It is retried with the legacy rules only if it then fails, so anything that Ansible 2.20 accepts is
 * unaffected.
 */
export class LegacyRules {
  #isOn = false;
  #wouldDiffer = false;
  readonly #warnings: [message: string, position: Position | undefined][] = [];

  /** Called where the current and legacy rules differ. Returns whether to use the legacy rule. */
  applies(warning: string, position: () => Position | undefined): boolean {
    this.#wouldDiffer = true;
    if (this.#isOn) this.#warnings.push([warning, position()]);
    return this.#isOn;
  }

  /** Switches to the legacy rules, and returns whether another attempt could end differently. */
  switchOn(): boolean {
    if (this.#isOn || !this.#wouldDiffer) return false;
    this.#isOn = true;
    return true;
  }

  /** The warnings are reported only after the legacy rules have succeeded. */
  report(warn: (message: string, position?: Position) => void): void {
    for (const [message, position] of this.#warnings) warn(message, position);
  }
}

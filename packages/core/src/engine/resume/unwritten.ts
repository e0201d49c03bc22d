import { type Raw, Secrets } from '../../values/index.js';
import type { Outcome } from '../task/outcome.js';

/** Where a result has what was read. Its other keys, such as paths and modes, are found in harmless results too. */
const PAYLOADS = ['stdout', 'stderr', 'content', 'json'];

/** What a journal with no key must not hold: the run's secrets, and what `no_log` tasks gave, which later tasks may copy. */
export class Unwritten {
  readonly #hidden = new Secrets();

  constructor(private readonly secrets: Secrets) {}

  /** `isReadable` says whether later tasks can see the result itself. */
  add({ result, effects }: Outcome, { isReadable }: { readonly isReadable: boolean }): void {
    for (const { effect } of effects) {
      if (effect.kind === 'include-vars') this.#hidden.addValuesOf(effect.vars);
      if ('facts' in effect) this.#hidden.addValuesOf(effect.facts);
    }
    if (!isReadable) return;
    this.#hidden.addValuesOf(PAYLOADS.map((name): Raw => result.get(name) ?? null));
    const content = result.get('content');
    if (result.get('encoding') === 'base64' && typeof content === 'string')
      this.#hidden.add(Buffer.from(content, 'base64').toString());
  }

  mask(text: string): string {
    return this.#hidden.mask(this.secrets.mask(text));
  }
}

import { createHash } from 'node:crypto';
import { type Leaf, type Play, titleOf } from '../../playbook/index.js';
import { asWritten, compareText, repr, toText, writtenText } from '../../values/index.js';
import type { StepName } from './entries.js';

/**
 * Identifies tasks by their own text, so that an edit nearby, such as `become` on the play, does not change their
 * identity.
 */
export class StepNames {
  readonly #names = new WeakMap<Leaf, StepName>();

  constructor(readonly salt: string) {}

  of(leaf: Leaf, play: Play): StepName {
    const name = this.#names.get(leaf) ?? { id: this.digest(textOf(leaf, play)), label: labelOf(leaf) };
    this.#names.set(leaf, name);
    return name;
  }

  digest(text: string): string {
    return createHash('sha256').update(this.salt).update(text).digest('base64url').slice(0, 16);
  }
}

function textOf({ written, action, context }: Leaf, { keywords }: Play): string {
  // The order of keywords means nothing.
  const own = [...written].sort(([a], [b]) => compareText(toText(a), toText(b)));
  return repr(
    asWritten([
      own.map(([key, value]) => [key, value]),
      action,
      context.role?.name ?? null,
      context.isHandler,
      keywords.get('hosts') ?? null,
    ]),
  );
}

export function labelOf(leaf: Leaf): string {
  const place = leaf.position?.locate();
  return `'${titleOf(leaf, writtenText(leaf.name ?? ''))}'${place === undefined ? '' : ` (${place.file}:${place.line})`}`;
}

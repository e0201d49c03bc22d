import type { Position } from '../errors/index.js';
import type { Int } from './number.js';
import { Template } from './raw.js';
import { toText } from './repr.js';
import type { Float } from './scalars.js';

/** Before Ansible 2.19 a number that a template gave became text, unless the template was only a variable's name. */
export function gaveText({ text }: Template): boolean {
  return !/^\{\{\s*[a-z_]\w*\s*\}\}$/i.test(text);
}

/**
 * A computed number as `set_fact` stores it. It stays a template, so that an older playbook can still use it as text.
 */
export class ComputedNumber extends Template {
  constructor(
    readonly value: Int | Float,
    position: Position | undefined,
  ) {
    super(`{{ ${toText(value)} }}`, position);
  }
}

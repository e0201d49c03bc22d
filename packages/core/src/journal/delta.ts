// A text as its difference from an earlier one. A variable that grows task by task then costs only what was added.

/** Each part is new text, or the start and length of a piece of the earlier text. */
export type Delta = readonly (string | readonly [start: number, length: number])[];

/** Shorter repeats are not searched for, since a reference to one would save little. */
const BLOCK = 32;

export function deltaOf(base: string, text: string): Delta {
  const blocks = new Map<string, number>();
  for (let start = base.length - (base.length % BLOCK) - BLOCK; start >= 0; start -= BLOCK)
    blocks.set(base.slice(start, start + BLOCK), start);
  const parts: Delta[number][] = [];
  let written = 0;
  for (let at = 0; at + BLOCK <= text.length; at++) {
    let start = blocks.get(text.slice(at, at + BLOCK));
    if (start === undefined) continue;
    while (at > written && start > 0 && base[start - 1] === text[at - 1]) [start, at] = [start - 1, at - 1];
    let length = BLOCK;
    while (at + length < text.length && base[start + length] === text[at + length]) length++;
    if (at > written) parts.push(text.slice(written, at));
    parts.push([start, length]);
    written = at + length;
    at = written - 1;
  }
  return written < text.length ? [...parts, text.slice(written)] : parts;
}

export function applyDelta(base: string, delta: Delta): string {
  return delta.map((part) => (typeof part === 'string' ? part : base.slice(part[0], part[0] + part[1]))).join('');
}

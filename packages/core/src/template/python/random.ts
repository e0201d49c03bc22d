import { createHash, randomBytes } from 'node:crypto';
import { ValueError } from '../../errors/index.js';
import { magnitude, typeName, type Value } from '../../values/index.js';
import type { CallContext } from '../call.js';
import { encodeText } from './codecs.js';

const [SIZE, SHIFT] = [624, 397];

/** Python's `random.Random`: the same seed gives the same choices. */
export class Random {
  readonly #nextWord: () => number;

  constructor(nextWord: () => number) {
    this.#nextWord = nextWord;
  }

  /** From 0 up to, but not including, the limit. */
  below(limit: bigint): bigint {
    const bits = limit.toString(2).length;
    for (;;) {
      let drawn = 0n;
      for (let at = 0; at < bits; at += 32)
        drawn |= BigInt(this.#nextWord() >>> Math.max(0, at + 32 - bits)) << BigInt(at);
      if (drawn < limit) return drawn;
    }
  }

  choice<T>(items: readonly T[]): T {
    const item = items.length === 0 ? undefined : items[Number(this.below(BigInt(items.length)))];
    if (item === undefined) throw new ValueError('empty', 'Cannot choose from an empty sequence');
    return item;
  }

  shuffled(items: readonly Value[]): Value[] {
    const list = [...items];
    for (let last = list.length - 1; last > 0; last--) {
      const other = Number(this.below(BigInt(last + 1)));
      [list[last], list[other]] = [list[other] ?? null, list[last] ?? null];
    }
    return list;
  }
}

/** Without a seed, the choices come from the system's secure source. */
export function randomFor(seed: Value | undefined, context: CallContext): Random {
  if (seed !== undefined) return new Random(mersenneTwister(seedNumber(seed)));
  const key = context.once('random', () => randomBytes(32));
  let counter = 0;
  return new Random(() => createHash('sha256').update(key).update(String(counter++)).digest().readUInt32BE());
}

function seedNumber(seed: Value): bigint {
  if (typeof seed === 'string' || seed instanceof Uint8Array) {
    const bytes = typeof seed === 'string' ? encodeText(seed) : Buffer.from(seed);
    return BigInt(`0x${bytes.toString('hex')}${createHash('sha512').update(bytes).digest('hex')}`);
  }
  const number = magnitude(seed);
  if (number === undefined || !Number.isInteger(Number(number))) {
    throw new ValueError('bad-argument', `the seed must be a string or a whole number, not this ${typeName(seed)}`);
  }
  return BigInt(number < 0 ? -number : number);
}

/** MT19937, seeded as its authors' `init_by_array` does. */
function mersenneTwister(seed: bigint): () => number {
  const state = seededState(seed);
  const at = (index: number): number => state[index % SIZE] ?? 0;
  let index = 0;
  return () => {
    const joined = (at(index) & 0x80000000) | (at(index + 1) & 0x7fffffff);
    let word = at(index + SHIFT) ^ (joined >>> 1) ^ (joined & 1 ? 0x9908b0df : 0);
    state[index++ % SIZE] = word;
    word ^= word >>> 11;
    word ^= (word << 7) & 0x9d2c5680;
    word ^= (word << 15) & 0xefc60000;
    return (word ^ (word >>> 18)) >>> 0;
  };
}

function seededState(seed: bigint): Uint32Array {
  const key = [Number(seed & 0xffffffffn)];
  for (let rest = seed >> 32n; rest > 0n; rest >>= 32n) key.push(Number(rest & 0xffffffffn));
  const state = new Uint32Array(SIZE).fill(19650218);
  const spread = (index: number, factor: number): number =>
    Math.imul((state[index - 1] ?? 0) ^ ((state[index - 1] ?? 0) >>> 30), factor);
  for (let index = 1; index < SIZE; index++) state[index] = spread(index, 1812433253) + index;
  let index = 1;
  const stir = (factor: number, addend: number): void => {
    state[index] = ((state[index] ?? 0) ^ spread(index, factor)) + addend;
    if (++index === SIZE) [state[0], index] = [state[SIZE - 1] ?? 0, 1];
  };
  for (let step = 0; step < Math.max(SIZE, key.length); step++)
    stir(1664525, (key[step % key.length] ?? 0) + (step % key.length));
  for (let step = 1; step < SIZE; step++) stir(1566083941, -index);
  state[0] = 0x80000000;
  return state;
}

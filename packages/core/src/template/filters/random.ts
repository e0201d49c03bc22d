import { ValueError } from '../../errors/index.js';
import { Dict, type Int, isInt, isTruthy, toInt } from '../../values/index.js';
import { arg, defineFilter } from '../define.js';
import { type Random, randomFor } from '../python/random.js';
import { itemsOf, iterate, WideRange } from '../python/sequences.js';

export const random = defineFilter({
  name: 'ansible.builtin.random',
  input: arg.any(),
  args: { start: arg.optional(arg.int()), step: arg.optional(arg.int()), seed: arg.optional(arg.any()) },
  apply(end, { start, step, seed }, context) {
    const source = randomFor(seed, context);
    if (isInt(end) || typeof end === 'boolean')
      return numberFrom(source, BigInt(start ?? 0), BigInt(end), BigInt(step || 1));
    if (start || step) throw new ValueError('bad-argument', "'start' and 'step' go only with a number");
    if (end instanceof WideRange) return numberFrom(source, BigInt(end.start), BigInt(end.stop), BigInt(end.step));
    if (end instanceof Dict)
      throw new ValueError('wrong-type', 'its input must be a list, not dict', { hint: 'Add | list for its keys.' });
    return source.choice(iterate(end));
  },
});

function numberFrom(source: Random, start: bigint, stop: bigint, step: bigint): Int {
  const count = (stop - start + step + (step > 0n ? -1n : 1n)) / step;
  if (count <= 0n) throw new ValueError('empty', `there is no number from ${start} up to ${stop}`);
  return toInt(start + step * source.below(count));
}

export const shuffle = defineFilter({
  name: 'ansible.builtin.shuffle',
  input: arg.any(),
  args: { seed: arg.any(null) },
  apply(value, { seed }, context) {
    const items = itemsOf(value);
    return items === undefined ? value : randomFor(isTruthy(seed) ? seed : undefined, context).shuffled(items);
  },
});

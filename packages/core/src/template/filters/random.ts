import { ValueError } from '../../errors/index.js';
import { isInt, isTruthy, toInt } from '../../values/index.js';
import { arg, defineFilter } from '../define.js';
import { randomFor } from '../python/random.js';
import { itemsOf, iterate } from '../python/sequences.js';

export const random = defineFilter({
  name: 'ansible.builtin.random',
  input: arg.any(),
  args: { start: arg.optional(arg.int()), step: arg.optional(arg.int()), seed: arg.optional(arg.any()) },
  apply(end, { start, step, seed }, context) {
    const source = randomFor(seed, context);
    if (!isInt(end)) {
      if (start || step) throw new ValueError('bad-argument', "'start' and 'step' go only with a number");
      return source.choice(iterate(end));
    }
    const [first, stride] = [BigInt(start ?? 0), BigInt(step || 1)];
    const count = (BigInt(end) - first + stride + (stride > 0n ? -1n : 1n)) / stride;
    if (count <= 0n) throw new ValueError('empty', `there is no number from ${first} up to ${end}`);
    return toInt(first + stride * source.below(count));
  },
});

export const shuffle = defineFilter({
  name: 'ansible.builtin.shuffle',
  input: arg.any(),
  args: { seed: arg.any(null) },
  apply(value, { seed }, context) {
    const items = itemsOf(value);
    return items === undefined ? value : randomFor(isTruthy(seed) ? seed : undefined, context).shuffled(items);
  },
});

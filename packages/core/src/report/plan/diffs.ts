import { maskValue, withoutReplacedSecrets } from '../../events/index.js';
import { type Secrets, STARS } from '../../secrets/index.js';
import { Dict, repr, type Value } from '../../values/index.js';
import { formatDiffs } from '../text/diff.js';
import { digestOf, remembered } from './text-ids.js';

export interface MaskedDiff {
  /** Equal contents have equal keys. */
  readonly key: string;
  /** Empty if no difference is left to show. */
  readonly text: string;
  /** Whether there is a difference, and masking hides all of it. */
  readonly isMasked: boolean;
  readonly holdsSecret: boolean;
}

/** Returns a function that masks and formats a diff. It does so once for equal contents. */
export function diffMasker(secrets: Secrets, context: number): (diff: Value) => MaskedDiff {
  const known = new Map<string, MaskedDiff>();
  return (diff) => {
    const key = keyOf(diff);
    return remembered(known, key, () => {
      const masked = secrets.isEmpty ? diff : maskValue(diff, secrets);
      const holdsSecret = !secrets.isEmpty && keyOf(masked) !== key;
      const shown = holdsSecret ? withoutReplacedSecrets(withOldSecretsMarked(masked, diff, secrets)) : diff;
      const formatted = formatDiffs(shown, context);
      const text = withoutUrlPasswords(formatted);
      return {
        key,
        text,
        holdsSecret: holdsSecret || text !== formatted,
        isMasked: holdsSecret && text === '' && formatDiffs(diff, 0) !== '',
      };
    });
  };
}

export function withoutUrlPasswords(text: string): string {
  return text.replace(/(:\/\/[^\s/:@]*:)[^\s/@]+@/g, `$1${STARS}@`);
}

function keyOf(value: Value): string {
  if (typeof value === 'string') return digestOf(value);
  if (Array.isArray(value)) return `[${value.map(keyOf)}]`;
  return value instanceof Dict ? `{${Array.from(value, ([key, item]) => repr(key) + keyOf(item))}}` : repr(value);
}

/** Where one known secret replaces another, the masked lines are equal. The old one is marked, so that both show. */
function withOldSecretsMarked(masked: Value, plain: Value | undefined, secrets: Secrets): Value {
  if (Array.isArray(masked) && Array.isArray(plain))
    return masked.map((diff, at) => withOldSecretsMarked(diff, plain[at], secrets));
  if (!(masked instanceof Dict && plain instanceof Dict) || typeof masked.get('before') !== 'string') return masked;
  const [kept, keptMasked] = [new Set(linesOf(plain, 'after')), new Set(linesOf(masked, 'after'))];
  const gone = linesOf(plain, 'before').filter((line) => !kept.has(line));
  const hidden = new Set(gone.map((line) => secrets.mask(line)).filter((line) => keptMasked.has(line)));
  const lines = linesOf(masked, 'before').map((line) =>
    hidden.has(line) ? line.replace(STARS, `${STARS} (old)`) : line,
  );
  return new Dict(masked).set('before', lines.join('\n'));
}

function linesOf(diff: Dict, side: string): string[] {
  const text = diff.get(side);
  return typeof text === 'string' ? text.split('\n') : [];
}

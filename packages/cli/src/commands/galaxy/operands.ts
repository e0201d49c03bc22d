import { didYouMean } from '@tsible/core/text';
import { CommandLineError } from '../../options/errors.js';

const ACTIONS = ['install', 'list', 'init', 'build'] as const;
export const WORDS = [...ACTIONS, 'role', 'collection'];

export interface Operands {
  readonly kind: 'role' | 'collection' | undefined;
  readonly action: (typeof ACTIONS)[number];
  readonly names: readonly string[];
}

export function readOperands(words: readonly string[]): Operands {
  const kind = words[0] === 'role' || words[0] === 'collection' ? words[0] : undefined;
  const [written, ...names] = words.slice(kind === undefined ? 0 : 1);
  if (written === undefined) throw new CommandLineError('An action is required.');
  const action = ACTIONS.find((candidate) => candidate === written);
  if (action !== undefined) return { kind, action, names };
  throw new CommandLineError(`The action '${written}' is unknown or not implemented.`, didYouMean(written, WORDS));
}

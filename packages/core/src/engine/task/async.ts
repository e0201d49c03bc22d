import { TsibleError } from '../../errors/index.js';
import type { Call } from './invoke.js';
import type { Outcome } from './outcome.js';

export function runAsync(_call: Call, _seconds: number, _signal: AbortSignal): Promise<Outcome> {
  throw new TsibleError('keyword-unimplemented', "The keyword 'async' is not implemented.");
}

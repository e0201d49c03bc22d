import { type TsibleError, withoutSourceLine } from '../errors/index.js';
import { STARS } from '../secrets/index.js';
import { Dict, type Value } from '../values/index.js';
import type { Fault } from './events.js';

const CENSORED = "the output has been hidden due to the fact that 'no_log: true' was specified for this result";
const KEPT = ['attempts', 'changed', 'retries'];

export const CENSORED_LABEL = '(censored due to no_log)';
export const MASK = 'VALUE_SPECIFIED_IN_NO_LOG_PARAMETER';

export function faultOf({ code, message, hint, position }: TsibleError): Fault {
  return { code, message, hint, location: position?.locate() };
}

/** What `no_log` leaves of a result. */
export function censorResult(result: Dict): Dict {
  return new Dict([
    ['censored', CENSORED],
    ...[...result].filter(([key]) => typeof key === 'string' && KEPT.includes(key)),
  ]);
}

/** Under `no_log` a failure still says where it happened and what kind it is. */
export function censorFault({ code, location, includedFrom }: Fault): Fault {
  return {
    code,
    includedFrom,
    message: `The details (${code}) are hidden by no_log.`,
    hint: undefined,
    location: withoutSourceLine(location),
  };
}

export function maskText(text: string, secrets: readonly string[]): string {
  return secrets.includes(text) ? MASK : secrets.reduce((masked, secret) => masked.replaceAll(secret, STARS), text);
}

/** Hides the values of secret options wherever a result repeats them. */
export function maskSecrets(result: Dict, secrets: readonly string[]): Dict {
  const mask = (value: Value): Value => {
    if (typeof value === 'string') return maskText(value, secrets);
    if (Array.isArray(value)) return value.map(mask);
    return value instanceof Dict ? maskSecrets(value, secrets) : value;
  };
  return secrets.length === 0 ? result : new Dict(Array.from(result, ([key, value]) => [key, mask(value)]));
}

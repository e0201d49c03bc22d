import { type Position, TemplateError } from '../errors/index.js';

/** Python's float. A bare `number` is always an int, so that `1` and `1.0` print differently. */
export class Float {
  constructor(readonly value: number) {}
}

interface UndefinedDetails {
  readonly position?: Position | undefined;
  hint?(): string | undefined;
  /** The variables whose templates led to it, the outermost first. */
  readonly through?: readonly { readonly name: string; readonly position: Position | undefined }[];
}

/** A missing value. It may be passed around and tested; any other use raises its reason. */
export class Undefined {
  constructor(
    readonly reason: string,
    readonly details: UndefinedDetails = {},
  ) {}

  toError(): TemplateError {
    return new UndefinedError(this);
  }
}

/**
 * Thrown when an undefined value is used. Most are caught, for example by `default`, so the hint is computed lazily.
 */
export class UndefinedError extends TemplateError {
  constructor(readonly missing: Undefined) {
    super('undefined', missing.reason, { position: missing.details.position });
    Object.defineProperty(this, 'hint', { get: () => hintOf(missing.details) });
  }
}

function hintOf({ hint, through = [] }: UndefinedDetails): string | undefined {
  const links = through.map(({ name, position }) => (position === undefined ? name : `${name} (${position})`));
  return (
    [...(links.length === 0 ? [] : [`It is needed through ${links.join(' -> ')}.`]), hint?.() ?? []]
      .flat()
      .join('\n') || undefined
  );
}

/** The value of `omit`: the argument, key or element that holds it is left out. */
export const OMIT: unique symbol = Symbol('omit');

/** A `date`, or with `time` a `datetime`, as YAML timestamps and `to_datetime` give them. */
export class DateValue {
  constructor(
    readonly year: number,
    readonly month: number,
    readonly day: number,
    readonly time?: TimeOfDay,
  ) {}

  /** Only values of the same kind can be equal, ordered or subtracted. */
  get kind(): 'a date' | 'a datetime' | 'a datetime with a zone' {
    if (this.time === undefined) return 'a date';
    return this.time.offset === undefined ? 'a datetime' : 'a datetime with a zone';
  }

  isoFormat(separator = 'T'): string {
    const date = `${pad(this.year, 4)}-${pad(this.month)}-${pad(this.day)}`;
    return this.time === undefined ? date : `${date}${separator}${formatTime(this.time)}`;
  }

  /** Microseconds since 1970 in UTC. A naive time counts as UTC. */
  microseconds(): bigint {
    const { hour = 0, minute = 0, second = 0, microsecond = 0, offset = 0 } = this.time ?? {};
    const midnight = new Date(0).setUTCFullYear(this.year, this.month - 1, this.day);
    return BigInt(midnight + ((hour * 60 + minute - offset) * 60 + second) * 1000) * 1000n + BigInt(microsecond);
  }
}

export interface TimeOfDay {
  readonly hour: number;
  readonly minute: number;
  readonly second: number;
  readonly microsecond: number;
  /** Minutes east of UTC; absent for a naive time. */
  readonly offset?: number | undefined;
}

function formatTime({ hour, minute, second, microsecond, offset }: TimeOfDay): string {
  const time = `${pad(hour)}:${pad(minute)}:${pad(second)}${microsecond === 0 ? '' : `.${pad(microsecond, 6)}`}`;
  if (offset === undefined) return time;
  return `${time}${offset < 0 ? '-' : '+'}${pad(Math.floor(Math.abs(offset) / 60))}:${pad(Math.abs(offset) % 60)}`;
}

function pad(value: number, width = 2): string {
  return String(value).padStart(width, '0');
}

/** Text that tsible loaded: a file, or something named like one, such as `<extra vars>`. */
export interface Source {
  readonly path: string;
  readonly text: string;
  /** Decrypted from a vault: its lines are never quoted in a message. */
  readonly secret?: boolean;
}

/** A position as plain data, for events and messages. Lines and columns count from 1. */
export interface Location {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly sourceLine?: string;
}

/** Drops the source line, for when it could hold a secret. */
export function withoutSourceLine(location: Location): Location;
export function withoutSourceLine(location: Location | undefined): Location | undefined;
export function withoutSourceLine(location: Location | undefined): Location | undefined {
  return location && { file: location.file, line: location.line, column: location.column };
}

const lineStarts = new WeakMap<Source, number[]>();

/** A place in a source. Lines are counted only when asked for, since most positions are never shown. */
export class Position {
  constructor(
    readonly source: Source,
    readonly offset: number,
  ) {}

  locate(): Location {
    const starts = startsOf(this.source);
    const index = starts.findLastIndex((start) => start <= this.offset);
    const start = starts[index] ?? 0;
    const place = { file: this.source.path, line: index + 1, column: this.offset - start + 1 };
    if (this.source.secret) return place;
    return { ...place, sourceLine: this.source.text.slice(start, starts[index + 1]).replace(/\r?\n$/, '') };
  }

  toString(): string {
    const { file, line, column } = this.locate();
    return `${file}:${line}:${column}`;
  }
}

function startsOf(source: Source): number[] {
  let starts = lineStarts.get(source);
  if (starts === undefined) {
    starts = [0, ...Array.from(source.text.matchAll(/\n/g), (match) => match.index + 1)];
    lineStarts.set(source, starts);
  }
  return starts;
}

/** `file:line`, with the path relative to `cwd` if it is under it. */
export function placeOf({ file, line }: Pick<Location, 'file' | 'line'>, cwd: string): string {
  return `${file.startsWith(`${cwd}/`) ? file.slice(cwd.length + 1) : file}:${line}`;
}

const BASE = 31;

/** Finds any of many strings in one pass over a text, by a rolling hash of their first characters. */
export class TextFinder {
  readonly #byHash = new Map<number, Set<string>>();
  /** What the first character of a window counts for in its hash. */
  readonly #leading: number;

  /** Strings shorter than `window` are not sought. */
  constructor(private readonly window: number) {
    this.#leading = Array.from({ length: window - 1 }).reduce<number>((power) => Math.imul(power, BASE), 1);
  }

  add(sought: string): void {
    if (sought.length < this.window) return;
    let hash = 0;
    for (let at = 0; at < this.window; at++) hash = (Math.imul(hash, BASE) + sought.charCodeAt(at)) | 0;
    this.#byHash.set(hash, (this.#byHash.get(hash) ?? new Set<string>()).add(sought));
  }

  /** The stretches of the text that they cover, in order, with those that overlap joined. */
  find(text: string): [from: number, to: number][] {
    const ranges: [number, number][] = [];
    for (let at = 0, hash = 0; at < text.length; at++) {
      hash = (Math.imul(hash, BASE) + text.charCodeAt(at)) | 0;
      const start = at + 1 - this.window;
      if (start < 0) continue;
      const candidates = this.#byHash.get(hash);
      if (candidates !== undefined) cover(ranges, text, start, candidates);
      hash = (hash - Math.imul(this.#leading, text.charCodeAt(start))) | 0;
    }
    return ranges;
  }

  /** Where the end of the text starts to be the beginning of one of them; its length if it is not. */
  openStart(text: string): number {
    let open = text.length;
    for (const sought of [...this.#byHash.values()].flatMap((strings) => [...strings])) {
      let start = text.indexOf(sought.charAt(0), text.length - sought.length + 1);
      while (start !== -1 && start < open && !sought.startsWith(text.slice(start)))
        start = text.indexOf(sought.charAt(0), start + 1);
      if (start !== -1) open = Math.min(open, start);
    }
    return open;
  }
}

function cover(ranges: [number, number][], text: string, start: number, candidates: Iterable<string>): void {
  for (const sought of candidates) {
    if (!text.startsWith(sought, start)) continue;
    const last = ranges.at(-1);
    if (last !== undefined && start < last[1]) last[1] = Math.max(last[1], start + sought.length);
    else ranges.push([start, start + sought.length]);
  }
}

import { stamped } from '../boundary/events.js';
import type { RunEvent } from '../types/events.js';

export interface QueueLimits {
  /** The queue's capacity, in approximate bytes. When it is half full, the run waits for the reader. */
  readonly weight: number;
  /** If the reader takes no event for this long, the run stops waiting for it until it reads again. */
  readonly readerTimeoutMs: number;
}

interface QueuedEvent {
  readonly published: () => RunEvent;
  readonly weight: number;
  next?: QueuedEvent;
}

/** Buffers events for a run's single reader. When it is full, the oldest events are dropped and counted. */
export class EventQueue {
  #first: QueuedEvent | undefined;
  #last: QueuedEvent | undefined;
  #weight = 0;
  #dropped = 0;
  #reader: 'absent' | 'reading' | 'stalled' | 'gone' = 'absent';
  #isClosed = false;
  #onArrival: (() => void) | undefined;
  #pause: { readonly over: Promise<void>; readonly timer: NodeJS.Timeout; end(): void } | undefined;

  constructor(private readonly limits: QueueLimits) {}

  get hasReader(): boolean {
    return this.#reader !== 'absent';
  }

  get isWanted(): boolean {
    return this.#reader !== 'gone';
  }

  push(published: () => RunEvent, weight: number): void {
    if (!this.isWanted) return;
    const entry = { published, weight };
    if (this.#last === undefined) this.#first = entry;
    else this.#last.next = entry;
    this.#last = entry;
    this.#weight += weight;
    for (; this.#weight > this.limits.weight && this.#first !== entry; this.#dropped++) this.#shift();
    this.#onArrival?.();
  }

  close(): void {
    this.#isClosed = true;
    this.#onArrival?.();
  }

  /** Backpressure: returns a promise for the run to await while the reader is behind. */
  pace(): Promise<void> | undefined {
    if (this.#reader !== 'reading' || this.#weight <= this.limits.weight / 2) return undefined;
    if (this.#pause === undefined) {
      let end = (): void => {};
      const over = new Promise<void>((resolve) => (end = resolve));
      this.#pause = { over, end, timer: setTimeout(() => this.#resume('stalled'), this.limits.readerTimeoutMs) };
    }
    return this.#pause.over;
  }

  read(): AsyncGenerator<RunEvent, void, undefined> {
    // The run does not wait for this reader yet: if it stops before its first read, the generator's `finally` never
    // runs.
    this.#reader = 'stalled';
    return this.#events();
  }

  async *#events(): AsyncGenerator<RunEvent, void, undefined> {
    try {
      while (this.#first !== undefined || !this.#isClosed) {
        const event = this.#take();
        if (event !== undefined) yield event;
        else await new Promise<void>((resolve) => (this.#onArrival = resolve));
      }
    } finally {
      this.#first = this.#last = undefined;
      this.#resume('gone');
    }
  }

  #take(): RunEvent | undefined {
    const count = this.#dropped;
    this.#dropped = 0;
    const event = count > 0 ? stamped({ type: 'dropped', count }, Date.now()) : this.#shift()?.published();
    if (this.#pause !== undefined && this.#weight > this.limits.weight / 4) this.#pause.timer.refresh();
    else this.#resume('reading');
    return event;
  }

  #shift(): QueuedEvent | undefined {
    const entry = this.#first;
    this.#first = entry?.next;
    if (this.#first === undefined) this.#last = undefined;
    this.#weight -= entry?.weight ?? 0;
    return entry;
  }

  #resume(reader: 'reading' | 'stalled' | 'gone'): void {
    this.#reader = reader;
    clearTimeout(this.#pause?.timer);
    this.#pause?.end();
    this.#pause = undefined;
  }
}

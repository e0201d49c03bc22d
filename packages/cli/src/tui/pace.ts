import { SPINNER_STEP_MS } from '../terminal/text.js';

const SHORTEST_GAP_MS = 60;
const LONGEST_GAP_MS = 500;
/** While the run keeps the process busy, drawing gets one part in this many of its time. */
const BUSY_SHARE = 20;

/** Calls `draw` soon after a change, and often enough for the clocks, but never so often that it slows the run. */
export class Pace {
  #timer: NodeJS.Timeout | undefined;
  #dueAt = Number.POSITIVE_INFINITY;
  #freeAt = 0;
  #load = performance.eventLoopUtilization();
  #isStopped = false;

  constructor(private readonly draw: () => void) {}

  soon(): void {
    this.#drawBy(this.#freeAt);
  }

  /** For what the user has done. */
  atOnce(): void {
    this.#drawBy(0);
  }

  stop(): void {
    this.#isStopped = true;
    clearTimeout(this.#timer);
  }

  #drawBy(time: number): void {
    if (this.#isStopped || time >= this.#dueAt) return;
    clearTimeout(this.#timer);
    this.#dueAt = time;
    this.#timer = setTimeout(() => this.#frame(), Math.max(0, time - performance.now()));
  }

  #frame(): void {
    const isBusy = performance.eventLoopUtilization(this.#load).utilization > 0.7;
    const start = performance.now();
    this.#dueAt = Number.POSITIVE_INFINITY;
    this.draw();
    const cost = performance.now() - start;
    this.#load = performance.eventLoopUtilization();
    this.#freeAt = start + Math.min(LONGEST_GAP_MS, Math.max(SHORTEST_GAP_MS, cost * (isBusy ? BUSY_SHARE : 4)));
    this.#drawBy(Math.max(this.#freeAt, start + SPINNER_STEP_MS));
  }
}

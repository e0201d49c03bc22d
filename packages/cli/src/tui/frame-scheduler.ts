import { SPINNER_STEP_MS } from '../terminal/text.js';

const SHORTEST_GAP_MS = 80;
/** While the run keeps the process busy, frames may be this far apart. */
const LONGEST_GAP_MS = 500;
/** Within those bounds, drawing uses at most 1/SHARE of the time. */
const SHARE = 25;

/** Calls `draw` soon after a change, and often enough for the clocks, but never so often that it slows the run. */
export class FrameScheduler {
  #timer: NodeJS.Timeout | undefined;
  #dueAt = Number.POSITIVE_INFINITY;
  #freeAt = 0;
  #lastCost = 0;
  #load = performance.eventLoopUtilization();
  #isStopped = false;

  constructor(private readonly draw: () => void) {}

  soon(): void {
    this.#drawBy(this.#freeAt);
  }

  /** Draws immediately, in response to user input. */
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
    // One slow frame, such as the first, says little about the next.
    const gap = Math.max(SHORTEST_GAP_MS, SHARE * Math.min(cost, this.#lastCost));
    this.#lastCost = cost;
    this.#freeAt = start + Math.min(gap, isBusy ? LONGEST_GAP_MS : SPINNER_STEP_MS);
    this.#drawBy(Math.max(this.#freeAt, start + SPINNER_STEP_MS));
  }
}

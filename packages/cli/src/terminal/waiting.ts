import type { RunEvent } from '@tsible/library';
import { cut, duration, printable, spinner, widthOf } from './text.js';

const SLOW_MS = 2000;

/** Tracks which hosts are running a task, and since when. */
export class Waiting {
  /** Start times by host, oldest first. */
  readonly #since = new Map<string, number>();

  readonly onEvent = (event: RunEvent): void => {
    if (event.type === 'included') for (const host of event.hosts) this.#since.delete(host);
    if (event.type === 'host-start' || event.type === 'task-result') this.#since.delete(event.host);
    if (event.type === 'host-start') this.#since.set(event.host, Date.parse(event.time));
    if (event.type === 'play-start' || event.type === 'recap' || event.type === 'run-end') this.#since.clear();
  };

  /** Names as many hosts as fit, the slowest first. It is empty until one of them is slow. */
  line(now: number, columns: number): string {
    const [first = now] = this.#since.values();
    if (now - first < SLOW_MS) return '';
    const names: string[] = [];
    const text = (shown: readonly string[]): string => {
      const rest = this.#since.size - shown.length;
      return `${spinner(now)} Waiting for ${shown.join(', ')}${rest > 0 ? ` and ${rest} more` : ''}`;
    };
    for (const [host, since] of this.#since) {
      const name = `${printable(host)} (${duration(now - since)})`;
      if (names.length > 0 && widthOf(text([...names, name])) >= columns) break;
      names.push(name);
    }
    // A line that wrapped could not be erased.
    return cut(text(names), columns - 1);
  }
}

import type { EventListener, TaskInfo } from '../../events/index.js';
import type { TextOptions } from './options.js';
import type { Screen } from './screen.js';

interface Timing {
  readonly task: TaskInfo;
  elapsedMs: number;
}

/** Task timings as the `profile_tasks` callback prints them: a line at each task's start, and the slowest at the end. */
export function profileReporter(
  screen: Screen,
  options: TextOptions,
  now: () => Date = () => new Date(),
): EventListener {
  const timings = new Map<string, Timing>();
  const stopwatch = new Stopwatch(screen, now);
  let current: Timing | undefined;

  function lap(): void {
    const lapMs = stopwatch.lap();
    if (current !== undefined) current.elapsedMs += lapMs;
  }

  return (event) => {
    if (event.type === 'task-start') {
      lap();
      const key = `${event.task.title} ${event.task.location?.file}:${event.task.location?.line}`;
      current = timings.get(key) ?? { task: event.task, elapsedMs: 0 };
      timings.set(key, current);
    } else if (event.type === 'recap') {
      screen.banner('TASKS RECAP');
      lap();
      current = undefined;
      printSlowest(screen, [...timings.values()], options);
    }
  };
}

function printSlowest(
  screen: Screen,
  timings: Timing[],
  { profileTasksOrder, profileTasksLimit, verbosity }: TextOptions,
): void {
  const direction = { descending: -1, ascending: 1, none: 0 }[profileTasksOrder];
  const shown = timings
    .sort((a, b) => direction * (a.elapsedMs - b.elapsedMs))
    .slice(0, Number(profileTasksLimit) || undefined);
  screen.line(`${'='.repeat(79)} `);
  for (const { task, elapsedMs } of shown) {
    screen.line(timingLine(screen, task.title, elapsedMs));
    if (verbosity > 1 && task.location !== undefined)
      screen.line(`${task.location.file}:${task.location.line} `.padEnd(widthOf(screen), '-'));
  }
}

/** The `profile_roles` callback. A task outside a role counts under its module's name. */
export function roleProfileReporter(screen: Screen, { profileRolesSummaryOnly }: TextOptions): EventListener {
  const totals = new Map<string, number>();
  const stopwatch = new Stopwatch(screen, () => new Date());
  let current: string | undefined;

  function lap(isPrinted: boolean): void {
    const lapMs = stopwatch.lap(isPrinted);
    if (current !== undefined) totals.set(current, (totals.get(current) ?? 0) + lapMs);
  }

  return (event) => {
    if (event.type === 'task-start') {
      lap(!profileRolesSummaryOnly);
      current = event.task.role?.shortName ?? event.task.writtenAction;
    } else if (event.type === 'recap') {
      screen.banner('ROLES RECAP');
      lap(true);
      current = undefined;
      screen.line(`${'='.repeat(79)} `);
      for (const [name, elapsedMs] of [...totals].sort(([, a], [, b]) => b - a))
        screen.line(timingLine(screen, name, elapsedMs));
      screen.line(`${'~'.repeat(79)} `);
      screen.line(
        timingLine(
          screen,
          'total',
          [...totals.values()].reduce((sum, each) => sum + each, 0),
        ),
      );
    }
  };
}

/** The `timer` callback. */
export function timerReporter(screen: Screen): EventListener {
  const start = performance.now();
  return (event) => {
    if (event.type !== 'recap') return;
    const seconds = Math.floor((performance.now() - start) / 1000);
    const [days, hours, minutes] = [seconds / 86_400, (seconds / 3600) % 24, (seconds / 60) % 60].map(Math.floor);
    screen.banner('PLAYBOOK RECAP');
    screen.line(`Playbook run took ${days} days, ${hours} hours, ${minutes} minutes, ${seconds % 60} seconds`);
    screen.line('');
  };
}

class Stopwatch {
  readonly #start: Date;
  #lapStart: Date;

  constructor(
    private readonly screen: Screen,
    private readonly now: () => Date,
  ) {
    this.#start = now();
    this.#lapStart = this.#start;
  }

  /** Prints the time of day, of the lap and of the run, and returns that of the lap in milliseconds. */
  lap(isPrinted = true): number {
    const time = this.now();
    const [lapMs, totalMs] = [time.getTime() - this.#lapStart.getTime(), time.getTime() - this.#start.getTime()];
    this.#lapStart = time;
    const text = `${timestamp(time)} (${duration(lapMs)})       ${duration(totalMs)}`;
    if (isPrinted) this.screen.line(`${this.screen.padded(text, '*').slice(0, -1)} `);
    return lapMs;
  }
}

function widthOf(screen: Screen): number {
  return Math.max(79, screen.columns - 1);
}

function timingLine(screen: Screen, title: string, elapsedMs: number): string {
  return `${title} `.padEnd(widthOf(screen) - 9, '-') + ` ${(elapsedMs / 1000).toFixed(2)}s`.padStart(9, '-');
}

function timestamp(time: Date): string {
  const part = (format: Intl.DateTimeFormatOptions): string => time.toLocaleString('en-GB', format);
  const [, clock, zone] = /^(\S+) GMT(\S+)/.exec(time.toTimeString()) ?? [];
  return `${part({ weekday: 'long' })} ${part({ day: '2-digit' })} ${part({ month: 'long' })} ${time.getFullYear()}  ${clock} ${zone}`;
}

function duration(milliseconds: number): string {
  return `${Math.floor(milliseconds / 3_600_000)}${new Date(milliseconds).toISOString().slice(13, 23)}`;
}

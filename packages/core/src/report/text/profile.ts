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
  const runStart = now();
  let [current, currentStart]: [Timing | undefined, Date] = [undefined, runStart];

  function lap(): void {
    const time = now();
    const [lapMs, totalMs] = [time.getTime() - currentStart.getTime(), time.getTime() - runStart.getTime()];
    if (current !== undefined) current.elapsedMs += lapMs;
    currentStart = time;
    screen.line(
      `${screen.padded(`${timestamp(time)} (${duration(lapMs)})       ${duration(totalMs)}`, '*').slice(0, -1)} `,
    );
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
  const width = Math.max(79, screen.columns - 1);
  screen.line(`${'='.repeat(79)} `);
  for (const { task, elapsedMs } of shown) {
    screen.line(`${`${task.title} `.padEnd(width - 9, '-')}${` ${(elapsedMs / 1000).toFixed(2)}s`.padStart(9, '-')}`);
    if (verbosity > 1 && task.location !== undefined)
      screen.line(`${task.location.file}:${task.location.line} `.padEnd(width, '-'));
  }
}

function timestamp(time: Date): string {
  const part = (format: Intl.DateTimeFormatOptions): string => time.toLocaleString('en-GB', format);
  const [, clock, zone] = /^(\S+) GMT(\S+)/.exec(time.toTimeString()) ?? [];
  return `${part({ weekday: 'long' })} ${part({ day: '2-digit' })} ${part({ month: 'long' })} ${time.getFullYear()}  ${clock} ${zone}`;
}

function duration(milliseconds: number): string {
  return `${Math.floor(milliseconds / 3_600_000)}${new Date(milliseconds).toISOString().slice(13, 23)}`;
}

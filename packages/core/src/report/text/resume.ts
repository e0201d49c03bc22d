import { counted, someOf } from '../../text/index.js';

/** Says where a resumed run continues. `next` has each host with its first unfinished task. */
export function resumeText(finished: number, next: Iterable<readonly [host: string, task: string]>): string {
  const hostsAt = new Map<string, string[]>();
  for (const [host, task] of next) if (hostsAt.get(task)?.push(host) === undefined) hostsAt.set(task, [host]);
  const lines = Array.from(hostsAt, ([task, hosts]) => `\n  ${someOf(hosts)}: from ${task}`);
  return `Resuming after ${counted(finished, 'finished step')}.${lines.join('') || ' Nothing is left to do.'}`;
}

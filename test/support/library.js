import { runPlaybook } from 'tsible';
import { project } from './project.js';

/** A project as `project` makes it, with the options that run it through the library. */
export function embedded(files = {}) {
  const made = project(files);
  const options = { cwd: made.folder, env: made.env };
  return { ...made, options, start: (more) => runPlaybook({ ...options, playbook: 'play.yml', ...more }) };
}

export async function eventsOf(run) {
  const events = [];
  for await (const event of run) events.push(event);
  return events;
}

export const ofType = (events, type) => events.filter((event) => event.type === type);

/** One play on the host `a`, as objects. */
export const tasksOn = (...tasks) => [{ hosts: 'a', gather_facts: false, tasks }];

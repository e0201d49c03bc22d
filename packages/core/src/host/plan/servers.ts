import type { PlannedTask } from '../../values/index.js';
import { Subjects } from './subjects.js';

/** What a run would have done to servers such as a Kubernetes API. All machines share it, since any may reach them. */
export class PlannedServers {
  readonly subjects = new Subjects();
  /** The last task on any machine that would have changed anything. It may start a server, or open the way to one. */
  lastTask: PlannedTask | undefined;
  /** The last task that may have written objects which the plan does not know. */
  lastUnseenWrite: PlannedTask | undefined;
}

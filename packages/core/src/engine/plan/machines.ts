import {
  type ConnectionSettings,
  ContentStore,
  PlannedMachine,
  PlannedServers,
  type SideEffects,
} from '../../host/index.js';
import type { PlannedTask } from '../../values/index.js';

const CONTROLLER = 'local';

/** The planned state of each machine that a run reaches. */
export class Machines {
  readonly #contents = new ContentStore();
  readonly #byKey = new Map<string, PlannedMachine>();
  readonly #everywhere = new Map<string, readonly [PlannedTask, SideEffects]>();
  readonly servers = new PlannedServers();
  /** Whether any machine has a user that exists only in the plan. */
  hasNewUsers = false;

  /**
   * Whether a variable, a group or the way through a play has depended on `ansible_check_mode`. No `check_mode: false`
   * task runs after that, since the playbook may have meant to keep it from running under `--check`.
   */
  hasCheckModeBranch = false;

  get controller(): PlannedMachine {
    return this.#machine(CONTROLLER);
  }

  get all(): Iterable<PlannedMachine> {
    return this.#byKey.values();
  }

  of(connection: ConnectionSettings): PlannedMachine {
    return this.#machine(keyOf(connection));
  }

  /** For a task whose delegate is not known. It also holds for the machines that the run has yet to reach. */
  addEverywhere(task: PlannedTask, effects: SideEffects): void {
    const key = JSON.stringify([task.id, effects]);
    if (this.#everywhere.has(key)) return;
    this.#everywhere.set(key, [task, effects]);
    for (const machine of this.all) machine.unseen.add(task, effects);
  }

  #machine(key: string): PlannedMachine {
    const known = this.#byKey.get(key);
    if (known !== undefined) return known;
    const machine = new PlannedMachine(this.#contents, this.servers);
    for (const [task, effects] of this.#everywhere.values()) machine.unseen.add(task, effects);
    this.#byKey.set(key, machine);
    return machine;
  }
}

/** The user is no part of it. The options of ssh are, since two jump hosts may lead to the same private address. */
function keyOf(connection: ConnectionSettings): string {
  switch (connection.kind) {
    case 'local':
      return CONTROLLER;
    case 'ssh':
      return JSON.stringify([connection.address, connection.port ?? 22, connection.sshArguments]);
    case 'plugin':
      return JSON.stringify([connection.name, connection.address]);
    default:
      return JSON.stringify([connection.kind, connection.container, connection.clientArguments]);
  }
}

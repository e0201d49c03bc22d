import type { InventoryHost } from '../../inventory/index.js';
import type { Leaf, Role, Step } from '../../playbook/index.js';

interface HostState {
  /**
   * A host that `meta` has `ended`, or that is `unreachable`, runs nothing more, not even `always`. One that
   * `clear_host_errors` has `recovered` runs `missed` after the other hosts have finished. It also recovers one that has
   * `stopped`: failed, and run its last `always` section.
   */
  presence: 'active' | 'ended' | 'unreachable' | 'stopped' | 'recovered';
  /** The rest of the play, from where the host became unreachable or stopped. */
  missed: Step[];
  /** A failure is propagating out through the blocks. The host runs nothing until a `rescue` or `always` takes it. */
  isFailing: boolean;
  /** The host has failed and no `rescue` applies. It may still run `always` sections. */
  hasFailed: boolean;
  /** How many enclosing blocks have an `always`. */
  alwaysDepth: number;
  /** `clear_host_errors` came before the end of its `always` section, so the host goes on after that section. */
  isCleared: boolean;
  leavingRole: Role | undefined;
  /** Under `--start-at-task`, the first task that the host runs. */
  start: Leaf | undefined;
  /** How many enclosing blocks have a `rescue`. */
  rescueDepth: number;
  /**
   * The names that `notify` gave. They are resolved at the flush, because a role included in between may override a
   * handler.
   */
  readonly notifications: Set<string>;
  readonly notified: Set<Leaf>;
  readonly startedRoles: Set<string>;
  readonly completedRoles: Set<string>;
}

/** The state of each host in a batch. The runner recurses over blocks, and asks before each step which hosts run it. */
export class HostStates {
  readonly #states = new Map<InventoryHost, HostState>();
  #hasMissedSteps = false;

  /** `onLeave` is called when a host leaves the play. */
  constructor(
    readonly hosts: readonly InventoryHost[],
    private readonly onLeave: (host: InventoryHost, reason: 'failed' | 'unreachable' | 'ended') => void,
  ) {
    for (const host of hosts) {
      const sets = {
        notifications: new Set<string>(),
        notified: new Set<Leaf>(),
        startedRoles: new Set<string>(),
        completedRoles: new Set<string>(),
      };
      this.#states.set(host, {
        presence: 'active',
        missed: [],
        isFailing: false,
        hasFailed: false,
        alwaysDepth: 0,
        isCleared: false,
        leavingRole: undefined,
        start: undefined,
        rescueDepth: 0,
        ...sets,
      });
    }
  }

  runnable(hosts: readonly InventoryHost[]): InventoryHost[] {
    return hosts.filter((host) => {
      const { presence, isFailing, leavingRole } = this.#of(host);
      return presence === 'active' && !isFailing && leavingRole === undefined;
    });
  }

  get failedCount(): number {
    return this.hosts.filter((host) => this.#of(host).hasFailed).length;
  }

  /** Whether a failure of the host would be rescued, which the enclosing blocks decide. */
  wouldRescue(host: InventoryHost): boolean {
    return this.#of(host).rescueDepth > 0;
  }

  fail(host: InventoryHost, { canRescue = true } = {}): 'rescued' | 'failed' {
    const state = this.#of(host);
    state.isFailing = true;
    state.isCleared = false;
    if (canRescue && this.wouldRescue(host)) return 'rescued';
    this.#markFailed(host);
    return 'failed';
  }

  /**
   * Fails hosts for `any_errors_fatal`, `max_fail_percentage` and `run_once`, including those outside the current step.
   */
  failAll(hosts: readonly InventoryHost[]): void {
    for (const host of hosts) {
      if (this.#isInPlay(host) && !this.#of(host).isFailing) this.fail(host);
    }
  }

  markUnreachable(host: InventoryHost): void {
    this.#of(host).presence = 'unreachable';
    this.#hasMissedSteps = true;
    this.onLeave(host, 'unreachable');
  }

  /** Filters out unreachable and stopped hosts. For each of those, `rest` updates the steps that it will run if it recovers. */
  withoutUnreachable(hosts: readonly InventoryHost[], rest: (missed: Step[]) => Step[]): readonly InventoryHost[] {
    if (!this.#hasMissedSteps) return hosts;
    return hosts.filter((host) => {
      const state = this.#of(host);
      if (state.presence === 'active' || state.presence === 'ended') return true;
      state.missed = rest(state.missed);
      return false;
    });
  }

  /**
   * Returns the next recovered host and the steps that it missed, with any others that became unreachable at the same
   * step.
   */
  takeRecovered(): { hosts: InventoryHost[]; steps: Step[] } | undefined {
    const recovered = this.hosts.filter((host) => this.#of(host).presence === 'recovered');
    if (recovered[0] === undefined) return undefined;
    const steps = this.#of(recovered[0]).missed;
    const hosts = recovered.filter((host) => areSameSteps(this.#of(host).missed, steps));
    for (const host of hosts) Object.assign(this.#of(host), { presence: 'active', missed: [] });
    return { hosts, steps };
  }

  /** For `clear_host_errors`. */
  recoverUnreachable(): InventoryHost[] {
    const unreachable = this.hosts.filter((host) => this.#of(host).presence === 'unreachable');
    for (const host of unreachable) this.#of(host).presence = 'recovered';
    return unreachable;
  }

  end(host: InventoryHost): void {
    if (!this.#isInPlay(host)) return;
    this.#of(host).presence = 'ended';
    this.onLeave(host, 'ended');
  }

  /** Runs the body of a block that has a `rescue`, and returns the hosts that must now run it. */
  async catchFailures(hosts: readonly InventoryHost[], body: () => Promise<void>): Promise<InventoryHost[]> {
    for (const host of hosts) this.#of(host).rescueDepth++;
    await body();
    for (const host of hosts) this.#of(host).rescueDepth--;
    return this.takeFailing(hosts);
  }

  /** Clears the failing state of these hosts so that they can run again. Returns those that were failing. */
  takeFailing(hosts: readonly InventoryHost[]): InventoryHost[] {
    const failing = hosts.filter((host) => this.#of(host).isFailing);
    for (const host of failing) this.#of(host).isFailing = false;
    return failing;
  }

  resumeFailing(hosts: readonly InventoryHost[]): void {
    for (const host of hosts) this.#of(host).isFailing ||= !this.#of(host).isCleared;
  }

  /** Runs a whole block that has an `always`. */
  async withAlways(hosts: readonly InventoryHost[], block: () => Promise<void>): Promise<void> {
    for (const host of hosts) this.#of(host).alwaysDepth++;
    await block();
    for (const state of hosts.map((host) => this.#of(host))) {
      const isOutermost = --state.alwaysDepth === 0 && state.rescueDepth === 0;
      if (!isOutermost || !state.isFailing || state.presence !== 'active') continue;
      state.presence = 'stopped';
      this.#hasMissedSteps = true;
    }
  }

  /**
   * For `clear_host_errors`. A host that failed in a block with `always` goes on after that block. Any other failed
   * host takes part again only in the next play (`flow/cleared-before-always`).
   */
  clearFailuresWithAlways(): void {
    for (const state of this.#states.values()) {
      if (state.presence === 'stopped')
        Object.assign(state, { presence: 'recovered', hasFailed: false, isFailing: false });
      else if (state.hasFailed && state.alwaysDepth > 0) Object.assign(state, { hasFailed: false, isCleared: true });
    }
  }

  notify(host: InventoryHost, notification: string): void {
    this.#of(host).notifications.add(notification);
  }

  /** Returns each handler that is newly due on a host. */
  resolveNotifications(
    hosts: readonly InventoryHost[],
    find: (notification: string) => Leaf[],
  ): [InventoryHost, Leaf][] {
    const due: [InventoryHost, Leaf][] = [];
    for (const host of hosts) {
      const { notifications, notified } = this.#of(host);
      for (const handler of [...notifications].flatMap((notification) => find(notification))) {
        if (!notified.has(handler)) due.push([host, handler]);
        notified.add(handler);
      }
      notifications.clear();
    }
    return due;
  }

  *notifiedBy(hosts: readonly InventoryHost[]): Iterable<Leaf> {
    for (const host of hosts) yield* this.#of(host).notified;
  }

  /** Returns the hosts that have notified the handler, and removes those notifications. */
  takeNotified(hosts: readonly InventoryHost[], handler: Leaf): InventoryHost[] {
    return hosts.filter((host) => this.#of(host).notified.delete(handler));
  }

  hasNotifications(host: InventoryHost): boolean {
    const { notifications, notified } = this.#of(host);
    return notifications.size + notified.size > 0;
  }

  /** A role counts as run only if one of its tasks was not skipped. */
  noteRoleTask(host: InventoryHost, role: Role): void {
    this.#of(host).startedRoles.add(role.key);
  }

  skipUntil(host: InventoryHost, start: Leaf): void {
    this.#of(host).start = start;
  }

  /** Returns the hosts that have reached `--start-at-task`, and have not already run the task's role. */
  eligibleFor(hosts: readonly InventoryHost[], leaf: Leaf): InventoryHost[] {
    const { role, isHandler } = leaf.context;
    return hosts.filter((host) => {
      const state = this.#of(host);
      if (state.start === leaf) state.start = undefined;
      const isRepeat = role !== undefined && !isHandler && !role.allowDuplicates && state.completedRoles.has(role.key);
      return state.start === undefined && !isRepeat;
    });
  }

  leaveRole(host: InventoryHost, role: Role): void {
    this.#of(host).leavingRole = role;
  }

  finishRole(host: InventoryHost, role: Role): void {
    const state = this.#of(host);
    if (state.leavingRole === role) state.leavingRole = undefined;
    if (!state.isFailing && state.startedRoles.has(role.key)) state.completedRoles.add(role.key);
  }

  #isInPlay(host: InventoryHost): boolean {
    return ['active', 'recovered'].includes(this.#of(host).presence);
  }

  #markFailed(host: InventoryHost): void {
    this.#of(host).hasFailed = true;
    this.onLeave(host, 'failed');
  }

  #of(host: InventoryHost): HostState {
    const state = this.#states.get(host);
    if (state === undefined) throw new RangeError(`${host.name} is not in this batch`);
    return state;
  }
}

/** Compares by content, because each host has its own copy of the block or role in which it became unreachable. */
function areSameSteps(a: readonly Step[], b: readonly Step[]): boolean {
  return (
    a.length === b.length &&
    a.every((step, index) => {
      const other = b[index];
      return (
        step === other ||
        ('body' in step && other !== undefined && 'body' in other && areSameSteps(step.body, other.body))
      );
    })
  );
}

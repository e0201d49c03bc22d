import type { InventoryHost } from '../../inventory/index.js';
import type { Leaf, Role, Step } from '../../playbook/index.js';

interface Entry {
  /**
   * `ended` by `meta`, or `lost` as unreachable: neither runs anything more, not even `always`.
   * `recovered` by `clear_host_errors`: it runs `missed` once the other hosts have finished.
   */
  presence: 'active' | 'ended' | 'lost' | 'recovered';
  /** The rest of the play, from where it was lost. */
  missed: Step[];
  /** A failure is on its way out through the blocks, and the host runs nothing until one deals with it. */
  isFailing: boolean;
  /** It has failed beyond any rescue. It may still run `always` sections. */
  isDoomed: boolean;
  leavingRole: Role | undefined;
  /** Under `--start-at-task`, the task before which all are skipped. */
  start: Leaf | undefined;
  /** How many blocks with `rescue` it is in the body of. */
  rescuers: number;
  /** As `notify` gave them. They are resolved at the flush, since a role included meanwhile may hide a handler. */
  readonly notifications: Set<string>;
  readonly notified: Set<Leaf>;
  readonly startedRoles: Set<string>;
  readonly completedRoles: Set<string>;
}

/** Where each host of a batch stands. The runner recurses over blocks, and asks here who is due before every step. */
export class HostStates {
  readonly #entries = new Map<InventoryHost, Entry>();
  #hasLost = false;

  /** `onLeave` is told when a host stops counting as one of the play's, and why. */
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
      this.#entries.set(host, {
        presence: 'active',
        missed: [],
        isFailing: false,
        isDoomed: false,
        leavingRole: undefined,
        start: undefined,
        rescuers: 0,
        ...sets,
      });
    }
  }

  due(hosts: readonly InventoryHost[]): InventoryHost[] {
    return hosts.filter((host) => {
      const { presence, isFailing, leavingRole } = this.#of(host);
      return presence === 'active' && !isFailing && leavingRole === undefined;
    });
  }

  get doomedCount(): number {
    return this.hosts.filter((host) => this.#of(host).isDoomed).length;
  }

  /** Whether a failure will be rescued is known at once, from the blocks around the host. */
  wouldRescue(host: InventoryHost): boolean {
    return this.#of(host).rescuers > 0;
  }

  fail(host: InventoryHost, { canRescue = true } = {}): 'rescued' | 'failed' {
    const entry = this.#of(host);
    entry.isFailing = true;
    if (canRescue && this.wouldRescue(host)) return 'rescued';
    this.#doom(host);
    return 'failed';
  }

  /** For `any_errors_fatal`, `max_fail_percentage` and `run_once`: also reaches the hosts that wait outside the current step. */
  failAll(hosts: readonly InventoryHost[]): void {
    for (const host of hosts) {
      if (this.#isInPlay(host) && !this.#of(host).isFailing) this.fail(host);
    }
  }

  lose(host: InventoryHost): void {
    this.#of(host).presence = 'lost';
    this.#hasLost = true;
    this.onLeave(host, 'unreachable');
  }

  /** Those of the hosts that have not been lost. For the others, it keeps the steps that `rest` gives. */
  withoutLost(hosts: readonly InventoryHost[], rest: (missed: Step[]) => Step[]): readonly InventoryHost[] {
    if (!this.#hasLost) return hosts;
    return hosts.filter((host) => {
      const entry = this.#of(host);
      if (entry.presence !== 'lost' && entry.presence !== 'recovered') return true;
      entry.missed = rest(entry.missed);
      return false;
    });
  }

  /** The next recovered host and the steps that it missed, with any other that was lost at the same place. */
  takeRecovered(): { hosts: InventoryHost[]; steps: Step[] } | undefined {
    const recovered = this.hosts.filter((host) => this.#of(host).presence === 'recovered');
    if (recovered[0] === undefined) return undefined;
    const steps = this.#of(recovered[0]).missed;
    const hosts = recovered.filter((host) => isSameRest(this.#of(host).missed, steps));
    for (const host of hosts) Object.assign(this.#of(host), { presence: 'active', missed: [] });
    return { hosts, steps };
  }

  /** For `clear_host_errors`. */
  recoverLost(): InventoryHost[] {
    const lost = this.hosts.filter((host) => this.#of(host).presence === 'lost');
    for (const host of lost) this.#of(host).presence = 'recovered';
    return lost;
  }

  end(host: InventoryHost): void {
    if (!this.#isInPlay(host)) return;
    this.#of(host).presence = 'ended';
    this.onLeave(host, 'ended');
  }

  /** Runs the body of a block that has a `rescue`, and returns the hosts that must now run it. */
  async catchFailures(hosts: readonly InventoryHost[], body: () => Promise<void>): Promise<InventoryHost[]> {
    for (const host of hosts) this.#of(host).rescuers++;
    await body();
    for (const host of hosts) this.#of(host).rescuers--;
    return this.takeFailing(hosts);
  }

  /** Lets the failing ones among the hosts run again, and returns them. */
  takeFailing(hosts: readonly InventoryHost[]): InventoryHost[] {
    const failing = hosts.filter((host) => this.#of(host).isFailing);
    for (const host of failing) this.#of(host).isFailing = false;
    return failing;
  }

  resumeFailing(hosts: readonly InventoryHost[]): void {
    for (const host of hosts) this.#of(host).isFailing = true;
  }

  notify(host: InventoryHost, notification: string): void {
    this.#of(host).notifications.add(notification);
  }

  resolveNotifications(hosts: readonly InventoryHost[], find: (notification: string) => Leaf[]): void {
    for (const { notifications, notified } of hosts.map((host) => this.#of(host))) {
      for (const notification of notifications) for (const handler of find(notification)) notified.add(handler);
      notifications.clear();
    }
  }

  *notifiedBy(hosts: readonly InventoryHost[]): Iterable<Leaf> {
    for (const host of hosts) yield* this.#of(host).notified;
  }

  /** Those of the hosts that have notified the handler. The notifications are used up. */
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

  /** Those of the hosts that have reached their starting task, and have not run the task's role before. */
  admit(hosts: readonly InventoryHost[], leaf: Leaf): InventoryHost[] {
    const { role, isHandler } = leaf.context;
    return hosts.filter((host) => {
      const entry = this.#of(host);
      if (entry.start === leaf) entry.start = undefined;
      const isRepeat = role !== undefined && !isHandler && !role.allowDuplicates && entry.completedRoles.has(role.key);
      return entry.start === undefined && !isRepeat;
    });
  }

  leaveRole(host: InventoryHost, role: Role): void {
    this.#of(host).leavingRole = role;
  }

  finishRole(host: InventoryHost, role: Role): void {
    const entry = this.#of(host);
    if (entry.leavingRole === role) entry.leavingRole = undefined;
    if (!entry.isFailing && entry.startedRoles.has(role.key)) entry.completedRoles.add(role.key);
  }

  #isInPlay(host: InventoryHost): boolean {
    return ['active', 'recovered'].includes(this.#of(host).presence);
  }

  #doom(host: InventoryHost): void {
    this.#of(host).isDoomed = true;
    this.onLeave(host, 'failed');
  }

  #of(host: InventoryHost): Entry {
    const entry = this.#entries.get(host);
    if (entry === undefined) throw new RangeError(`${host.name} is not in this batch`);
    return entry;
  }
}

/** The block or role in which a host was lost is a copy of its own. */
function isSameRest(a: readonly Step[], b: readonly Step[]): boolean {
  return (
    a.length === b.length &&
    a.every((step, index) => {
      const other = b[index];
      return (
        step === other ||
        ('body' in step && other !== undefined && 'body' in other && isSameRest(step.body, other.body))
      );
    })
  );
}

import { withoutSourceLine } from '../../errors/index.js';
import type { Fault, HostRecord, PlannedChange, PlanRecord, TaskAnswer, TaskInfo } from '../../events/index.js';
import type { InventoryHost } from '../../inventory/index.js';
import type { Play } from '../../playbook/index.js';
import type { RenderContext } from '../../template/index.js';
import {
  Dict,
  joinBases,
  NO_BASIS,
  type PlannedTask,
  type Raw,
  Unknown,
  UnknownValueError,
  writtenText,
} from '../../values/index.js';
import { withOverrides } from '../../vars/index.js';
import type { Handlers } from '../play/handlers.js';
import type { Planner } from '../play/planner.js';
import { executeJob, type Perform } from '../task/execute.js';
import type { Job } from '../task/job.js';
import { statusOf, type TaskOutcome } from '../task/outcome.js';
import type { TaskRuntime } from '../task/runtime.js';
import { firstFault, plainAnswer } from './answer.js';
import { Machines } from './machines.js';
import { netChangesOf, netChangesOfServers } from './net-changes.js';
import { PlannedJob } from './planned-job.js';
import { HostProgress, joinReaches, type Reach, SURE } from './reach.js';

interface HostLog {
  unreachable: Fault | undefined;
  readonly answers: TaskAnswer[];
  readonly changes: PlannedChange[];
  /** Holds the tasks that may have set variables which the plan does not know of. */
  reach: Reach;
  /** Stands for `group_names` after a `group_by` that could not be judged. */
  groupNames?: Unknown;
}

/** Follows a run in which nothing is changed, and gathers its answers. */
export class RunPlanner implements Planner {
  readonly #machines = new Machines();
  readonly #hosts = new Map<string, HostLog>();
  readonly #tasks = new WeakMap<TaskInfo, PlannedTask>();
  /** Holds the tasks that may have put hosts into groups, which any host can read. */
  #inventoryReach = SURE;
  readonly #byHost = new WeakMap<TaskRuntime, Map<string, HostProgress>>();

  async execute(job: Job, perform: Perform, handlers: Handlers): Promise<TaskOutcome> {
    const { leaf, runtime, host } = job;
    const [log, progress] = [this.#logOf(host.name), this.#progressOf(runtime, host)];
    const index = leaf.context.isHandler ? await handlers.index() : undefined;
    const notified = index === undefined ? SURE : progress.takeNotifications(leaf, (name) => index.find(name));
    const reach = [this.#inventoryReach, log.reach, progress.reach, notified].reduce(joinReaches);
    const planned = new PlannedJob(job, this.#taskOf(job.info), this.#machines, progress, reach);
    job.plan = planned;
    const { answer, changes, outcome } = planned.finish(
      await executeJob(job, planned.performWith(perform), (context) => planned.watch(withGroupNames(context, log))),
    );
    if (leaf.kind !== 'meta' || answer.answer !== 'no-change') log.answers.push(answer);
    for (const [name, change] of changes) this.#logOf(name).changes.push(change);
    if (statusOf(outcome) === 'unreachable' && !outcome.isIgnored) log.unreachable = firstFault(outcome, leaf);
    if (planned.maySetOtherVariables)
      log.reach = { ...SURE, basis: joinBases(log.reach.basis, { ...NO_BASIS, assumes: [planned.task] }) };
    if (job.module?.changesInventory && answer.answer === 'unknown') this.#noteUnknownGroups(job, planned.task);
    const steers = leaf.kind !== 'task' || (job.module?.controllerOnly && job.module.shows !== 'message');
    if (steers && planned.reach.basis.readsCheckMode) this.#machines.hasCheckModeBranch = true;
    this.#limitRestOfPlay(job, planned.reach, answer);
    return outcome;
  }

  async including(jobs: readonly Job[], work: () => Promise<void>): Promise<void> {
    for (const job of jobs) this.#progressOf(job.runtime, job.host).enter({ reach: reachOf(job), hasRescue: false });
    await work();
    for (const job of jobs) this.#progressOf(job.runtime, job.host).leave();
  }

  failsToInclude(job: Job, outcome: TaskOutcome): boolean {
    const { doubt, basis } = reachOf(job);
    const task = this.#taskOf(job.info);
    const { answers } = this.#logOf(job.host.name);
    const waitsOn = doubt?.waitsOn ?? basis.assumes.at(-1) ?? this.#machines.controller.lastUnseenTask;
    const fault = firstFault({ ...outcome, noLog: job.leaf.context.keywords.no_log !== undefined }, job.leaf);
    const isRescued = job.runtime.wouldRescue(job.host);
    const answer: TaskAnswer = waitsOn
      ? {
          ...plainAnswer(task, 'unknown'),
          waitsOn,
          reason: `It fails if it is reached as things are now. ${fault?.message}`,
        }
      : { ...plainAnswer(task, isRescued ? 'no-change' : 'error'), fault: isRescued ? undefined : fault };
    answers.splice(
      answers.findLastIndex((earlier) => earlier.task === task),
      1,
      answer,
    );
    return waitsOn === undefined;
  }

  async rescuing(
    runtime: TaskRuntime,
    hosts: readonly InventoryHost[],
    body: () => Promise<InventoryHost[]>,
    rescue: (hosts: readonly InventoryHost[]) => Promise<void>,
  ): Promise<void> {
    for (const host of hosts) this.#progressOf(runtime, host).enter({ reach: SURE, hasRescue: true });
    const failed = new Set(await body());
    const rescued = hosts.filter((host) => {
      const progress = this.#progressOf(runtime, host);
      const { reach } = progress.leave();
      const doubt = failed.has(host) ? undefined : reach.doubt;
      progress.enter({ reach: { ...SURE, doubt, basis: { ...NO_BASIS, readsHost: true } }, hasRescue: false });
      if (doubt === undefined) return failed.has(host);
      const variables = runtime.project.variables.store(host.name).runtime;
      variables.set('ansible_failed_task', new Unknown(doubt)).set('ansible_failed_result', new Unknown(doubt));
      return true;
    });
    await rescue(rescued);
    for (const host of hosts) this.#progressOf(runtime, host).leave();
  }

  givesUpPlay(play: Play, error: unknown, id: number): boolean {
    const found = error instanceof Error && error.cause instanceof UnknownValueError ? error.cause : error;
    if (!(found instanceof UnknownValueError)) return false;
    const title = `The play '${writtenText(play.keywords.get('name') ?? play.keywords.get('hosts') ?? '')}'`;
    const task = { id, title, action: 'play', isHandler: false, location: withoutSourceLine(play.position?.locate()) };
    const { waitsOn = task, reason } = found.unknown;
    const answer = {
      ...plainAnswer(task, 'unknown'),
      waitsOn,
      reason: `Its hosts or variables are not known. ${reason}`,
    };
    if (this.#hosts.size === 0) this.#logOf('localhost');
    for (const { answers } of this.#hosts.values()) answers.push(answer);
    return true;
  }

  record({ showsPrivateFiles }: { readonly showsPrivateFiles: boolean }): PlanRecord {
    const net = new Map<string, PlannedChange[]>();
    const ofMachines = [...this.#machines.all].flatMap((machine) => netChangesOf(machine, showsPrivateFiles));
    for (const { change, hosts } of [...ofMachines, ...netChangesOfServers(this.#machines.servers)]) {
      for (const name of hosts) if (!net.get(name)?.push(change)) net.set(name, [change]);
    }
    for (const name of net.keys()) this.#logOf(name);
    const hosts = Array.from(
      this.#hosts,
      ([name, { unreachable, answers, changes }]): HostRecord => ({
        name,
        unreachable,
        answers,
        changes: [...(net.get(name) ?? []), ...changes],
      }),
    );
    return { hosts };
  }

  /**
   * After a task that may have ended the play, the rest may not run. After one that would have ended it under
   * `--check`, no `check_mode: false` task may run.
   */
  #limitRestOfPlay({ leaf, module, runtime, host }: Job, reach: Reach, { answer }: TaskAnswer): void {
    const endsPlay = leaf.kind === 'meta' && leaf.operation.startsWith('end_');
    const mayStopHost = module?.controllerOnly && !module.setsVariables && module.shows !== 'message';
    if (!endsPlay && !mayStopHost) return;
    const doubt = endsPlay && answer === 'unknown' ? reach.doubt : undefined;
    const { differsFromCheckMode } = reach.basis;
    if (doubt === undefined && !differsFromCheckMode) return;
    const isForAll = leaf.kind === 'meta' && ['end_play', 'end_batch'].includes(leaf.operation);
    for (const name of isForAll ? runtime.playHosts.liveBatch() : [host.name])
      this.#progressOf(runtime, { name }).limitRestOfPlay({
        ...SURE,
        doubt,
        basis: { ...NO_BASIS, differsFromCheckMode },
      });
  }

  #noteUnknownGroups({ module, host }: Job, task: PlannedTask): void {
    this.#inventoryReach = joinReaches(this.#inventoryReach, { ...SURE, basis: { ...NO_BASIS, assumes: [task] } });
    if (module?.changesInventory === 'groups')
      this.#logOf(host.name).groupNames = new Unknown({
        waitsOn: task,
        reason: 'That task may add the host to a group.',
      });
  }

  #taskOf(info: TaskInfo): PlannedTask {
    const { id, title, action, isHandler, location } = info;
    const task = this.#tasks.get(info) ?? { id, title, action, isHandler, location };
    this.#tasks.set(info, task);
    return task;
  }

  #logOf(host: string): HostLog {
    const log = this.#hosts.get(host) ?? { unreachable: undefined, answers: [], changes: [], reach: SURE };
    this.#hosts.set(host, log);
    return log;
  }

  #progressOf(runtime: TaskRuntime, { name }: Pick<InventoryHost, 'name'>): HostProgress {
    const byHost = this.#byHost.get(runtime) ?? new Map<string, HostProgress>();
    const progress = byHost.get(name) ?? new HostProgress();
    this.#byHost.set(runtime, byHost.set(name, progress));
    return progress;
  }
}

function withGroupNames(context: RenderContext, { groupNames }: HostLog): RenderContext {
  if (groupNames === undefined) return context;
  return { ...context, scope: withOverrides(context.scope, Dict.of<Raw>(['group_names', groupNames])) };
}

function reachOf({ plan }: Job): Reach {
  return plan instanceof PlannedJob ? plan.reach : SURE;
}

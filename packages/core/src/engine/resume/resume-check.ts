import type { InventoryHost } from '../../inventory/index.js';
import { type Leaf, leavesOf, type Play } from '../../playbook/index.js';
import { Dict, type Raw, toText, Vaulted, writtenText } from '../../values/index.js';
import type { BatchHosts, StepHosts } from '../play/checkpoints.js';
import type { Project } from '../project/project.js';
import { Evaluator } from '../task/evaluator.js';
import type { TaskOutcome } from '../task/outcome.js';
import type { EndedEntry, Inputs, ItemEntry, StepName } from './entries.js';
import { describeChange, hasChanged, InputDigests } from './inputs.js';
import { withheldError } from './outcomes.js';
import { Replay, taskChangedError } from './replay.js';
import type { UncertainTask } from './uncertain-tasks.js';

interface Stop {
  readonly play: Play;
  readonly leaf: Leaf;
}

/**
 * A replay that runs nothing: each host stops where its journal ends. It finds every reason to refuse before any host
 * is touched.
 */
export class ResumeCheck extends Replay {
  /** For each host, its first unfinished task. */
  readonly stops = new Map<string, Stop>();
  /** Finished tasks and items whose inputs have changed. */
  readonly uncertain: UncertainTask[] = [];
  /** The current inputs of those entries. */
  readonly currentInputs = new Map<EndedEntry | ItemEntry, Inputs>();
  readonly #digests = new InputDigests(this.names);
  readonly #positions = new Map<string, number>();
  /** For each host, the variables that a journal of format 1 could not keep, and the tasks that set them. */
  readonly #withheld = new Map<string, Map<string, StepName>>();

  override async hostsOfStep(
    batch: BatchHosts,
    leaf: Leaf,
    hosts: readonly InventoryHost[],
    isSingle: boolean,
  ): Promise<StepHosts> {
    const step = this.names.of(leaf, batch.runtime.play);
    const entries = new Map(hosts.map((host) => [host, this.nextOf(host.name)]));
    const { hosts: takers, recorded } = await super.hostsOfStep(batch, leaf, hosts, isSingle);
    for (const [host, outcome] of recorded) {
      await this.#compareInputs(batch, leaf, host, [entries.get(host) ?? []].flat());
      this.#positions.set(host.name, (this.#positions.get(host.name) ?? 0) + 1);
      for (const { name } of isSingle ? hosts : [host]) this.#noteVariables(name, leaf, outcome, step);
    }
    const isDone = takers.every((host) => recorded.has(host));
    for (const host of isDone ? [] : hosts.filter((one) => !recorded.has(one) && !this.isReplaying(one))) {
      if (!this.stops.has(host.name)) {
        this.stops.set(host.name, { play: batch.runtime.play, leaf });
        const items = this.itemsOf(host.name).filter((item) => item.step.id === step.id);
        await this.#compareInputs(batch, leaf, host, items);
      }
      batch.hostStates.end(host);
      // The host will continue in the real run, so it still counts among the play's hosts for other hosts' finished
      // tasks.
      batch.playHosts.restore(host.name);
    }
    return { hosts: [...recorded.keys()], recorded };
  }

  /** The check ends early, because a later play may need what the unfinished tasks will produce. */
  override get isOver(): boolean {
    return this.stops.size > 0 && this.isExhausted;
  }

  /** Fails if a finished task is no longer reached. Hosts that have left the inventory are ignored. */
  conclude(project: Project, plays: readonly Play[], hosts: Iterable<string>): void {
    for (const host of hosts) {
      const left = this.nextOf(host);
      if (left !== undefined && project.inventory.host(host) !== undefined) throw taskChangedError(host, left.step);
      this.#checkWithheld(host, plays, project.variables.extraVars);
    }
  }

  async #compareInputs(
    batch: BatchHosts,
    leaf: Leaf,
    host: InventoryHost,
    entries: readonly (EndedEntry | ItemEntry)[],
  ): Promise<void> {
    if (entries.length === 0) return;
    const place = {
      runtime: batch.runtime,
      leaf,
      host,
      scope: (await Evaluator.open(batch.runtime, leaf, host)).scope,
    };
    for (const entry of entries) {
      const inputs = Object.entries(entry.inputs ?? {}).map(([key, was]) => ({
        key,
        was,
        now: this.#digests.of(key, place),
      }));
      const different = inputs.filter(({ key, was, now }) => hasChanged(key, was, now));
      if (different.length === 0) continue;
      const reason = `${different.map(({ key }) => describeChange(key)).join(', and ')} since it ran`;
      this.uncertain.push({
        host: host.name,
        step: entry.step,
        reason,
        repeatFrom: this.#positions.get(host.name) ?? 0,
      });
      this.currentInputs.set(entry, Object.fromEntries(inputs.map(({ key, now }) => [key, now])));
    }
  }

  #noteVariables(host: string, { register }: Leaf, { registeredValue, effects }: TaskOutcome, step: StepName): void {
    const withheld = this.#withheld.get(host) ?? new Map<string, StepName>();
    const sets = effects.map(
      ({ effect }): Dict<Raw> =>
        'facts' in effect ? effect.facts : effect.kind === 'include-vars' ? effect.vars : new Dict(),
    );
    for (const [name, value] of [
      ...sets.flatMap((vars) => [...vars]),
      [register ?? '', registeredValue ?? null] as const,
    ]) {
      if (value instanceof Vaulted && value.ciphertext === '') withheld.set(toText(name), step);
      else withheld.delete(toText(name));
    }
    this.#withheld.set(host, withheld);
  }

  /**
   * Refuses if a later task mentions a secret that format 1 left out. A use in a template file fails when it is
   * reached.
   */
  #checkWithheld(host: string, plays: readonly Play[], given: Dict<Raw>): void {
    const stop = this.stops.get(host);
    if (stop === undefined) return;
    for (const [name, step] of this.#withheld.get(host) ?? []) {
      const mention = new RegExp(`\\b${name.replace(/\W/g, '.')}\\b`);
      const first = tasksFrom(stop, plays).find((leaf) => mention.test(writtenText(leaf.written)));
      if (first !== undefined && first.register !== name && !given.has(name)) throw withheldError(step, name);
    }
  }
}

/**
 * The tasks known to follow the stop. Inside a dynamic include, the rest of the current play is unknown and left out.
 */
function tasksFrom({ play, leaf }: Stop, plays: readonly Play[]): Leaf[] {
  const [own = [], ...later] = plays
    .slice(plays.indexOf(play))
    .map(({ sections }) => [...leavesOf(sections.flat(), { bodyOnly: true })]);
  const isGathering = leaf.written.size === 0 && leaf.context.role === undefined;
  return [...(own.includes(leaf) ? own.slice(own.indexOf(leaf)) : isGathering ? own : [leaf]), ...later.flat()];
}

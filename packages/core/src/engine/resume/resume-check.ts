import type { InventoryHost } from '../../inventory/index.js';
import { type Leaf, leavesOf, type Play } from '../../playbook/index.js';
import { Dict, type Raw, toText, Vaulted, writtenText } from '../../values/index.js';
import type { BatchHosts, StepHosts } from '../play/checkpoints.js';
import type { Project } from '../project/project.js';
import { Evaluator } from '../task/evaluator.js';
import type { Outcome } from '../task/outcome.js';
import type { Ended, Inputs, ItemDone, StepName } from './entries.js';
import { describeChange, hasChanged, InputDigests } from './inputs.js';
import { withheldError } from './outcomes.js';
import { changed, Replay } from './replay.js';
import type { Doubt } from './uncertain-tasks.js';

interface Stop {
  readonly play: Play;
  readonly leaf: Leaf;
}

/** A replay that runs nothing: each host stops where its record ends. It finds every reason to refuse before any host is touched. */
export class ResumeCheck extends Replay {
  /** For each host, its first unfinished task. */
  readonly stops = new Map<string, Stop>();
  /** Finished tasks and items whose inputs have changed. */
  readonly doubts: Doubt[] = [];
  /** The inputs of those entries as they are now. */
  readonly currentInputs = new Map<Ended | ItemDone, Inputs>();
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
    for (const host of isDone ? [] : hosts.filter((one) => !recorded.has(one) && !this.isAhead(one))) {
      if (!this.stops.has(host.name)) {
        this.stops.set(host.name, { play: batch.runtime.play, leaf });
        const items = this.itemsOf(host.name).filter((item) => item.step.id === step.id);
        await this.#compareInputs(batch, leaf, host, items);
      }
      batch.hostStates.end(host);
      // It will carry on, so it counts among the play's hosts for the tasks that others have finished without it.
      batch.playHosts.restore(host.name);
    }
    return { hosts: [...recorded.keys()], recorded };
  }

  /** A later play may need what the unfinished tasks have yet to make. */
  override get isOver(): boolean {
    return this.stops.size > 0 && this.isUsedUp;
  }

  /** A host that has left the inventory is let go. */
  conclude(project: Project, plays: readonly Play[], hosts: Iterable<string>): void {
    for (const host of hosts) {
      const left = this.nextOf(host);
      if (left !== undefined && project.inventory.host(host) !== undefined) throw changed(host, left.step);
      this.#checkWithheld(host, plays, project.variables.extraVars);
    }
  }

  async #compareInputs(
    batch: BatchHosts,
    leaf: Leaf,
    host: InventoryHost,
    entries: readonly (Ended | ItemDone)[],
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
      this.doubts.push({ host: host.name, step: entry.step, reason, repeatFrom: this.#positions.get(host.name) ?? 0 });
      this.currentInputs.set(entry, Object.fromEntries(inputs.map(({ key, now }) => [key, now])));
    }
  }

  #noteVariables(host: string, { register }: Leaf, { registered, effects }: Outcome, step: StepName): void {
    const withheld = this.#withheld.get(host) ?? new Map<string, StepName>();
    const sets = effects.map(
      ({ effect }): Dict<Raw> =>
        'facts' in effect ? effect.facts : effect.kind === 'include-vars' ? effect.vars : new Dict(),
    );
    for (const [name, value] of [...sets.flatMap((vars) => [...vars]), [register ?? '', registered ?? null] as const]) {
      if (value instanceof Vaulted && value.ciphertext === '') withheld.set(toText(name), step);
      else withheld.delete(toText(name));
    }
    this.#withheld.set(host, withheld);
  }

  /** A use that the tasks' own text does not show, as in a template file, is refused when it is reached. */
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

/** As far as is sure: after a task of a dynamic include, it is not known which of the play's own come next. */
function tasksFrom({ play, leaf }: Stop, plays: readonly Play[]): Leaf[] {
  const [own = [], ...later] = plays
    .slice(plays.indexOf(play))
    .map(({ sections }) => [...leavesOf(sections.flat(), { bodyOnly: true })]);
  const isGathering = leaf.written.size === 0 && leaf.context.role === undefined;
  return [...(own.includes(leaf) ? own.slice(own.indexOf(leaf)) : isGathering ? own : [leaf]), ...later.flat()];
}

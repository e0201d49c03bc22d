import type { InventoryHost } from '../../inventory/index.js';
import { type Leaf, leavesOf, type Play } from '../../playbook/index.js';
import { Dict, type Raw, toText, Vaulted, writtenText } from '../../values/index.js';
import type { Batch } from '../play/batch.js';
import type { Project } from '../project/project.js';
import type { Outcome } from '../task/outcome.js';
import type { StepName } from './entries.js';
import { withheldError } from './outcomes.js';
import { type Cast, changed, Replay } from './replay.js';

interface Stop {
  readonly play: Play;
  readonly leaf: Leaf;
}

/** A replay that runs nothing: each host stops where its record ends. It finds every reason to refuse before any host is touched. */
export class Rehearsal extends Replay {
  /** For each host, its first unfinished task. */
  readonly stops = new Map<string, Stop>();
  /** For each host, the variables that the journal could not keep, and the tasks that set them. */
  readonly #withheld = new Map<string, Map<string, StepName>>();

  override cast(batch: Batch, leaf: Leaf, hosts: readonly InventoryHost[], isSingle: boolean): Cast {
    const { hosts: takers, recorded } = super.cast(batch, leaf, hosts, isSingle);
    for (const [host, outcome] of recorded) {
      for (const { name } of isSingle ? hosts : [host])
        this.#noteVariables(name, leaf, outcome, this.names.of(leaf, batch.play));
    }
    const isDone = takers.every((host) => recorded.has(host));
    for (const host of isDone ? [] : hosts.filter((one) => !recorded.has(one) && !this.isAhead(one))) {
      if (!this.stops.has(host.name)) this.stops.set(host.name, { play: batch.play, leaf });
      batch.ledger.end(host);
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

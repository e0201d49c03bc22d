import { join } from 'node:path';
import { FREE_FORM } from '../../ansible-syntax/index.js';
import { placed, TsibleError } from '../../errors/index.js';
import { expandName, firstExisting, isFile, searchCandidates } from '../../files/index.js';
import {
  type Include,
  isLeafSelected,
  type LoadEnvironment,
  loadIncluded,
  type Play,
  type Step,
} from '../../playbook/index.js';
import { Dict, type Raw, repr, Template, toText, writtenText } from '../../values/index.js';
import { searchPathOf } from '../../vars/index.js';
import type { Project } from '../project/project.js';
import { argumentOf, moduleOf, writtenArguments } from '../project/written-task.js';
import type { RunTimeVariables } from './run-time-variables.js';
import { templatesIn } from './templates.js';
import { type SimilarHosts, StaticTaskView, type Visit } from './visit.js';

type Place = Omit<Visit, 'leaf' | 'module'>;

/** Matches a templated path that may point outside the directories which are searched for variable names. */
const POINTS_ELSEWHERE =
  /\.\.\/|\b(?:group_vars|host_vars|roles|files|templates)\/|\binventory_dir\b|(?:^|['" ])[/~]\w/;

interface Target {
  readonly value: Dict | string;
  readonly hostSets: SimilarHosts[];
}

/**
 * Walks a play in run order, follows the includes whose names are known, and records the variables that tasks may set.
 */
export class PlayWalker {
  readonly visits: Visit[] = [];
  /** Includes whose file or role is chosen at run time. */
  readonly unfollowed: Visit[] = [];
  /** The include that is being loaded. Loading errors are attributed to it. */
  loading: Visit | undefined;
  #mayHaveEnded = false;

  constructor(
    private readonly project: Project,
    private readonly runTimeVariables: RunTimeVariables,
  ) {}

  async play(play: Play, hostSets: readonly SimilarHosts[], env: LoadEnvironment): Promise<void> {
    const isLeftOut =
      hostSets.length === 0 && Boolean(this.project.options.limit) && !this.runTimeVariables.changesInventory;
    const place = { play, hostSets, parent: undefined, isLeftOut, isOptional: false, isRescued: false };
    this.runTimeVariables.add(play.prompts.map((prompt) => writtenText(prompt.get('name') ?? '')));
    for (const path of templatesIn([...play.varsFiles])) {
      this.runTimeVariables.search(play.directory);
      this.runTimeVariables.hasUnknownNames ||= POINTS_ELSEWHERE.test(path.text) && path.text.includes('ansible_');
    }
    this.#mayHaveEnded = false;
    await this.#steps(play.sections.flat(), place, env);
    // The list grows as included roles bring their handlers.
    for (const handlers of play.handlers) await this.#steps(handlers, { ...place, isOptional: true }, env);
  }

  async #steps(steps: readonly Step[], place: Place, env: LoadEnvironment): Promise<void> {
    for (const step of steps) {
      if (step.kind === 'block') {
        await this.#steps(step.body, { ...place, isRescued: place.isRescued || step.rescue.length > 0 }, env);
        await this.#steps(step.rescue, { ...place, isOptional: true }, env);
        await this.#steps(step.always, place, env);
      } else if (step.kind === 'role') {
        await this.#steps(step.body, place, env);
      } else if (step.kind !== 'flush') {
        const isSelected = step.context.isHandler || isLeafSelected(step, this.project.tags);
        const visit = {
          ...place,
          leaf: step,
          module: moduleOf(this.project, step),
          isOptional: place.isOptional || this.#mayHaveEnded,
        };
        this.visits.push(isSelected ? visit : { ...visit, hostSets: [], isLeftOut: true });
        if (step.kind === 'meta' && step.operation.startsWith('end_')) this.#mayHaveEnded = true;
        if (step.kind === 'include' && isSelected) await this.#follow(visit, step, env);
        await this.#noteVariablesSet(visit);
      }
    }
  }

  async #follow(visit: Visit, include: Include, env: LoadEnvironment): Promise<void> {
    if (include.context.origins.some((origin) => String(origin) === String(include.position))) return;
    const { targets, isComplete } = await this.#targetsOf(visit, include.args[0] ?? null);
    this.#noteLoop(visit);
    if (!isComplete) {
      this.unfollowed.push(visit);
      this.#searchAround(visit);
      this.runTimeVariables.hasUnknownNames ||= include.of === 'role';
    }
    for (const { value, hostSets } of targets) {
      const own = { ...visit, hostSets };
      this.loading = own;
      const loading = { env, play: visit.play };
      const steps = await loadIncluded(include, value as Dict, new Dict(), loading).catch((error: unknown) => {
        env.recover?.(placed(error, include.position), visit.play);
        return [];
      });
      this.loading = undefined;
      await this.#steps(steps, { ...own, parent: own }, env);
    }
  }

  /** The distinct values of a task's argument, over its hosts and loop items. */
  async #targetsOf(visit: Visit, raw: Raw): Promise<{ targets: Iterable<Target>; isComplete: boolean }> {
    const targets = new Map<string, Target>();
    let isComplete = true;
    for (const hostSet of visit.hostSets.length > 0 ? visit.hostSets : [undefined]) {
      const view = await StaticTaskView.of(this.project, this.runTimeVariables, visit, hostSet?.host).catch(
        () => undefined,
      );
      const plain = await view?.render(raw);
      const passes = plain === undefined ? await view?.loopVariables(visit.leaf) : undefined;
      const values =
        passes === undefined ? [plain] : await Promise.all(passes.map((loopVars) => view?.render(raw, loopVars)));
      for (const value of values) {
        isComplete &&= value instanceof Dict || typeof value === 'string';
        if (!(value instanceof Dict || typeof value === 'string')) continue;
        const target = targets.get(repr(value)) ?? { value, hostSets: [] };
        targets.set(repr(value), target);
        if (hostSet !== undefined && !target.hostSets.includes(hostSet)) target.hostSets.push(hostSet);
      }
    }
    return { targets: targets.values(), isComplete };
  }

  async #noteVariablesSet(visit: Visit): Promise<void> {
    const { leaf, module } = visit;
    const { runTimeVariables, project } = this;
    if (module?.setsVariables === 'file') await this.#noteVariableFiles(visit);
    this.#noteLoop(visit);
    if (leaf.register !== undefined) runTimeVariables.add([leaf.register]);
    if (module?.setsVariables === 'arguments') {
      const names = writtenArguments(leaf).flatMap((layer) => layer.keys().map(toText));
      runTimeVariables.add(names);
      runTimeVariables.hasUnknownNames ||=
        names.some((name) => name.includes('{')) || leaf.args.some((layer) => layer instanceof Template);
    }
    if (module?.changesInventory !== undefined || (leaf.kind === 'meta' && leaf.operation === 'refresh_inventory')) {
      runTimeVariables.changesInventory = true;
      this.#noteGroupVariables(visit);
    }
    const isShipped = project.options.modules.some((shipped) => shipped === module);
    if (leaf.kind === 'task' && !isShipped) this.#noteForeignFacts(visit);
  }

  #noteLoop({ leaf: { loop } }: Visit): void {
    if (loop !== undefined)
      this.runTimeVariables.add([
        writtenText(loop.control.get('loop_var') ?? 'item'),
        writtenText(loop.control.get('index_var') ?? ''),
      ]);
  }

  /** A host that joins a group gets the group's variables, so any of them may become defined. */
  #noteGroupVariables({ play }: Visit): void {
    const { variables, inventory } = this.project;
    for (const folder of [play.directory, ...variables.inventoryDirectories])
      this.runTimeVariables.search(join(folder, 'group_vars'));
    for (const { vars } of inventory.groups.values()) this.runTimeVariables.add(vars.keys().map(toText));
  }

  /** A third-party module may return facts. For the project's own modules, the source is searched for their names. */
  #noteForeignFacts({ play, leaf }: Visit): void {
    const owners = [
      play.directory,
      ...[...play.roles, ...(leaf.context.role === undefined ? [] : [leaf.context.role])].map(({ path }) => path),
    ];
    for (const folder of owners.flatMap((owner) => [join(owner, 'library'), join(owner, 'action_plugins')]))
      this.runTimeVariables.search(folder);
    for (const folder of this.project.settings.modulePath) this.runTimeVariables.search(folder);
    // Bridged modules declare no traits, so the naming convention is the only sign that one returns facts.
    this.runTimeVariables.hasUnknownNames ||= /facts?$|vars$|\{\{/.test(writtenText(leaf.action));
  }

  async #noteVariableFiles(visit: Visit): Promise<void> {
    const { leaf, play } = visit;
    const name = argumentOf(leaf, 'name');
    const file = argumentOf(leaf, 'file', FREE_FORM);
    if (name !== undefined) return this.runTimeVariables.add([writtenText(name)]);
    const { targets, isComplete } = await this.#targetsOf(visit, file ?? null);
    let isRead = isComplete;
    for (const { value } of targets) {
      try {
        const name = expandName(toText(value).trim(), this.project.options.env);
        const candidates = searchCandidates(searchPathOf(leaf.context, play.directory), 'vars', name);
        this.runTimeVariables.add(
          this.project.loader
            .loadVariables(firstExisting(candidates, '', isFile))
            .keys()
            .map(toText),
        );
      } catch (error) {
        if (!(error instanceof TsibleError)) throw error;
        isRead = false;
      }
    }
    if (isRead) return;
    this.#searchAround(visit);
    // A file name that is built from facts is assumed to be nearby. Any other templated name may be anywhere.
    this.runTimeVariables.hasUnknownNames ||=
      !isComplete && file !== undefined && !/ansible_|first_found/.test(writtenText(leaf.written));
  }

  #searchAround({ leaf, play }: Visit): void {
    for (const folder of searchPathOf(leaf.context, play.directory)) this.runTimeVariables.search(folder);
    this.runTimeVariables.hasUnknownNames ||= POINTS_ELSEWHERE.test(
      writtenText([...leaf.args, leaf.loop?.terms ?? null, leaf.written.get('vars') ?? null]),
    );
  }
}

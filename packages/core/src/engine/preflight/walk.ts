import { join } from 'node:path';
import { placed, TsibleError } from '../../errors/index.js';
import { firstExisting, isFile, searchCandidates } from '../../files/index.js';
import {
  type Include,
  isLeafSelected,
  type LoadEnvironment,
  loadIncluded,
  type Play,
  type Step,
} from '../../playbook/index.js';
import { Dict, FREE_FORM, type Raw, repr, Template, toText, writtenText } from '../../values/index.js';
import { searchPathOf } from '../../vars/index.js';
import type { Project } from '../project/project.js';
import { argumentOf, moduleOf, writtenArguments } from '../project/written-task.js';
import type { Unknowns } from './run-time-variables.js';
import { templatesIn } from './templates.js';
import { Foresight, type Kind, type Visit } from './visit.js';

type Place = Omit<Visit, 'leaf' | 'module'>;

/** In a path that is chosen at run time: a sign that it leaves the folders that are searched for what it may set. */
const LEADS_AWAY = /\.\.\/|\b(?:group_vars|host_vars|roles|files|templates)\/|\binventory_dir\b|(?:^|['" ])[/~]\w/;

interface Target {
  readonly value: Dict | string;
  readonly kinds: Kind[];
}

/** Goes through a play in the order of a run, into the includes whose names can be known, and notes what tasks may set. */
export class Walk {
  readonly visits: Visit[] = [];
  /** Includes whose file or role is chosen at run time. */
  readonly unfollowed: Visit[] = [];
  /** The include that is being loaded, to which the faults of loading belong. */
  loading: Visit | undefined;
  #mayHaveEnded = false;

  constructor(
    private readonly project: Project,
    private readonly unknowns: Unknowns,
  ) {}

  async play(play: Play, kinds: readonly Kind[], env: LoadEnvironment): Promise<void> {
    const isLeftOut = kinds.length === 0 && Boolean(this.project.options.limit) && !this.unknowns.changesInventory;
    const place = { play, kinds, parent: undefined, isLeftOut, isOptional: false, isCaught: false };
    this.unknowns.add(play.prompts.map((prompt) => writtenText(prompt.get('name') ?? '')));
    for (const path of templatesIn([...play.varsFiles])) {
      this.unknowns.search(play.directory);
      this.unknowns.isOpen ||= LEADS_AWAY.test(path.text) && path.text.includes('ansible_');
    }
    this.#mayHaveEnded = false;
    await this.#steps(play.sections.flat(), place, env);
    // The list grows as included roles bring their handlers.
    for (const handlers of play.handlers) await this.#steps(handlers, { ...place, isOptional: true }, env);
  }

  async #steps(steps: readonly Step[], place: Place, env: LoadEnvironment): Promise<void> {
    for (const step of steps) {
      if (step.kind === 'block') {
        await this.#steps(step.body, { ...place, isCaught: place.isCaught || step.rescue.length > 0 }, env);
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
        this.visits.push(isSelected ? visit : { ...visit, kinds: [], isLeftOut: true });
        if (step.kind === 'meta' && step.operation.startsWith('end_')) this.#mayHaveEnded = true;
        if (step.kind === 'include' && isSelected) await this.#follow(visit, step, env);
        await this.#noteSettings(visit);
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
      this.unknowns.isOpen ||= include.of === 'role';
    }
    for (const { value, kinds } of targets) {
      const own = { ...visit, kinds };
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

  /** What a task's argument comes to, over its hosts and the items of its loop. */
  async #targetsOf(visit: Visit, raw: Raw): Promise<{ targets: Iterable<Target>; isComplete: boolean }> {
    const targets = new Map<string, Target>();
    let isComplete = true;
    for (const kind of visit.kinds.length > 0 ? visit.kinds : [undefined]) {
      const sight = await Foresight.of(this.project, this.unknowns, visit, kind?.host).catch(() => undefined);
      const plain = await sight?.render(raw);
      const passes = plain === undefined ? await sight?.passes(visit.leaf) : undefined;
      const values =
        passes === undefined ? [plain] : await Promise.all(passes.map((loopVars) => sight?.render(raw, loopVars)));
      for (const value of values) {
        isComplete &&= value instanceof Dict || typeof value === 'string';
        if (!(value instanceof Dict || typeof value === 'string')) continue;
        const target = targets.get(repr(value)) ?? { value, kinds: [] };
        targets.set(repr(value), target);
        if (kind !== undefined && !target.kinds.includes(kind)) target.kinds.push(kind);
      }
    }
    return { targets: targets.values(), isComplete };
  }

  async #noteSettings(visit: Visit): Promise<void> {
    const { leaf, module } = visit;
    const { unknowns, project } = this;
    if (module?.setsVariables === 'file') await this.#noteVariableFiles(visit);
    this.#noteLoop(visit);
    if (leaf.register !== undefined) unknowns.add([leaf.register]);
    if (module?.setsVariables === 'arguments') {
      const names = writtenArguments(leaf).flatMap((layer) => layer.keys().map(toText));
      unknowns.add(names);
      unknowns.isOpen ||=
        names.some((name) => name.includes('{')) || leaf.args.some((layer) => layer instanceof Template);
    }
    if (module?.changesInventory !== undefined || (leaf.kind === 'meta' && leaf.operation === 'refresh_inventory')) {
      unknowns.changesInventory = true;
      this.#noteGroupVariables(visit);
    }
    const isShipped = project.options.modules.some((shipped) => shipped === module);
    if (leaf.kind === 'task' && !isShipped) this.#noteForeignFacts(visit);
  }

  #noteLoop({ leaf: { loop } }: Visit): void {
    if (loop !== undefined)
      this.unknowns.add([
        writtenText(loop.control.get('loop_var') ?? 'item'),
        writtenText(loop.control.get('index_var') ?? ''),
      ]);
  }

  /** A host that joins a group gets its variables. */
  #noteGroupVariables({ play }: Visit): void {
    const { variables, inventory } = this.project;
    for (const folder of [play.directory, ...variables.inventoryDirectories])
      this.unknowns.search(join(folder, 'group_vars'));
    for (const { vars } of inventory.groups.values()) this.unknowns.add(vars.keys().map(toText));
  }

  /** A module that is not tsible's may return facts. The source of the project's own shows their names. */
  #noteForeignFacts({ play, leaf }: Visit): void {
    const owners = [
      play.directory,
      ...[...play.roles, ...(leaf.context.role === undefined ? [] : [leaf.context.role])].map(({ path }) => path),
    ];
    for (const folder of owners.flatMap((owner) => [join(owner, 'library'), join(owner, 'action_plugins')]))
      this.unknowns.search(folder);
    for (const folder of this.project.settings.modulePath) this.unknowns.search(folder);
    // Ansible's modules declare no traits, so the convention for naming those that return facts is all there is.
    this.unknowns.isOpen ||= /facts?$|vars$|\{\{/.test(writtenText(leaf.action));
  }

  async #noteVariableFiles(visit: Visit): Promise<void> {
    const { leaf, play } = visit;
    const name = argumentOf(leaf, 'name');
    const file = argumentOf(leaf, 'file', FREE_FORM);
    if (name !== undefined) return this.unknowns.add([writtenText(name)]);
    const { targets, isComplete } = await this.#targetsOf(visit, file ?? null);
    let isRead = isComplete;
    for (const { value } of targets) {
      try {
        const candidates = searchCandidates(searchPathOf(leaf.context, play.directory), 'vars', toText(value).trim());
        this.unknowns.add(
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
    // A name that is made of facts is that of a file nearby. Any other may be anywhere.
    this.unknowns.isOpen ||=
      !isComplete && file !== undefined && !/ansible_|first_found/.test(writtenText(leaf.written));
  }

  #searchAround({ leaf, play }: Visit): void {
    for (const folder of searchPathOf(leaf.context, play.directory)) this.unknowns.search(folder);
    this.unknowns.isOpen ||= LEADS_AWAY.test(
      writtenText([...leaf.args, leaf.loop?.terms ?? null, leaf.written.get('vars') ?? null]),
    );
  }
}

import { type Position, TsibleError } from '../../errors/index.js';
import { positionOf, positionOfKey } from '../../files/index.js';
import { paramName } from '../../module/index.js';
import type { Leaf, Task } from '../../playbook/index.js';
import { compareText, Dict, OMIT, type Raw, Template, toText, typeName, type Value } from '../../values/index.js';
import type { AnyModule } from '../project/plugins/modules.js';
import type { Evaluator } from './evaluator.js';
import type { Item } from './job.js';

export function requireModule({ job: { runtime, leaf } }: Item, name: string): Promise<AnyModule> {
  const search = { names: leaf.context.collections, collections: runtime.collections, position: leaf.position };
  return runtime.project.moduleFinder.require(name, search);
}

/**
 * Renders a module's arguments: `module_defaults` first, then the task's own, or those that a calling module passes. An
 * argument that renders to `omit` is left out, and so is its default.
 */
export async function renderArguments(item: Item, module: AnyModule, given: Task | Dict): Promise<Dict> {
  const layers: Dict[] = [];
  for (const layer of [...(await defaultsFor(item, module)), ...(given instanceof Dict ? [] : given.args)]) {
    layers.push(await renderLayer(layer, module, item.evaluator));
  }
  const args = new Dict();
  const spellings = new Map<string, Value>();
  for (const own of given instanceof Dict ? [...layers, given] : layers) {
    const declared = own.keys().map((key) => paramName(module, toText(key)) ?? toText(key));
    // A later layer wins even where it spells the option with an alias.
    for (const name of declared) args.delete(spellings.get(name) ?? name);
    for (const [index, [key, value]] of [...own].entries()) {
      if (value !== OMIT) args.set(key, value);
      spellings.set(declared[index] ?? '', key);
    }
  }
  return args;
}

/** The position of an argument's name in the playbook. */
export function positionOfArgument({ args }: Leaf, name: string): Position | undefined {
  const layer = args.findLast((candidate) => candidate instanceof Dict && candidate.has(name));
  return layer instanceof Dict ? positionOfKey(layer, name) : undefined;
}

async function renderLayer(layer: Raw, module: AnyModule, evaluator: Evaluator): Promise<Dict> {
  if (!(layer instanceof Dict)) {
    const value = await evaluator.render(layer);
    if (value instanceof Dict || value === null || value === OMIT) return value instanceof Dict ? value : new Dict();
    throw new TsibleError(
      'arguments-invalid',
      `The arguments of ${module.name} must be a mapping, not ${typeName(value)}.`,
      {
        position: layer instanceof Template ? layer.position : undefined,
      },
    );
  }
  const rendered = new Dict();
  for (const [written, raw] of module.open ? sortedByName(layer) : layer) {
    // Keys are rendered only for modules that accept any name, such as `set_fact`.
    const key =
      module.open && typeof written === 'string' && written.includes('{')
        ? await renderKey(layer, written, evaluator)
        : written;
    const isUnrendered = module.params[paramName(module, toText(key)) ?? '']?.type === 'unrendered';
    const value = isUnrendered ? (raw as Value) : await evaluator.render(raw);
    rendered.set(key, value);
  }
  return rendered;
}

/** Sorts arguments by name, which is the order in which Ansible lists them in a result. */
export function sortedByName<T extends Raw>(args: Dict<T>): Dict<T> {
  return new Dict([...args].sort(([a], [b]) => compareText(toText(a), toText(b))));
}

function renderKey(layer: Dict<Raw>, key: string, evaluator: Evaluator): Promise<Value> {
  return evaluator.render(new Template(key, positionOf(layer, key)));
}

/**
 * Collects the `module_defaults` that apply. An inner block's entry replaces an outer one for the same module or group,
 * and a module's own entry wins over its groups'.
 */
async function defaultsFor({ job: { leaf, runtime } }: Item, module: AnyModule): Promise<Raw[]> {
  const { moduleDefaults } = leaf.context;
  if (moduleDefaults.length === 0) return [];
  const { moduleFinder, modules } = runtime.project;
  const entries = moduleDefaults.flatMap((level) => [...level]);
  const routed =
    'isBridged' in module
      ? await moduleFinder.defaultsKeys(
          module,
          entries.map(([key]) => toText(key)),
        )
      : [];
  // A short name also matches the built-in module, even if the project has its own module of that name.
  const isThis = (name: string): boolean =>
    routed.includes(name) ||
    [moduleFinder.known(name), modules.find(name)].some((found) => found?.name === module.name);
  const groups = new Map<string, Raw>();
  let own: Raw = null;
  for (const [key, defaults] of entries) {
    const group = /^group\/(.+)/.exec(toText(key))?.[1];
    if (group === undefined) own = isThis(toText(key)) ? defaults : own;
    else if (
      routed.includes(toText(key)) ||
      module.groups?.includes(group) ||
      runtime.collections.actionGroup(group)?.some(isThis)
    )
      groups.set(group, defaults);
  }
  return [...groups.values(), own];
}

import {
  type Controller,
  convert,
  Dict,
  defineAction,
  dictFromPlain,
  equals,
  GATHERED,
  isTruthy,
  ModuleError,
  type ModuleResult,
  param,
  toText,
  type Value,
  withoutBuiltin,
} from '@tsible/core/module';

const SETUP = 'ansible.legacy.setup';

/** Only `setup` is given these. */
const SETUP_OPTIONS = ['gather_subset', 'gather_timeout', 'filter'];

export const gatherFacts = defineAction({
  name: 'ansible.builtin.gather_facts',
  checkMode: true,
  plans: true,
  neverChanges: true,
  gathersFacts: true,
  open: true,
  params: {
    // The modules always run one after another, which gives the same facts.
    parallel: param.bool(),
  },
  async run({ others, controller }) {
    const modules = await chosenModules(controller);
    const result = await (modules === undefined
      ? controller.runModule(SETUP, others)
      : gatherWith(modules, others, controller));
    const facts = dictFromPlain({ facts: result.ansible_facts }).get('facts');
    return facts instanceof Dict ? { ...result, ansible_facts: facts.set(GATHERED, true) } : result;
  },
});

/** The modules that the settings or variables choose, unless that is only `setup`. */
async function chosenModules(controller: Controller): Promise<string[] | undefined> {
  const given = await controller.variable('ansible_facts_modules');
  const names = given === undefined ? controller.factsModules : convert.list(given).map((name) => toText(name).trim());
  if (names.length === 1 && names[0] === 'smart') return undefined;
  return [...names.filter((name) => name !== 'smart'), ...(names.includes('smart') ? [SETUP] : [])];
}

/** Runs each module in turn, and merges their facts. If any fails, the task does. */
async function gatherWith(modules: readonly string[], args: Dict, controller: Controller): Promise<ModuleResult> {
  const failed = new Dict();
  let facts = new Dict();
  for (const name of modules) {
    const dropped = withoutBuiltin(name) === 'setup' ? [] : SETUP_OPTIONS;
    const own = new Dict([...args].filter(([key]) => !dropped.includes(toText(key))));
    const result = dictFromPlain(await controller.runModule(name, own).catch(asFailure));
    const found = result.get('ansible_facts');
    if (isTruthy(result.get('failed') ?? false)) failed.set(name, result);
    else if (found instanceof Dict) facts = mergedDicts(facts, found);
  }
  if (failed.size === 0) return { changed: false, ansible_facts: facts };
  const message = `The following modules failed to execute: ${failed.keys().join(', ')}.`;
  throw new ModuleError('facts-failed', message, { result: { failed_modules: failed } });
}

function asFailure(error: unknown): ModuleResult {
  if (error instanceof ModuleError) return { ...error.result, failed: true, msg: error.message };
  throw error;
}

function merged(earlier: Value | undefined, later: Value): Value {
  if (Array.isArray(earlier) && Array.isArray(later))
    return [...earlier.filter((item) => !later.some((other) => equals(item, other))), ...later];
  return earlier instanceof Dict && later instanceof Dict ? mergedDicts(earlier, later) : later;
}

function mergedDicts(earlier: Dict, later: Dict): Dict {
  return new Dict([...earlier, ...Array.from(later, ([key, item]) => [key, merged(earlier.get(key), item)] as const)]);
}

import { type Controller, convert, ModuleError, type ModuleResult } from '../../module/index.js';
import { Dict, dictFromPlain, equals, isTruthy, toText, type Value } from '../../values/index.js';

/** Only `setup` is given these. */
const SETUP_OPTIONS = ['gather_subset', 'gather_timeout', 'filter'];

/** The modules that `gather_facts` runs, unless that is only `setup`. */
export async function chosenFactsModules(
  controller: Controller,
  configured: readonly string[],
): Promise<string[] | undefined> {
  const given = await controller.variable('ansible_facts_modules');
  const names = given === undefined ? configured : convert.list(given).map((name) => toText(name).trim());
  if (names.length === 1 && names[0] === 'smart') return undefined;
  return [...names.filter((name) => name !== 'smart'), ...(names.includes('smart') ? ['ansible.legacy.setup'] : [])];
}

/** Runs each module in turn, and merges their facts. If any fails, the task does. */
export async function gatherWith(
  modules: readonly string[],
  args: Dict,
  controller: Controller,
): Promise<ModuleResult> {
  const failed = new Dict();
  let facts = new Dict();
  for (const name of modules) {
    const dropped = ['parallel', ...(/^(?:ansible\.(?:builtin|legacy)\.)?setup$/.test(name) ? [] : SETUP_OPTIONS)];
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

import { TsibleError } from '../../errors/index.js';
import type { InventoryHost } from '../../inventory/index.js';
import { repr, writtenText } from '../../values/index.js';
import type { SliceChoice, TaskKeywords } from '../play/split.js';
import type { RunTimeVariables } from '../preflight/run-time-variables.js';
import { StaticTaskView, type Visit } from '../preflight/visit.js';
import type { Project } from '../project/project.js';
import type { SliceHosts } from '../project/slice-hosts.js';

export interface OnceTask {
  readonly visit: Visit;
  readonly keywords: TaskKeywords;
  readonly choice: SliceChoice | undefined;
}

interface SplitPlayTasks {
  readonly project: Project;
  readonly sliceHosts: SliceHosts;
  readonly runTimeVariables: RunTimeVariables;
  readonly tasks: readonly OnceTask[];
  /** The tasks of every play. */
  readonly visits: readonly Visit[];
  /** The play's first host in each slice. */
  readonly firsts: readonly InventoryHost[];
  readonly areHostsKnown: boolean;
}

/** The `run_once` tasks that can give the same result as without slices, by position, and where each must run. */
export async function safeOnceTasks(play: SplitPlayTasks): Promise<Map<string, SliceChoice>> {
  const once = play.tasks.filter(({ keywords }) => keywords.runsOnce);
  const keyOf = ({ visit }: OnceTask): string => String(visit.leaf.position);
  if (once.some(({ visit }) => actsOnHosts(visit)) && canRunInOneSlice(play, once))
    return new Map(once.map((task) => [keyOf(task), 'one']));
  const unsafe = new Set<string>();
  for (const task of once) if (!(await canRunInEachSlice(play, task))) unsafe.add(keyOf(task));
  return new Map(once.filter((task) => !unsafe.has(keyOf(task))).map((task) => [keyOf(task), 'each']));
}

function actsOnHosts({ leaf, module }: Visit): boolean {
  return leaf.kind === 'task' && !module?.controllerOnly && !module?.gathersFacts;
}

/** True if no other host has work that must come before or after these tasks, and no other task reads what they set. */
function canRunInOneSlice(play: SplitPlayTasks, once: readonly OnceTask[]): boolean {
  const { tasks, visits, areHostsKnown } = play;
  const own = new Set(once.map(({ visit }) => visit));
  const others = visits.filter((visit) => !own.has(visit)).map(({ leaf }) => writtenText(leaf.written));
  const isPrivate = ({ visit: { leaf, module } }: OnceTask): boolean => {
    if (module?.setsVariables || module?.changesInventory || leaf.kind === 'include') return others.length === 0;
    const name = new RegExp(`\\b${leaf.register}\\b`);
    return leaf.register === undefined || !others.some((text) => name.test(text));
  };
  const ofOtherPlays = visits.filter((visit) => visit.play !== tasks[0]?.visit.play && actsOnHosts(visit));
  return (
    areHostsKnown &&
    once.every(isPrivate) &&
    tasks.every(({ keywords, visit }) => keywords.runsOnce || !actsOnHosts(visit)) &&
    ofOtherPlays.every((visit) => staysInFirstSlice(play, visit))
  );
}

/** True if a task of another play runs only in the slice of this play's first host, and so keeps its order. */
function staysInFirstSlice({ sliceHosts, firsts }: SplitPlayTasks, { leaf, hostSets }: Visit): boolean {
  const runsOnce = leaf.context.keywords.run_once?.[0] === true;
  const hosts = (runsOnce ? hostSets.slice(0, 1) : hostSets).map(({ host }) => host);
  return hosts.length > 0 && sliceHosts.firstOfEachSlice([...firsts.slice(0, 1), ...hosts]).length === 1;
}

/** True if the task acts only on the controller, and sets the same values in every slice. */
async function canRunInEachSlice(play: SplitPlayTasks, { visit }: OnceTask): Promise<boolean> {
  const { module } = visit;
  if (!module?.controllerOnly || module.changesInventory) return false;
  // Each slice could get another answer to a prompt.
  if (module.waits) return visit.leaf.register === undefined;
  if (!module.setsVariables) return true;
  const texts = await Promise.all(play.firsts.map((host) => renderedText(play, visit, host)));
  return texts.every((text) => text !== undefined && text === texts[0]);
}

/**
 * The task as it would be rendered for a host. Undefined if that needs a fact, a result, a lookup or a random choice.
 */
async function renderedText(
  { project, runTimeVariables }: SplitPlayTasks,
  visit: Visit,
  host: InventoryHost,
): Promise<string | undefined> {
  const { leaf } = visit;
  const view = (await StaticTaskView.of(project, runTimeVariables, visit, host)).watched(() => {
    throw new TsibleError('not-yet-known', 'It could differ between slices.');
  });
  const conditions = await Promise.all(leaf.context.when.map((condition) => view.holds(condition)));
  const passes = await view.loopVariables(leaf);
  const values = await Promise.all((passes ?? []).map((loopVars) => view.render([...leaf.args], loopVars)));
  if (passes === undefined || conditions.includes('perhaps') || values.includes(undefined)) return undefined;
  return repr([conditions, values.map((value) => value ?? null)]);
}

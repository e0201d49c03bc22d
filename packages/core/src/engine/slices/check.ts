import { TsibleError } from '../../errors/index.js';
import type { InventoryHost } from '../../inventory/index.js';
import { convert } from '../../module/index.js';
import { type NearestKeyword, type Play, titleOf } from '../../playbook/index.js';
import { toText, type Value, writtenText } from '../../values/index.js';
import { type PlaySettings, playSettings } from '../play/play-settings.js';
import {
  conflictsOfPlay,
  conflictsOfTask,
  readSliceChoice,
  SLICES_VARIABLE,
  type SliceChoice,
  type SliceConflict,
  type SplitPlay,
  sliceRefusal,
} from '../play/split.js';
import { RunTimeVariables } from '../preflight/run-time-variables.js';
import { StaticTaskView, type Visit } from '../preflight/visit.js';
import { PlayWalker } from '../preflight/walk.js';
import type { Loaded, Project } from '../project/project.js';
import type { SliceHosts } from '../project/slice-hosts.js';
import { writtenArguments } from '../project/written-task.js';
import { type OnceTask, safeOnceTasks } from './run-once.js';
import { conflictsInUnfollowed } from './unfollowed.js';

interface WalkedPlay {
  readonly play: Play;
  /** Absent if they need a prompt's answer or an earlier task's result. */
  readonly settings: PlaySettings | undefined;
  readonly hosts: readonly InventoryHost[];
  readonly followsGroupBy: boolean;
}

/**
 * Refuses, before anything runs, a playbook whose result would differ in slices. It considers the hosts of all slices,
 * so every slice decides alike. The project must be opened with `isInert`, and used for nothing else. Returns an entry
 * for each play, which is undefined if its hosts are all in one slice.
 */
export async function checkSlices(
  { project, playbooks }: Loaded,
  sliceHosts: SliceHosts,
): Promise<(SplitPlay | undefined)[]> {
  const runTimeVariables = new RunTimeVariables(project.loader, project.variables.extraVars);
  const walker = new PlayWalker(project, runTimeVariables);
  const walked: WalkedPlay[] = [];
  for (const play of playbooks.flatMap(({ plays }) => plays)) {
    const settings = await playSettings(project, play).catch(unlessTsibleError);
    const hosts = project.selection.hostsOfAllSlices(settings?.patterns ?? ['all'], true);
    walked.push({
      play,
      settings,
      hosts,
      followsGroupBy: walker.visits.some(({ module }) => module?.changesInventory === 'groups'),
    });
    const hostSets = sliceHosts.firstOfEachSlice(hosts).map((host) => ({ host, names: [host.name] }));
    const env = { ...project.loadEnvironment(play.directory), checkModule: async () => {}, recover: () => {} };
    await walker.play(play, hostSets, env);
  }
  const visits = walker.visits.filter(({ isLeftOut }) => !isLeftOut);
  const conflicts: SliceConflict[] = [];
  const plays: (SplitPlay | undefined)[] = [];
  for (const each of walked) {
    const checked = await checkPlay(each, {
      project,
      sliceHosts,
      runTimeVariables,
      visits,
      unfollowed: walker.unfollowed,
    });
    conflicts.push(...(checked?.conflicts ?? []));
    plays.push(checked?.split);
  }
  if (conflicts.length > 0) throw sliceRefusal(conflicts);
  sliceHosts.setByTasks = new Set(visits.flatMap(variablesSetBy));
  return plays;
}

interface CheckContext {
  readonly project: Project;
  readonly sliceHosts: SliceHosts;
  readonly runTimeVariables: RunTimeVariables;
  readonly visits: readonly Visit[];
  readonly unfollowed: readonly Visit[];
}

async function checkPlay(
  { play, settings, hosts, followsGroupBy }: WalkedPlay,
  { project, sliceHosts, runTimeVariables, visits, unfollowed }: CheckContext,
): Promise<{ split: SplitPlay; conflicts: SliceConflict[] } | undefined> {
  const isGrouped = followsGroupBy && !settings?.patterns.every((name) => project.inventory.groups.has(name));
  const areHostsKnown = settings !== undefined && !isGrouped;
  const firsts = sliceHosts.firstOfEachSlice(areHostsKnown ? hosts : project.selection.hostsOfAllSlices(['all'], true));
  const [first] = firsts;
  if (first === undefined || firsts.length < 2) return undefined;

  const own = visits.filter((visit) => visit.play === play);
  const tasks = await Promise.all(own.map((visit) => readTask(project, runTimeVariables, visit, first, settings)));
  const split: SplitPlay = {
    hosts: areHostsKnown ? hosts.map(({ name }) => name) : undefined,
    hasFirstHost: sliceHosts.has(first, project.inventory),
    safeTasks: await safeOnceTasks({ project, sliceHosts, runTimeVariables, tasks, visits, firsts, areHostsKnown }),
  };
  const playScope = await project.variables.scope({ play });
  const isEach = writtenText(playScope.get(SLICES_VARIABLE) ?? '') === 'each';
  const conflicts = [
    ...(settings === undefined || isEach ? [] : conflictsOfPlay(split, settings, play.position)),
    ...tasks.flatMap(({ visit: { leaf }, keywords, choice }) =>
      conflictsOfTask(split, leaf, titleOf(leaf, writtenText(leaf.name ?? '')), keywords, choice),
    ),
    ...tasks
      .filter(({ visit, choice }) => choice === undefined && unfollowed.some(({ leaf }) => leaf === visit.leaf))
      .flatMap(({ visit }) => conflictsInUnfollowed(project, visit, visits)),
  ];
  return { split, conflicts };
}

/** A keyword whose value is known only at run time counts as true. */
async function readTask(
  project: Project,
  runTimeVariables: RunTimeVariables,
  visit: Visit,
  host: InventoryHost,
  settings: PlaySettings | undefined,
): Promise<OnceTask> {
  const { leaf, module } = visit;
  const view = await StaticTaskView.of(project, runTimeVariables, visit, host);
  async function keyword<T>(name: NearestKeyword, read: (value: Value) => T, unknown: T): Promise<T | undefined> {
    const [raw] = leaf.context.keywords[name] ?? [];
    const value = raw === undefined ? null : await view.render(raw);
    return value === null ? undefined : value === undefined ? unknown : read(value);
  }
  const isLockstep = (settings?.strategy ?? 'linear') === 'linear';
  const wantsOnce = (await keyword('run_once', convert.bool, true)) || module?.firstHostOnly === true;
  const wantsFatal = (await keyword('any_errors_fatal', convert.bool, true)) ?? project.settings.anyErrorsFatal;
  const written = view.scope.get(SLICES_VARIABLE);
  const choice: SliceChoice | undefined =
    written === undefined ? undefined : readSliceChoice(await view.render(written));
  const keywords = {
    runsOnce: isLockstep && leaf.kind !== 'meta' && wantsOnce,
    isFatal: isLockstep && wantsFatal,
    throttle: (await keyword('throttle', convert.int, 1)) ?? 0,
  };
  return { visit, keywords, choice };
}

function variablesSetBy({ leaf, module }: Visit): string[] {
  const facts =
    module?.setsVariables === 'arguments' && !module.changesInventory
      ? writtenArguments(leaf).flatMap((layer) => layer.keys().map(toText))
      : [];
  return leaf.register === undefined ? facts : [leaf.register, ...facts];
}

function unlessTsibleError(error: unknown): undefined {
  if (error instanceof TsibleError) return undefined;
  throw error;
}

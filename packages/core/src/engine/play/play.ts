import pLimit from 'p-limit';
import type { InventoryHost } from '../../inventory/index.js';
import { type Leaf, type LoadEnvironment, leavesOf, type Play, type Step, titleOf } from '../../playbook/index.js';
import { globToRegExp, someOf } from '../../text/index.js';
import { asWritten, Dict, mergeVariables, writtenText } from '../../values/index.js';
import { inventoryLayers } from '../../vars/index.js';
import type { Project } from '../project/project.js';
import type { Batch } from './batch.js';
import { orderHosts, splitIntoBatches } from './batches.js';
import { gatherTask, needsFacts } from './gather.js';
import { Handlers } from './handlers.js';
import { HostStates } from './host-states.js';
import { PlayHosts } from './play-hosts.js';
import { type PlaySettings, playSettings } from './play-settings.js';
import { askPlayPrompts } from './prompts.js';
import type { RunState } from './run-state.js';
import { conflictsOfPlay, SLICES_VARIABLE, type SplitPlay, sliceRefusal } from './split.js';
import { runSteps } from './steps.js';
import { createTaskRuntime } from './task-runtime.js';

const FLUSH: Step = { kind: 'flush' };

/** Runs a play, batch by batch. Returns `stop` if the playbook must not continue. */
export async function runPlay(run: RunState, play: Play, env: LoadEnvironment): Promise<'continue' | 'stop'> {
  const { project } = run;
  const split = run.nextPlay();
  await askPlayPrompts(project, play);
  const settings = await playSettings(project, play);
  const hostsOfAllSlices = await checkSplit(project, play, settings, split);
  const hosts = project.selection.hosts(settings.patterns);
  const emitStart = (batch: readonly InventoryHost[]): void => {
    const { checkMode } = project.variables.choices;
    const isLockstep = settings.strategy === 'linear';
    run.emit({
      type: 'play-start',
      name: settings.name,
      hosts: namesOf(batch),
      isLockstep,
      checkMode,
      location: play.position?.locate(),
      keywords: () =>
        Dict.from({
          hosts: [...settings.patterns],
          strategy: settings.strategy,
          serial: asWritten(play.keywords.get('serial') ?? []),
          tags: [...play.context.tags],
          vars: asWritten(mergeVariables(play.vars)),
          magic_vars: Dict.from({
            ansible_play_name: settings.name,
            ansible_play_batch: namesOf(batch),
            ansible_play_hosts: namesOf(hosts).filter((name) => !run.hasLeftRun(name)),
            ansible_play_hosts_all: namesOf(hosts),
            playbook_dir: play.directory,
          }),
          extra_vars: asWritten(project.variables.extraVars),
        }),
    });
  };
  if (hosts.length === 0) {
    emitStart([]);
    run.emit({ type: 'no-hosts-matched' });
    return 'continue';
  }
  // A vars plugin that has failed for any of the hosts stops the run here, before the play's first task.
  if (!project.varsPlugins.isEmpty)
    for (const host of hosts) inventoryLayers({ sources: project.variables, directory: play.directory }, host);
  const start = findStart(run, play);
  const playHosts = new PlayHosts(settings.name, hostsOfAllSlices ?? namesOf(hosts), run);
  const batches = [
    ...splitIntoBatches(
      orderHosts(hosts, settings.order, run.replay.seed && run.replay.seed + settings.name),
      settings.serial,
    ),
  ];
  let handlers = new Handlers(project, play);
  const loaded = { roles: play.roles.length, handlers: play.handlers.length };
  for (const [index, members] of batches.entries()) {
    const active = members.filter(({ name }) => !run.hasLeftRun(name));
    emitStart(active);
    if (run.startAtTask !== undefined) continue;
    // Each batch starts without the roles that an earlier batch included, or their handlers and variables.
    if (play.roles.splice(loaded.roles).length + play.handlers.splice(loaded.handlers).length > 0)
      handlers = new Handlers(project, play);
    playHosts.startBatch(hostsOfAllSlices ?? namesOf(members));
    const hostStates = new HostStates(active, (host, reason) => {
      playHosts.remove(host.name);
      if (reason === 'ended') return;
      run[reason].add(host.name);
      run.recorder.mark('stopped', host.name);
    });
    const batch: Batch = {
      run,
      runtime: createTaskRuntime(run, hostStates, {
        play,
        playHosts,
        collections: env.collections,
        isSplit: split !== undefined,
        debugsFailures: settings.debugsFailures,
      }),
      play,
      settings,
      env,
      playHosts,
      hostStates,
      handlers,
      split,
      size: members.length,
      place: { index, count: batches.length },
      throttles: new Map(),
      includedRoles: new Map(),
      ending: undefined,
    };
    await runBatch(batch, start)
      .then(() => runRecovered(batch))
      .finally(() => warnOfUnrunHandlers(batch));
    const isWhollyFailed = active.length === members.length && active.every(({ name }) => run.hasLeftRun(name));
    if (isWhollyFailed && !run.isHalted && split !== undefined)
      project.warn('All hosts of a batch have failed, which ends the playbook for this slice, and for no other.');
    if (batch.ending === 'playbook' || isWhollyFailed || run.isHalted) return 'stop';
    if (batch.ending === 'play') break;
  }
  return 'continue';
}

/**
 * Under `--slice`, refuses play keywords that could not be rendered before the run. Returns the hosts of all slices for
 * `ansible_play_hosts`, so that `ansible_play_hosts[0]` is the same host in every slice.
 */
async function checkSplit(
  project: Project,
  play: Play,
  settings: PlaySettings,
  split: SplitPlay | undefined,
): Promise<readonly string[] | undefined> {
  if (project.sliceHosts === undefined) return undefined;
  const isEachMeant = writtenText((await project.variables.scope({ play })).get(SLICES_VARIABLE) ?? '') === 'each';
  project.sliceHosts.appliesToEachSlice = isEachMeant;
  if (split === undefined || isEachMeant) return undefined;
  const conflicts = conflictsOfPlay(split, settings, play.position);
  if (conflicts.length > 0) throw sliceRefusal(conflicts);
  return namesOf(project.selection.hostsOfAllSlices(settings.patterns, true));
}

async function runBatch(batch: Batch, start: Leaf | undefined): Promise<void> {
  const { play, settings, hostStates, run } = batch;
  const gather = gatherTask(batch);
  const steps = play.sections.flatMap((body): Step[] =>
    settings.forceHandlers ? [{ kind: 'block', body, rescue: [], always: [FLUSH] }] : [...body, FLUSH],
  );
  const runAll = async (hosts: readonly InventoryHost[]): Promise<void> => {
    await runSteps(
      batch,
      [gather],
      // A resumed run follows the journal, because the fact cache may have changed since.
      hosts.filter((host) => run.replay.wasNextStep(play, gather, host) ?? needsFacts(batch, host)),
    );
    if (start !== undefined) for (const host of hosts) hostStates.skipUntil(host, start);
    await runSteps(batch, steps, hosts);
  };
  if (settings.strategy === 'linear') return runAll(hostStates.hosts);
  if (settings.maxFailPercentage !== undefined)
    run.project.warn(`max_fail_percentage has no effect with the ${settings.strategy} strategy.`, play.position);
  const slots = pLimit(settings.strategy === 'host_pinned' ? run.project.settings.forks : Number.POSITIVE_INFINITY);
  await run.forEach(hostStates.hosts, (host) => slots(() => runAll([host])));
}

/** As in Ansible, the hosts that `clear_host_errors` brought back go on after the others (`flow/recovered-hosts`). */
async function runRecovered(batch: Batch): Promise<void> {
  for (let next = batch.hostStates.takeRecovered(); next !== undefined; next = batch.hostStates.takeRecovered())
    await runSteps(batch, next.steps, next.hosts);
}

/** The warning matters because a rerun finds the notifying tasks unchanged, and does not notify again. */
function warnOfUnrunHandlers({ run, hostStates }: Batch): void {
  if (!run.stopSignal.aborted) return;
  const hosts = namesOf(hostStates.hosts.filter((host) => hostStates.hasNotifications(host)));
  if (hosts.length > 0)
    run.project.warn(`The run was interrupted before the handlers that were notified on ${someOf(hosts)} could run.`);
}

/** Finds the first task that matches `--start-at-task`. Once it is found, later plays run in full. */
function findStart(run: RunState, play: Play): Leaf | undefined {
  const wanted = run.startAtTask;
  if (wanted === undefined) return undefined;
  const glob = globToRegExp(wanted);
  const start = [...leavesOf(play.sections.flat())].find((leaf) => {
    const name = writtenText(leaf.name ?? '');
    return [name, titleOf(leaf, name)].some((title) => title === wanted || glob.test(title));
  });
  if (start !== undefined) run.startAtTask = undefined;
  return start;
}

function namesOf(hosts: readonly InventoryHost[]): string[] {
  return hosts.map(({ name }) => name);
}

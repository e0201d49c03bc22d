import { mkdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { reasonOf, TsibleError, UsageError } from '../../errors/index.js';
import type { HostCounts } from '../../events/index.js';
import type { Playbook } from '../../playbook/index.js';
import { compareText } from '../../values/index.js';
import type { Project } from '../project/project.js';
import { runPlay } from './play.js';
import { Progress } from './progress.js';
import { describeRun } from './run-description.js';
import { type RunOptions, RunState } from './run-state.js';

export interface RunResult {
  /** Ansible's: 0, 2 if a host failed, 4 if one was unreachable, 99 after an interruption. */
  readonly exitCode: 0 | 2 | 4 | 99;
  readonly hosts: ReadonlyMap<string, HostCounts>;
}

/** Runs playbooks in order, until one leaves a host failed. */
export async function runPlaybooks(
  project: Project,
  playbooks: readonly Playbook[],
  options: RunOptions,
): Promise<RunResult> {
  if (project.settings.forks < 1) throw new UsageError('setting-invalid', 'The setting forks must be 1 or more.');
  project.selection.checkLimit();
  const run = new RunState(
    project,
    options,
    new Progress(
      playbooks.flatMap(({ plays }) => plays),
      project.tags,
    ),
  );
  const description = project.sliceHosts && describeRun(project, playbooks, options.startAtTask);
  try {
    for (const playbook of playbooks) {
      if (playbook !== playbooks[0]) refuseIfChanged(playbook);
      await runPlaybook(run, playbook, description);
      if (exitCodeOf(run) !== 0) break;
    }
  } finally {
    await run.connections.close();
  }
  if (run.startAtTask !== undefined && !run.isHalted)
    project.warn(`No task matches '${run.startAtTask}'. --start-at-task cannot see into dynamic includes.`);
  return { exitCode: exitCodeOf(run), hosts: run.stats.hosts() };
}

/**
 * All playbooks are loaded before the first one runs. If an earlier playbook rewrites a later one, the stale version
 * must not run.
 */
function refuseIfChanged(playbook: Playbook): void {
  const [path] = playbook.changedFiles?.() ?? [];
  if (path === undefined) return;
  throw new TsibleError('playbook-changed', `'${path}' has changed since the playbook '${playbook.path}' was loaded.`, {
    hint: 'Run that playbook with a command of its own.',
  });
}

async function runPlaybook(
  run: RunState,
  playbook: Playbook,
  description: Record<string, string> | undefined,
): Promise<void> {
  const { project } = run;
  run.emit({
    type: 'playbook-start',
    path: playbook.path,
    plays: playbook.plays.length,
    checkMode: project.variables.choices.checkMode,
    run: description,
  });
  const env = project.loadEnvironment(dirname(resolve(project.options.cwd, playbook.path)));
  for (const play of playbook.plays) {
    if (run.replay.isOver) break;
    const next = await runPlay(run, play, env).catch((error: unknown) =>
      run.planner?.givesUpPlay(play, error, run.nextTaskId()) ? 'continue' : unlessInterrupted(run, error),
    );
    if (next !== 'continue' || run.isHalted) break;
  }
  await Promise.all(run.background);
  if (project.settings.retryFiles && run.planner === undefined && run.failed.size + run.unreachable.size > 0)
    writeRetryFile(run, playbook.path);
  const { custom, combinations } = run.stats;
  run.emit({ type: 'recap', hosts: run.stats.hosts(), customStats: new Map(custom), combinations });
  project.varsPlugins.checkNotFailed();
  await project.bridgedFactCache?.flush();
}

/** Ignores the error of a prompt or lookup that an interrupt aborted, so that the run still ends with its recap. */
function unlessInterrupted({ stopSignal, signal }: RunState, error: unknown): void {
  if (!signal.aborted && !(stopSignal.aborted && error === stopSignal.reason)) throw error;
}

function exitCodeOf({ failed, unreachable, stopSignal }: RunState): RunResult['exitCode'] {
  if (stopSignal.aborted) return 99;
  if (unreachable.size > 0) return 4;
  return failed.size > 0 ? 2 : 0;
}

function writeRetryFile({ project, failed, unreachable, emit }: RunState, playbook: string): void {
  const directory = project.settings.retryFilesPath ?? dirname(resolve(project.options.cwd, playbook));
  const path = join(directory, `${basename(playbook).replace(/\.[^.]*$/, '')}.retry`);
  try {
    mkdirSync(directory, { recursive: true });
    writeFileSync(path, `${[...new Set([...failed, ...unreachable])].sort(compareText).join('\n')}\n`);
    emit({ type: 'retry-file', path });
  } catch (error) {
    project.warn(`Could not write the retry file '${path}': ${reasonOf(error)}.`);
  }
}

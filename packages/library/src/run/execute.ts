import {
  type BridgedCallbacks,
  checkSlices,
  type ProjectOptions as EngineOptions,
  gatherPasswords,
  type Loaded,
  openProject,
  type PlanRecord,
  type Playbook,
  type Project,
  type Prompts,
  planPlaybooks,
  type RunResult,
  runWithJournal,
  startCallbacks,
} from '@tsible/core';
import { UsageError } from '@tsible/core/module';
import type { Session } from '../session/session.js';
import type { RunPlaybookOptions } from '../types/options.js';
import type { Controls } from './start.js';

type Choices = Pick<
  RunPlaybookOptions,
  'connectionPassword' | 'becomePassword' | 'startAtTask' | 'step' | 'resume' | 'resumeUnknown'
>;

/**
 * The common part of `runPlaybook`, `runModule` and `planPlaybook`: gets passwords, opens the project, and runs the
 * playbooks from `load`, or plans them if the project is opened for that.
 */
export async function execute(
  session: Session,
  options: EngineOptions,
  {
    startAtTask,
    step,
    resume,
    resumeUnknown: unknown,
    stopSignal,
    pace,
    isAdHoc = false,
    ...given
  }: Choices & Controls & { readonly isAdHoc?: boolean },
  load: (project: Project) => Promise<Playbook[]>,
): Promise<RunResult & { readonly plan?: PlanRecord }> {
  if (unknown !== undefined && !resume)
    throw new UsageError(
      'option-conflict',
      'What to do with an unknown outcome can be said only for a run that is resumed.',
    );
  session.dispatcher.emit({ type: 'run-start', configFile: options.settings.configFile, slice: options.slice });
  const passwords = await gatherPasswords(given, options);
  const open = async (given: EngineOptions): Promise<Loaded> => {
    const project = await openProject(given);
    return { project, playbooks: await load(project) };
  };
  let callbacks: BridgedCallbacks | undefined;
  try {
    const promptsForLoad = resume || options.slice ? askedOnce(options.prompts) : () => options.prompts;
    const loaded = await open({ ...options, prompts: promptsForLoad(), willRun: true });
    const loadAgain = (isInert = false): Promise<Loaded> =>
      open({ ...options, prompts: promptsForLoad(), onEvent: () => {}, isInert, willRun: true });
    const { sliceHosts } = loaded.project;
    const splitPlays = sliceHosts && (await checkSlices(await loadAgain(true), sliceHosts));
    if (!options.isPlan)
      callbacks = await startCallbacks(loaded.project, { isAdHoc, hasColor: session.dispatcher.hasColor });
    if (callbacks !== undefined) session.dispatcher.addReporter(callbacks.onEvent);
    stopSignal.throwIfAborted();
    session.interruption.isGraceful = true;
    const run = { ...passwords, startAtTask, step, stopSignal, pace: () => callbacks?.pace() ?? pace(), splitPlays };
    return await (options.isPlan
      ? planPlaybooks(loaded.project, loaded.playbooks, run)
      : runWithJournal(loaded, run, resume ? { unknown, loadAgain } : undefined));
  } finally {
    await callbacks?.finish();
    await session.close();
  }
}

/**
 * Returns a factory of prompts for loading one project several times. A question is asked once, and later loads reuse
 * the answer.
 */
function askedOnce(prompts: Prompts): () => Prompts {
  const answers = new Map<string, Promise<string | undefined>>();
  return () => {
    const asked: string[] = [];
    return {
      ...prompts,
      ask(question, asking) {
        const key = `${asked.filter((earlier) => earlier === question).length} ${question}`;
        asked.push(question);
        const answer = answers.get(key) ?? prompts.ask(question, asking);
        answers.set(key, answer);
        return answer;
      },
    };
  };
}

import { resolve } from 'node:path';
import { UsageError } from '../../errors/index.js';
import { readPasswordFile } from '../../files/index.js';
import { sliceText } from '../../inventory/index.js';
import { DefaultKey, JournalFile, type RunIdentity } from '../../journal/index.js';
import type { Playbook } from '../../playbook/index.js';
import { type RunResult, runPlaybooks } from '../play/run.js';
import type { RunOptions } from '../play/run-state.js';
import type { Loaded, Project } from '../project/project.js';
import { type JournalEntry, seriesOf } from './entries.js';
import type { History } from './history.js';
import { planResume, type ResumeOptions } from './plan.js';
import { Recorder } from './recorder.js';
import { Replay } from './replay.js';
import { StepNames } from './steps.js';

/**
 * Runs playbooks, with a journal if the settings name a directory for one. With `resume`, continues where that journal
 * ends.
 */
export async function runWithJournal(
  { project, playbooks }: Loaded,
  options: RunOptions,
  resume: ResumeOptions | undefined,
): Promise<RunResult> {
  const folder = journalFolder(project, options, resume !== undefined);
  if (folder === undefined) return runPlaybooks(project, playbooks, options);
  const keys = { passwords: await passwordsOf(project), defaultKey: new DefaultKey(project.options.env) };
  const file = new JournalFile<JournalEntry>(folder, identityOf(project, playbooks), keys);
  try {
    if (resume === undefined) file.checkReplaceable();
    const entries = resume === undefined ? [] : await file.read();
    const names = new StepNames(file.salt);
    const histories =
      resume === undefined ? new Map<string, History>() : await planResume(project, entries, names, options, resume);
    const kept = [...histories.values()].flatMap(({ finished, items }) => [...finished, ...items]);
    const recording = project.variables.choices.checkMode ? undefined : await file.record(kept, seriesOf);
    const replay = new Replay(histories, names);
    const recorder = new Recorder(recording, replay, names);
    return await runPlaybooks(project, playbooks, { ...options, checkpoints: { replay, recorder } });
  } finally {
    await file.close();
  }
}

function journalFolder(project: Project, { step, startAtTask }: RunOptions, isResuming: boolean): string | undefined {
  const folder = project.settings.journal;
  const isPartial = step === true || startAtTask !== undefined;
  if (isResuming && folder === undefined)
    throw new UsageError('option-missing', 'To resume a run, name the folder of its journal.', {
      hint: 'Use --journal, or the setting.',
    });
  if (isResuming && isPartial)
    throw new UsageError('option-conflict', '--resume cannot be used with --step or --start-at-task.');
  if (folder === undefined || isResuming || !(isPartial || project.variables.choices.checkMode)) return folder;
  project.warn('No journal is kept under --check, --step or --start-at-task.');
  return undefined;
}

function identityOf({ options, variables, tags }: Project, playbooks: readonly Playbook[]): RunIdentity {
  return {
    playbooks: playbooks.map(({ path }) => resolve(options.cwd, path)),
    inventory: variables.inventorySources,
    limit: options.limit ?? '',
    tags: tags.only.toSorted(),
    skipTags: tags.skip.toSorted(),
    slice: options.slice && sliceText(options.slice),
  };
}

async function passwordsOf({ settings: { journalKeyFile }, options, keyring }: Project): Promise<string[]> {
  const own = journalKeyFile === undefined ? [] : [await readPasswordFile(journalKeyFile, options)];
  for (const password of own) options.secrets.add(password);
  return [...own, ...keyring.secrets.map(({ password }) => password)];
}

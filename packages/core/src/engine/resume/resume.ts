import { resolve } from 'node:path';
import { TsibleError, UsageError } from '../../errors/index.js';
import { readPasswordFile } from '../../files/index.js';
import { sliceText } from '../../inventory/index.js';
import { JournalFile, type Subject } from '../../journal/index.js';
import type { Playbook } from '../../playbook/index.js';
import { Dict, encode } from '../../values/index.js';
import type { Project } from '../project/project.js';
import { type RunResult, runPlaybooks } from '../run.js';
import type { RunOptions } from '../run-state.js';
import type { Begun, Entry, ItemDone } from './entries.js';
import { type History, historiesOf } from './history.js';
import { isWithheld } from './outcomes.js';
import { Recorder } from './recorder.js';
import { Rehearsal } from './rehearsal.js';
import { Replay } from './replay.js';
import { labelOf, StepNames } from './steps.js';

export interface Loaded {
  readonly project: Project;
  readonly playbooks: readonly Playbook[];
}

export interface ResumeOptions {
  /** What to do with a task whose outcome is unknown. Without it, such a run is not resumed. */
  readonly unknown: 'repeat' | 'skip' | undefined;
  /** The same project and playbooks once more, silent, since a rehearsal leaves its facts and hosts in them. */
  loadAgain(): Promise<Loaded>;
}

/** Runs playbooks, with a journal if the settings name a folder for one; and with `resume`, from where that ends. */
export async function runWithJournal(
  { project, playbooks }: Loaded,
  options: RunOptions,
  resume: ResumeOptions | undefined,
): Promise<RunResult> {
  const folder = journalFolder(project, options, resume !== undefined);
  if (folder === undefined) return runPlaybooks(project, playbooks, options);
  const file = new JournalFile<Entry>(folder, subjectOf(project, playbooks), await passwordsOf(project));
  try {
    if (resume === undefined) file.checkReplaceable();
    const recorded = historiesOf(resume === undefined ? [] : await file.read());
    const names = new StepNames(file.salt);
    const histories = resume === undefined ? recorded : await rehearse(project, recorded, names, options, resume);
    const kept = [...histories.values()].flatMap(({ finished, items }) => [...finished, ...items]);
    const recording = project.variables.choices.checkMode ? undefined : await file.record(kept);
    const replay = new Replay(histories, names);
    const recorder = new Recorder(recording, replay, names, project.options.secrets);
    return await runPlaybooks(project, playbooks, { ...options, replay, recorder, seed: file.salt });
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

function subjectOf({ options, variables, tags }: Project, playbooks: readonly Playbook[]): Subject {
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

/** Gives the histories to go on from, once nothing speaks against that. */
async function rehearse(
  project: Project,
  histories: ReadonlyMap<string, History>,
  names: StepNames,
  options: RunOptions,
  { unknown, loadAgain }: ResumeOptions,
): Promise<Map<string, History>> {
  const again = await loadAgain();
  const rehearsal = new Rehearsal(histories, names);
  await runPlaybooks(again.project, again.playbooks, { ...options, replay: rehearsal, seed: names.salt });
  options.stopSignal.throwIfAborted();
  rehearsal.conclude(
    again.project,
    again.playbooks.flatMap(({ plays }) => plays),
    histories.keys(),
  );
  const present = [...histories].filter(([host]) => again.project.inventory.host(host) !== undefined);
  const open = present.flatMap(([, history]) => history.unknown);
  if (open.length > 0 && unknown === undefined) throw unknownOutcomes(open);
  const unkept = present.flatMap(([, { items }]) => items).find(lacksResult);
  if (unkept !== undefined && unknown === undefined) throw unkeptItems(unkept);
  if (present.some(([, { hadCleanUp }]) => hadCleanUp))
    project.warn("Tasks that ran because of the failure, such as those of 'always', run again when they are due.");
  project.options.onEvent({
    type: 'resume',
    finished: present.flatMap(([, { finished }]) => finished).filter(({ kind }) => kind === 'ended').length,
    next: new Map(Array.from(rehearsal.stops, ([host, { leaf }]) => [host, labelOf(leaf)])),
  });
  const itemsOf = (history: History): History['items'] =>
    unknown === 'skip'
      ? [...history.items, ...history.unknown.map(takenAsDone)]
      : history.items.filter((item) => !lacksResult(item));
  return new Map(Array.from(histories, ([host, history]) => [host, { ...history, items: itemsOf(history) }]));
}

function lacksResult({ outcome }: ItemDone): boolean {
  return isWithheld(outcome.result);
}

function unkeptItems({ host, step }: ItemDone): TsibleError {
  return new TsibleError(
    'journal-withheld',
    `Cannot resume: ${host} has finished items of the task ${step.label}, and the journal had no key to keep their results with.`,
    { hint: 'Add --resume-unknown repeat to run them again, or --resume-unknown skip to go on without those results.' },
  );
}

function unknownOutcomes(open: readonly Begun[]): TsibleError {
  const labels = [...new Set(open.map(({ step }) => step.label))];
  const hostsOf = (label: string): string =>
    [...new Set(open.filter(({ step }) => step.label === label).map(({ host }) => host))].join(', ');
  const lines = labels.map((label) => `\n  ${label} on ${hostsOf(label)}`);
  return new TsibleError(
    'journal-unknown',
    `Cannot resume: these tasks had begun, and it is not known how far they came.${lines.join('')}`,
    {
      hint: 'Look at the hosts. Then add --resume-unknown repeat to run them again, or --resume-unknown skip to take them as done.',
    },
  );
}

function takenAsDone({ host, step, item, notify }: Begun): ItemDone {
  const result = encode(
    Dict.from({ changed: true, failed: false, msg: 'Its outcome is unknown, and it is taken as done.' }),
  );
  return {
    kind: 'item',
    host,
    step,
    item,
    outcome: { status: 'changed', isChanged: true, isIgnored: false, notify, effects: [], result },
  };
}

import { Dict, encode } from '../../values/index.js';
import { NO_CHECKPOINTS } from '../play/checkpoints.js';
import { runPlaybooks } from '../play/run.js';
import type { RunOptions } from '../play/run-state.js';
import type { Loaded, Project } from '../project/project.js';
import type { BegunEntry, ItemEntry, JournalEntry } from './entries.js';
import { type History, historiesOf } from './history.js';
import { ResumeCheck } from './resume-check.js';
import { labelOf, type StepNames } from './steps.js';
import { refusalFor, uncertainTasksIn } from './uncertain-tasks.js';

export interface ResumeOptions {
  /** What to do with tasks whose work may not be in place. Without it, a run that has any is not resumed. */
  readonly unknown: 'repeat' | 'skip' | undefined;
  /**
   * Loads a silent copy of the project and playbooks, because a `ResumeCheck` leaves facts and hosts in the one it
   * uses.
   */
  loadAgain(): Promise<Loaded>;
}

/** Decides where each host resumes. If that needs the operator's choice, it refuses before anything runs. */
export async function planResume(
  project: Project,
  entries: readonly JournalEntry[],
  names: StepNames,
  options: RunOptions,
  { unknown, loadAgain }: ResumeOptions,
): Promise<Map<string, History>> {
  const repeatFrom = new Map<string, number>();
  for (;;) {
    const histories = historiesOf(entries, repeatFrom);
    const again = await loadAgain();
    const check = await checkHistories(again, histories, names, options);
    const present = [...histories].filter(([host]) => again.project.inventory.host(host) !== undefined);
    const uncertain = [...present.flatMap(([host, history]) => uncertainTasksIn(host, history)), ...check.uncertain];
    if (uncertain.length > 0 && unknown === undefined) throw refusalFor(uncertain);
    // Repeating a task can change the inputs of other hosts' tasks, so the check runs again.
    let goesBack = false;
    for (const { host, repeatFrom: position = Infinity } of unknown === 'repeat' ? uncertain : []) {
      if (position >= (repeatFrom.get(host) ?? Infinity)) continue;
      repeatFrom.set(host, position);
      goesBack = true;
    }
    if (goesBack) continue;
    emitResume(project, new Map(present), check);
    if (unknown !== 'skip') return histories;
    return new Map(Array.from(histories, ([host, history]) => [host, withUncertainAsDone(history, check)]));
  }
}

async function checkHistories(
  { project, playbooks }: Loaded,
  histories: ReadonlyMap<string, History>,
  names: StepNames,
  options: RunOptions,
): Promise<ResumeCheck> {
  const check = new ResumeCheck(histories, names);
  await runPlaybooks(project, playbooks, { ...options, checkpoints: { ...NO_CHECKPOINTS, replay: check } });
  options.stopSignal.throwIfAborted();
  const plays = playbooks.flatMap((playbook) => playbook.plays);
  check.conclude(project, plays, histories.keys());
  return check;
}

function emitResume(project: Project, histories: ReadonlyMap<string, History>, { stops }: ResumeCheck): void {
  const all = [...histories.values()];
  project.options.onEvent({
    type: 'resume',
    finished: all.flatMap(({ finished }) => finished).filter(({ kind }) => kind === 'ended').length,
    next: new Map(Array.from(stops, ([host, { leaf }]) => [host, labelOf(leaf)])),
  });
}

/** Updates the recorded inputs too, so that the next resume does not ask again. */
function withUncertainAsDone(history: History, { currentInputs }: ResumeCheck): History {
  const updated = <Entry extends JournalEntry>(entry: Entry): Entry => {
    const inputs = entry.kind === 'ended' || entry.kind === 'item' ? currentInputs.get(entry) : undefined;
    return inputs === undefined ? entry : { ...entry, inputs };
  };
  return {
    ...history,
    finished: history.finished.map(updated),
    items: [...history.items.map(updated), ...history.unknown.map(takenAsDone)],
  };
}

function takenAsDone({ host, step, item, notify }: BegunEntry): ItemEntry {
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

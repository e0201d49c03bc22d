// Runs one task on one host, with no run around it: no play loop, no connection and no clock.
import { loadSettings } from '../../packages/core/src/config/index.js';
import { openProject } from '../../packages/core/src/engine/project/project.js';
import { attemptUntilDone } from '../../packages/core/src/engine/task/attempt.js';
import { executeJob } from '../../packages/core/src/engine/task/execute.js';
import { startJob } from '../../packages/core/src/engine/task/job.js';
import { statusOf } from '../../packages/core/src/engine/task/outcome.js';
import { defineAction, dictFromPlain, Secrets, toJson } from '../../packages/core/src/module/index.js';
import { fakeHost } from '../../packages/core/src/testing/index.js';

/**
 * `written` is a task whose module is `probe`. `answer` is given that module's arguments and the number of the call,
 * and returns its result. An `interrupt` controller stands for Ctrl-C.
 */
export async function runTask(written, answer, { interrupt = new AbortController() } = {}) {
  const [calls, events, pauses] = [[], [], []];
  const probe = defineAction({
    name: 'test.tasks.probe',
    controllerOnly: true,
    open: true,
    params: {},
    run: async ({ others }) => answer(toPlain(others), calls.push(toPlain(others))),
  });
  const project = await openInertProject([probe], (event) => events.push(event));
  const { plays } = await project.loadPlaybook([dictFromPlain({ hosts: 'all', tasks: [written] })]);
  const [leaf] = plays[0].sections.flat();
  const runtime = {
    project,
    play: plays[0],
    collections: project.loadEnvironment('/').collections,
    connections: { host: () => fakeHost(), discardShells() {} },
    signal: project.options.signal,
    stopSignal: interrupt.signal,
    emit: project.options.onEvent,
    pause: async (ms) => void pauses.push(ms),
    wouldRescue: () => false,
  };
  const job = startJob({ runtime, leaf, host: project.inventory.host('web'), info: { id: 1 }, module: probe });
  const outcome = await executeJob(job, (item) => attemptUntilDone(item, leaf));
  return { ...outcome, status: statusOf(outcome), result: toPlain(outcome.result), calls, events, pauses };
}

function toPlain(value) {
  return JSON.parse(toJson(value));
}

function openInertProject(modules, onEvent) {
  const surroundings = { cwd: '/nonexistent', env: { HOME: '/nonexistent', TSIBLE_BRIDGE: 'off' } };
  const plugins = { modules: [], filters: [], lookups: [] };
  return openProject({
    ...surroundings,
    settings: loadSettings({ ...surroundings, warn() {} }),
    inventory: ['web,'],
    modules,
    plugins,
    pluginsOf: async () => plugins,
    atEnd() {},
    onEvent,
    secrets: new Secrets(),
    signal: new AbortController().signal,
    isInert: true,
  });
}

import type { Host } from '../host/index.js';
import { bindArguments, type Controller, type Module, type ModuleResult, type Progress } from '../module/index.js';
import { dictFromPlain, type PlainObject } from '../values/index.js';
import { fakeHost } from './fake-host.js';

export interface ModuleRun {
  readonly host?: Host;
  /** The task's arguments, as a playbook would give them. */
  readonly params?: PlainObject;
  readonly checkMode?: boolean;
  readonly diffMode?: boolean;
  /** The parts of the controller that the module needs. Facts and variables are absent unless given. */
  readonly controller?: Partial<Controller>;
  readonly signal?: AbortSignal;
  warn?(message: string): void;
  report?(progress: Progress): void;
}

/** Binds the arguments and runs the module. A failure that it throws rejects the promise. */
export async function runModule(module: Module, run: ModuleRun = {}): Promise<ModuleResult> {
  const { host = fakeHost(), checkMode = false, diffMode = false, warn = () => {}, report = () => {} } = run;
  const bound = await bindArguments(module, dictFromPlain(run.params ?? {}), { host, warn });
  const signal = run.signal ?? new AbortController().signal;
  const controller = { ...bareController(), ...run.controller };
  return module.run({ ...bound, host, checkMode, diffMode, signal, warn, report, controller });
}

function bareController(): Controller {
  const absent = (name: string) => (): never => {
    throw new Error(`The test gave no controller.${name}.`);
  };
  return {
    inventoryHostname: 'localhost',
    playbookDirectory: process.cwd(),
    verbosity: 0,
    noLog: false,
    factsModules: ['smart'],
    variable: async () => undefined,
    fact: () => undefined,
    decryptFile: () => undefined,
    findFile: absent('findFile'),
    findVariablesFolder: absent('findVariablesFolder'),
    renderFile: absent('renderFile'),
    runModule: absent('runModule'),
    route: absent('route'),
    apply: absent('apply'),
    asyncDirectory: absent('asyncDirectory'),
    render: absent('render'),
    evaluate: absent('evaluate'),
    firstFalse: absent('firstFalse'),
    loadVariables: absent('loadVariables'),
    definition: absent('definition'),
    showResult: absent('showResult'),
    notice: absent('notice'),
    ask: absent('ask'),
  };
}

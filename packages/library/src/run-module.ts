import { adHocPlaybook, hasCallback, type Settings } from '@tsible/core';
import { engineVariables } from './boundary/data.js';
import { RUN_MODULE_OPTIONS } from './boundary/options.js';
import { execute } from './run/execute.js';
import { startRun } from './run/start.js';
import { projectOptions } from './session/project.js';
import type { RunModuleOptions } from './types/options.js';
import type { Run } from './types/run.js';

/** Starts a run of one module on the hosts that match a pattern, as `tsible` does. It gathers no facts. */
export function runModule(options: RunModuleOptions): Run {
  return startRun(options, RUN_MODULE_OPTIONS, async (session, controls) => {
    const { hosts: pattern, module, async, poll, timeout } = options;
    const args = typeof options.args === 'object' ? engineVariables(options.args, 'options.args') : options.args;
    const choices = { ...options, ...controls, isAdHoc: true };
    return execute(
      session,
      await projectOptions(session, options, (settings) => ({ ...withAdHocOutput(settings), journal: undefined })),
      choices,
      async (project) => {
        const { moduleName, moduleArgs } = project.settings;
        project.selection.checkLimit();
        if (project.selection.hostsOfAllSlices([pattern]).length === 0) project.warn('No hosts matched, nothing to do');
        const task = {
          pattern,
          module: module ?? moduleName,
          args: args ?? moduleArgs,
          keywords: { async, poll, timeout },
        };
        return [await adHocPlaybook(project, task)];
      },
    );
  });
}

/** As in Ansible, ad hoc commands use the playbook callbacks only if `bin_ansible_callbacks` is set. */
function withAdHocOutput(settings: Settings): Settings {
  if (settings.adHocCallbacks)
    return settings.stdoutCallback === 'default' ? { ...settings, stdoutCallback: 'minimal' } : settings;
  return { ...settings, stdoutCallback: 'minimal', callbacks: hasCallback(settings, 'tree') ? ['tree'] : [] };
}

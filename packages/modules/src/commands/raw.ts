import { defineModule, type Identity, param, startFailure } from '@tsible/core/module';
import { exitOutcome } from './outcome.js';

export const raw = defineModule({
  name: 'ansible.builtin.raw',
  shows: 'stdout',
  checkMode: false,
  plans: true,
  runsCommand: true,
  freeForm: 'free_form',
  params: {
    free_form: param.str({ required: true }),
    executable: param.str(),
  },
  async run({ params, host, shell = '/bin/sh' }) {
    if (host.plan !== undefined) {
      host.plan.noteCommand();
      return { changed: true };
    }
    const argv = [params.executable || defaultShell(await host.identity(), shell), '-c', params.free_form];
    const result = await host.run(argv, { exactPath: true, live: true });
    const failure = startFailure({ argv }, result);
    return exitOutcome(failure === undefined ? result : { ...result, rc: 127, stderr: failure });
  },
});

/** Ansible passes the text to sshd, and so to the login shell. Under sudo or the local connection it uses `sh`. */
function defaultShell({ env }: Identity, shell: string): string {
  return (env.SSH_CONNECTION !== undefined && env.SUDO_USER === undefined && env.SHELL) || shell;
}

import { type CommandResult, type Host, ModuleError } from '@tsible/core/module';
import { requireProgram } from '../shared/program.js';
import type { Observed, Service, Verb } from './converge.js';

export interface SystemctlOptions {
  readonly scope: 'system' | 'user' | 'global';
  readonly force: boolean;
  readonly no_block: boolean;
}

const ACTIVITIES: Readonly<Record<string, Observed['activity']>> = {
  active: 'running',
  activating: 'running',
  reloading: 'running',
  deactivating: 'stopping',
};
/** `is-enabled` succeeds for these, though nothing starts the unit at the next boot. */
const NOT_ENABLED_AT_BOOT = ['enabled-runtime', 'indirect', 'alias'];
const OFFLINE = /Running in chroot|ignoring (?:command|request)/i;

export class Systemctl {
  private constructor(
    private readonly host: Host,
    private readonly prefix: readonly string[],
    private readonly env: Readonly<Record<string, string>>,
    private readonly isGlobal: boolean,
  ) {}

  static async on(host: Host, { scope, force, no_block }: SystemctlOptions): Promise<Systemctl> {
    const flags = { [`--${scope}`]: scope !== 'system', '--no-block': no_block, '--force': force };
    const prefix = ['systemctl', ...Object.keys(flags).filter((flag) => flags[flag])];
    const { uid, env } = await host.identity();
    // sudo drops the variable by which systemctl finds the user's own manager.
    const session: Record<string, string> =
      scope === 'user' && !env.XDG_RUNTIME_DIR ? { XDG_RUNTIME_DIR: `/run/user/${uid}` } : {};
    return new Systemctl(host, prefix, session, scope === 'global');
  }

  async daemon(verb: 'daemon-reload' | 'daemon-reexec'): Promise<void> {
    const { rc, stderr } = await this.#run(verb);
    if (rc !== 0) throw new ModuleError('service-action-failed', `failure ${rc} during ${verb}: ${stderr}`);
  }

  unit(name: string, wantsState: boolean, warn: (message: string) => void): Service {
    return {
      name,
      missingMessage: `Could not find the requested service ${name}: host`,
      observe: async () => {
        const { observed, show } = await this.#observe(name);
        if (wantsState && observed.activity === 'unknown') explainUnknownState(name, show, warn);
        return observed;
      },
      perform: (verb) => this.#perform(verb, name),
    };
  }

  async #observe(name: string): Promise<{ observed: Observed; show: CommandResult }> {
    const commands = ['show', 'is-enabled'].map((verb) => ({
      argv: [...this.prefix, verb, '--', name],
      env: this.env,
      onlyReads: true,
    }));
    const [show, installed] = await this.host.runAll(commands);
    if (show === undefined || installed === undefined) throw new RangeError('runAll gave too few results.');
    requireProgram('systemctl', show);
    const status = show.rc === 0 && !this.isGlobal ? parseProperties(show.stdout) : {};
    const { LoadState, ActiveState } = status;
    const fileState = installed.stdout.trim();
    const hasFile = fileState !== '' && fileState !== 'not-found';
    if (fileState === '' && status.UnitFileState?.startsWith('enabled'))
      throw new ModuleError(
        'service-state-unknown',
        `systemctl is-enabled failed for ${name}: ${installed.stderr.trim()}`,
      );
    const isAnswer = show.rc === 0 || this.isGlobal || OFFLINE.test(show.stdout + show.stderr);
    if (!isAnswer && !hasFile)
      throw new ModuleError('service-state-unknown', `systemctl could not show ${name}: ${show.stderr.trim()}`);
    const activity = ActiveState === undefined ? 'unknown' : (ACTIVITIES[ActiveState] ?? 'stopped');
    const observed: Observed = {
      // A unit whose file is gone may still run, and can still be stopped.
      exists: hasFile || activity === 'running' || (LoadState !== undefined && LoadState !== 'not-found'),
      activity,
      enabled: installed.rc === 0 && !NOT_ENABLED_AT_BOOT.includes(fileState),
      masked: fileState === 'masked',
      status,
    };
    return { observed, show };
  }

  async #perform(verb: Verb, name: string): Promise<void> {
    const { rc, stdout, stderr } = await this.#run(verb, '--', name);
    if (rc === 0) return;
    const message = verb.endsWith('mask')
      ? `Failed to ${verb} the service (${name}): ${stderr.trim()}`
      : `Unable to ${verb} service ${name}: ${stdout}${stderr}`;
    throw new ModuleError('service-action-failed', message);
  }

  async #run(...args: string[]): Promise<CommandResult> {
    return requireProgram('systemctl', await this.host.run([...this.prefix, ...args], { env: this.env }));
  }
}

function explainUnknownState(name: string, { stdout, stderr }: CommandResult, warn: (message: string) => void): void {
  if (!OFFLINE.test(stdout + stderr)) {
    throw new ModuleError('service-state-unknown', `Service is in unknown state: ${stderr.trim() || name}`);
  }
  warn(`The target is a chroot, or systemd is offline, so the state of ${name} is left as it is.`);
}

/** Only the `{ ... }` of an Exec property can span lines. */
export function parseProperties(text: string): Record<string, string> {
  const properties = text.matchAll(/^(Exec\w*)=(\{.*?\})$|^(\w+)=([^\n]*)/gms);
  return Object.fromEntries(
    Array.from(properties, ([, exec, command, key, value]) => [exec ?? key, (command ?? value ?? '').trim()]),
  );
}

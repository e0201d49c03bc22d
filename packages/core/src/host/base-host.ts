import type { Duplex } from 'node:stream';
import { quoteShellWord } from '../text/index.js';
import type { Command, CommandResult, ResidentCall, RunOptions, ShellScript } from './command.js';
import { type Files, filesOn } from './files/index.js';
import homeOfScript from './home-of.sh';
import type { Host, Identity } from './host.js';
import { ModuleError } from './module-error.js';

const START_FAILURES: Readonly<Record<number, string>> = {
  2: 'No such file or directory',
  8: 'Exec format error',
  13: 'Permission denied',
};

/** Implements the `Host` calls that can be built from the few basic ones. */
export abstract class BaseHost implements Host {
  readonly files: Files = filesOn(this);

  abstract runAll(commands: readonly Command[]): Promise<CommandResult[]>;
  abstract run(argv: readonly string[], options?: RunOptions): Promise<CommandResult>;
  abstract script(script: ShellScript, args?: readonly string[], options?: RunOptions): Promise<CommandResult>;
  abstract identity(): Promise<Identity>;
  abstract disconnect(): Promise<void>;
  abstract withLock<T>(name: string, work: () => Promise<T>): Promise<T>;
  abstract dial(address: string, port: number): Promise<Duplex>;

  async callResident(_call: ResidentCall): Promise<CommandResult | undefined> {
    return undefined;
  }

  async runOrFail(argv: readonly string[], options: RunOptions = {}): Promise<CommandResult> {
    const result = await this.run(argv, options);
    if (result.rc !== 0) throw commandFailure({ argv, ...options }, result);
    return result;
  }

  async expandPath(path: string): Promise<string> {
    if (!/^~|\$/.test(path)) return path;
    const { env, user } = await this.identity();
    const expanded = path.replace(/\$(?:(\w+)|\{([^}]*)\})/g, (written, bare?: string, braced?: string) => {
      const name = bare ?? braced ?? '';
      return Object.hasOwn(env, name) ? (env[name] ?? '') : written;
    });
    const [tilde, owner] = /^~([\w.@-]*)(?=\/|$)/.exec(expanded) ?? [];
    if (tilde === undefined || owner === '-') return expanded;
    const home =
      (owner === '' ? env.HOME : undefined) ??
      (await this.script(homeOfScript, [owner || user], { onlyReads: true })).stdout;
    return home.replace(/\/+$/, '') + expanded.slice(tilde.length) || '/';
  }
}

/** The task's failure for a command that did not succeed, with Ansible's result keys. */
export function commandFailure(command: Command, result: CommandResult): ModuleError {
  const { rc, stdout, stderr } = result;
  const cmd = command.argv.map(quoteShellWord).join(' ');
  const message = startFailure(command, result) ?? (stderr.trimEnd() || `${cmd} ended with the code ${rc}.`);
  return new ModuleError('command-failed', message, { result: { cmd, rc, stdout, stderr } });
}

/** Why the command did not start, if it did not. */
export function startFailure({ argv, cwd }: Command, { rc, notStarted }: CommandResult): string | undefined {
  if (notStarted === undefined) return undefined;
  if (notStarted === 'cwd') return `Unable to change directory to '${cwd}': ${START_FAILURES[rc]}`;
  return `Error executing command: [Errno ${rc}] ${START_FAILURES[rc]}: '${argv[0]}'`;
}

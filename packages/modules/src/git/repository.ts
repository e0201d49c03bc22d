import { posix } from 'node:path';
import { type CommandResult, ModuleError, quoteShellWord, type RunOptions, withoutPassword } from '@tsible/core/module';
import { flagWith } from '../shared/options.js';
import { requireProgram } from '../shared/program.js';
import { TextFile } from '../shared/text-file.js';
import { umaskPrefix } from '../shared/umask.js';
import { credentialEnvironment, withoutCredentials, withStoredCredentials } from './credentials.js';
import type { GitContext } from './params.js';

/** The clone that a task names, which may not exist yet, and the way to run git for it. */
export class Repository {
  readonly #program: readonly string[];

  private constructor(
    readonly context: GitContext,
    /** The URL in the clone's config, including any password. */
    readonly storedUrl: string,
    private readonly cwd: string,
    private readonly env: Readonly<Record<string, string>>,
  ) {
    this.#program = [...umaskPrefix(context.params.umask), context.params.executable ?? 'git'];
  }

  static async open(context: GitContext): Promise<Repository> {
    const { host, params } = context;
    const { cwd, env } = await host.identity();
    const url = params.repo.startsWith('~') ? await host.expandPath(params.repo) : params.repo;
    // git ignores `depth` for a plain path.
    return new Repository(context, url.replace(/^\//, 'file:///'), cwd, {
      LC_ALL: 'C',
      ...(host.plan && { GIT_OPTIONAL_LOCKS: '0' }),
      ...sshCommand(context, env),
      ...credentialEnvironment(url, env.GIT_CONFIG_PARAMETERS),
    });
  }

  /** The URL for a command line. */
  get url(): string {
    return withoutCredentials(this.storedUrl);
  }

  /**
   * Call this after a command that set the remote to `url`. As in Ansible, the clone stores the password for later use.
   */
  async storeCredentials(): Promise<void> {
    if (this.url === this.storedUrl) return;
    const { host, params } = this.context;
    const { stdout } = await this.git(['rev-parse', '--git-path', 'config'], 'Failed to find the settings');
    const file = await TextFile.read(host, posix.resolve(this.dest, stdout.slice(0, -1)));
    await host.files.change(file.changesFor(withStoredCredentials(file.text, params.remote, this.storedUrl)));
  }

  get dest(): string {
    return this.absolute(this.context.params.dest ?? '.');
  }

  get wouldLearnHostKey(): boolean {
    return learnsHostKey(this.context);
  }

  /** Under `--plan` the module is in check mode, where it only reads. */
  get #options(): RunOptions {
    return { env: this.env, onlyReads: this.context.host.plan !== undefined };
  }

  absolute(path: string): string {
    return posix.resolve(this.cwd, path);
  }

  /** Runs git in the clone, or `outside` it. If git fails, so does the task, with `failure` as the start of its message. */
  async git(args: readonly string[], failure: string, { outside = false } = {}): Promise<CommandResult> {
    const { host } = this.context;
    const result = await host.run([...this.#program, ...args], {
      cwd: outside ? undefined : this.dest,
      ...this.#options,
    });
    return this.check(result, failure);
  }

  /** Runs commands that only read, in one round trip. */
  async query(commands: readonly (readonly string[])[]): Promise<CommandResult[]> {
    return this.context.host.runAll(
      commands.map((args) => ({ argv: [...this.#program, ...args], cwd: this.dest, ...this.#options })),
    );
  }

  check(result: CommandResult, failure: string): CommandResult {
    if (result.notStarted === 'program') requireProgram(this.context.params.executable ?? 'git', result);
    if (result.rc === 0) return result;
    const { rc, stdout } = result;
    const stderr = withoutPassword(result.stderr);
    throw new ModuleError('git-failed', `${withoutPassword(failure)}: ${stderr.trim()}`, {
      result: { rc, stdout, stderr },
    });
  }

  async head(): Promise<string> {
    return (await this.git(['rev-parse', 'HEAD'], 'Failed to determine the version')).stdout.trim();
  }

  /** The commit of each of the remote's refs that ends in one of the names. An annotated tag gives its commit. */
  async remoteRefs(names: readonly string[], { outside = false } = {}): Promise<ReadonlyMap<string, string>> {
    const patterns = names.flatMap((name) => [name, `${name}^{}`]);
    const { stdout } = await this.git(['ls-remote', '--', this.url, ...patterns], `Failed to read ${this.url}`, {
      outside,
    });
    return new Map(
      Array.from(stdout.matchAll(/^(\w+)\t(.+?)(?:\^\{\})?$/gm), ([, commit = '', ref = '']) => [ref, commit]),
    );
  }
}

function learnsHostKey({ params }: GitContext): boolean {
  return params.accept_hostkey || params.accept_newhostkey || /StrictHostKeyChecking/i.test(params.ssh_opts ?? '');
}

function sshCommand(context: GitContext, env: Readonly<Record<string, string>>): Record<string, string> {
  const { params, host } = context;
  const { ssh_opts: given = '', key_file, accept_hostkey, accept_newhostkey } = params;
  const checking = accept_hostkey ? 'no' : accept_newhostkey ? 'accept-new' : undefined;
  const added = [
    ...flagWith('-o', checking && `StrictHostKeyChecking=${checking}`),
    ...(key_file ? ['-i', key_file, '-o', 'IdentitiesOnly=yes'] : []),
  ];
  if (given === '' && added.length === 0) return {};
  const ssh = env.GIT_SSH_COMMAND ?? quoteShellWord(env.GIT_SSH ?? 'ssh');
  // Of two values for an option, ssh takes the first.
  const unwritten = host.plan && learnsHostKey(context) ? ['-o StrictHostKeyChecking=yes -o UpdateHostKeys=no'] : [];
  return { GIT_SSH_COMMAND: [ssh, ...unwritten, given, ...added.map(quoteShellWord), '-o BatchMode=yes'].join(' ') };
}

import {
  defineModule,
  type Host,
  ModuleError,
  type ModuleResult,
  type ParamValues,
  param,
  quoteShellWord,
  splitShellWords,
  startFailure,
} from '@tsible/core/module';
import { findGuard } from './guards.js';
import { exitOutcome, timings, withoutLineEnds } from './outcome.js';

const signature = {
  checkMode: true,
  plans: true,
  runsCommand: true,
  detaches: true,
  shows: 'stdout',
  freeForm: 'cmd',
  obsolete: ['warn'],
  mutuallyExclusive: [['cmd', 'argv']],
  params: {
    cmd: param.str(),
    argv: param.list(param.str()),
    chdir: param.path(),
    creates: param.path(),
    removes: param.path(),
    executable: param.path(),
    stdin: param.str(),
    stdin_add_newline: param.bool({ default: true }),
    strip_empty_ends: param.bool({ default: true }),
    expand_argument_vars: param.bool({ default: true }),
  },
} as const;

type Options = ParamValues<typeof signature.params>;

export const command = defineModule({
  ...signature,
  name: 'ansible.builtin.command',
  async run({ params, host, checkMode, warn }) {
    if (params.executable !== undefined) warn("The option 'executable' has no effect on command. Use shell instead.");
    const cmd = params.argv ?? splitShellWords(params.cmd ?? '');
    if (cmd.length === 0) throw noCommand();
    const argv = params.expand_argument_vars ? await Promise.all(cmd.map((word) => host.expandPath(word))) : cmd;
    return execute(host, { cmd, argv }, params, checkMode);
  },
});

export const shell = defineModule({
  ...signature,
  name: 'ansible.builtin.shell',
  async run({ params, host, checkMode, shell = '/bin/sh' }) {
    const text = params.argv?.map(quoteShellWord).join(' ') ?? params.cmd ?? '';
    if (text.trim() === '') throw noCommand();
    const argv = [params.executable || shell, '-c', text];
    return execute(host, { cmd: params.argv ?? text, argv }, params, checkMode);
  },
});

interface Invocation {
  /** The command as the result shows it. */
  readonly cmd: string | readonly string[];
  readonly argv: readonly string[];
}

async function execute(
  host: Host,
  { cmd, argv }: Invocation,
  params: Options,
  checkMode: boolean,
): Promise<ModuleResult> {
  const cwd = params.chdir || undefined;
  const idle = { changed: false, cmd, rc: 0, stdout: '', stderr: '', start: null, end: null, delta: null };
  const guard = await findGuard(host, params, { cwd, globs: true, result: { ...idle, rc: null } });
  if (guard !== undefined) {
    const state = guard.option === 'creates' ? 'exists' : 'does not exist';
    const msg = `${checkMode ? 'Would' : 'Did'} not run command since '${guard.path}' ${state}`;
    return { ...idle, msg, stdout: `skipped, since ${guard.path} ${state}` };
  }
  if (checkMode) {
    const guarded = Boolean(params.creates || params.removes);
    return {
      ...idle,
      changed: guarded,
      skipped: !guarded || undefined,
      msg: 'Command would have run if not in check mode',
    };
  }
  if (host.plan !== undefined) {
    host.plan.noteCommand();
    return { changed: true };
  }
  const stdin = params.stdin && params.stdin_add_newline ? `${params.stdin}\n` : params.stdin;
  const started = Date.now();
  const result = await host.run(argv, { cwd, stdin, exactPath: true, live: true, shownAs: cmd });
  const failure = startFailure({ argv, cwd }, result);
  if (failure !== undefined) {
    const line = argv.map(quoteShellWord).join(' ');
    const keys =
      result.notStarted === 'cwd' ? { ...idle, rc: null } : { cmd: line, rc: result.rc, stdout: '', stderr: '' };
    throw new ModuleError('command-not-started', failure, { result: keys });
  }
  const trim = params.strip_empty_ends ? withoutLineEnds : (text: string): string => text;
  const output = { stdout: trim(result.stdout), stderr: trim(result.stderr) };
  return { cmd, msg: '', ...exitOutcome(result), ...output, ...timings(started, Date.now()) };
}

function noCommand(): ModuleError {
  return new ModuleError('command-missing', 'no command given', { result: { rc: 256 } });
}

import { posix } from 'node:path';
import { type CommandResult, type Host, ModuleError, type RunOptions, splitShellWords } from '@tsible/core/module';
import { flagsOn, invalidOption } from '../../shared/options.js';
import { requireProgram } from '../../shared/program.js';
import { umaskPrefix } from '../../shared/umask.js';
import { PARSABLE_LOCALE } from '../converge.js';
import findProgramScript from './find-program.sh';
import findPythonScript from './find-python.sh';
import type { PipContext } from './params.js';

export async function runTool(
  { host, params }: PipContext,
  argv: readonly string[],
  { live = false } = {},
): Promise<CommandResult> {
  const env = { ...PARSABLE_LOCALE, ...(params.break_system_packages && { PIP_BREAK_SYSTEM_PACKAGES: '1' }) };
  const reading = readingOptions(host);
  const options = { ...reading, cwd: params.chdir, env: { ...env, ...reading.env }, live };
  const result = await host.run([...umaskPrefix(params.umask), ...argv], options);
  if (result.notStarted === 'cwd')
    throw new ModuleError('file-missing', `Unable to change directory to '${params.chdir}'.`);
  return requireProgram(argv[0] ?? '', result);
}

/** Under `--plan` the module runs pip only to list the packages, and even that would write caches. */
function readingOptions({ plan }: Host): RunOptions {
  return plan ? { onlyReads: true, env: { PYTHONDONTWRITEBYTECODE: '1', PIP_DISABLE_PIP_VERSION_CHECK: '1' } } : {};
}

export function toolFailure(cmd: readonly string[], { stdout, stderr }: CommandResult): ModuleError {
  const message = `${stdout && `stdout: ${stdout}`}${stderr && `\n:stderr: ${stderr}`}`;
  return new ModuleError('pip-failed', message, { result: { cmd } });
}

export async function virtualenvPath({
  host,
  params: { virtualenv, chdir = '.' },
}: PipContext): Promise<string | undefined> {
  return virtualenv ? posix.resolve((await host.identity()).cwd, chdir, virtualenv) : undefined;
}

/** The command that runs pip, or `undefined` if the virtual environment does not exist yet. */
export async function findPip(context: PipContext, virtualenv: string | undefined): Promise<string[] | undefined> {
  const { host, params, controller } = context;
  if (params.executable) return [params.executable];
  if (virtualenv) {
    const { stdout } = await host.script(
      findProgramScript,
      [`${virtualenv}/bin/pip3`, `${virtualenv}/bin/pip`],
      readingOptions(host),
    );
    return stdout === '' ? undefined : [stdout.slice(0, -1)];
  }
  const chosen = await controller.variable('ansible_python_interpreter');
  const { stdout } = await host.script(
    findPythonScript,
    [...(typeof chosen === 'string' ? [chosen] : []), '/usr/bin/python3', 'python3'],
    readingOptions(host),
  );
  return stdout === '' ? ['pip3'] : [stdout.slice(0, -1), '-m', 'pip.__main__'];
}

export async function createVirtualenv(context: PipContext, path: string): Promise<CommandResult> {
  const { virtualenv_command, virtualenv_python: python, virtualenv_site_packages } = context.params;
  const isVenv = /pyvenv|-m\s*venv\b/.test(virtualenv_command);
  if (isVenv && python)
    throw invalidOption(
      'virtualenv_python should not be used when using the venv module or pyvenv as virtualenv_command',
    );
  const options = [
    ...flagsOn({ '--system-site-packages': virtualenv_site_packages }),
    ...(python ? [`-p${python}`] : []),
  ];
  const argv = [...splitShellWords(virtualenv_command), ...options, path];
  const result = await runTool(context, argv, { live: true });
  if (result.rc !== 0) throw toolFailure(argv, result);
  return result;
}

export async function listPackages(context: PipContext, program: readonly string[]): Promise<string> {
  const argv = [...program, 'list', '--format=freeze'];
  const result = await runTool(context, argv);
  if (result.rc !== 0) throw toolFailure(argv, result);
  return result.stdout;
}

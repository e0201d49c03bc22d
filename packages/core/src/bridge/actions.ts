import { createReadStream, createWriteStream, statSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { UnreachableError } from '../errors/index.js';
import { type CommandResult, type Host, ModuleError, type Target } from '../host/index.js';
import { Dict, decode, type EncodedValue, encode, toText, type Value } from '../values/index.js';
import type { Bridge } from './bridge.js';
import type {
  Callbacks,
  ConnectionCallback,
  Message,
  ProgramOutput,
  Request,
  TargetDescription,
  TaskDescription,
} from './protocol.js';
import storeScript from './store.sh';
import { type VariableSource, variableCallbacks } from './variables.js';
import { BridgeError } from './worker.js';

/** Ansible looks for each of these before every module. */
const USUALLY_ABSENT = [
  'ansible_module_compression',
  'ansible_no_target_syslog',
  'ansible_python_interpreter',
  'ansible_python_module_rlimit_nofile',
  'ansible_remote_tmp',
  'ansible_socket',
  'ansible_syslog_facility',
  'ansible_system_tmpdirs',
  'ansible_target_log_info',
  '_ansible_ansiballz_coverage_config',
  '_ansible_ansiballz_debugpy_config',
  '_ansible_ansiballz_pydevd_config',
];

export interface TaskSurroundings {
  readonly host: Host;
  readonly target: Target;
  /** Whether the host is the localhost that no inventory names, whose Python is Ansible's own. */
  readonly isImplicit: boolean;
  readonly variables: { readonly task: VariableSource; readonly delegate: VariableSource | undefined };
  readonly signal: AbortSignal;
  /** Whether the text is written in one of the user's own files. */
  isProjectText(text: string): boolean;
  resetConnection(): Promise<void>;
  onMessage(message: Message): void;
}

/** Runs a module or action plugin of Ansible's, over tsible's connection. */
export async function runPythonTask(
  bridge: Bridge,
  task: TaskDescription<Dict>,
  surroundings: TaskSurroundings,
): Promise<Dict> {
  const { variables, signal, onMessage } = surroundings;
  const absent = USUALLY_ABSENT.filter((name) => variables.task.context.scope.get(name) === undefined);
  const commands: Promise<unknown>[] = [];
  const request: Request<'action'> = {
    operation: 'action',
    arguments: {
      task: { ...task, args: encodeArgument(task.args, surroundings) },
      target: describeTarget(surroundings),
      absent,
    },
    callbacks: { ...variableCallbacks(variables), ...connectionCallbacks(bridge, surroundings, commands) },
    onMessage,
  };
  const answer = await bridge.perform(request, signal).catch(async (error: unknown) => {
    // After a timeout, the module's processes must be gone before the next task starts.
    await Promise.allSettled(commands);
    if (!(error instanceof BridgeError)) throw error;
    throw new (error.kind === 'unreachable' ? UnreachableError : ModuleError)(error.code, error.message);
  });
  const decoded = decode(answer);
  const result = decoded instanceof Dict ? decoded : new Dict();
  const interpreter = /^The module interpreter '(.*)' was not found/.exec(toText(result.get('msg') ?? ''))?.[1];
  if (interpreter === undefined || result.get('rc') !== 127) return result;
  throw new ModuleError(
    'python-missing',
    `${task.module} runs through Ansible and needs Python on the host, which has no ${interpreter}.`,
    {
      hint: 'Install python3 there in an earlier task, or set ansible_python_interpreter.',
      result: { rc: 127 },
    },
  );
}

/**
 * Ansible evaluates only trusted text as an expression, as `assert` does with its conditions. Text from the user's own
 * files is marked so, unless it holds a template, which would be rendered a second time.
 */
function encodeArgument(value: Value, surroundings: TaskSurroundings): EncodedValue {
  if (typeof value === 'string')
    return !/\{[{%#]|^#jinja2:/.test(value) && surroundings.isProjectText(value) ? { template: value } : value;
  if (Array.isArray(value)) return value.map((item) => encodeArgument(item, surroundings));
  if (!(value instanceof Dict)) return encode(value);
  return { dict: Array.from(value, ([key, item]) => [encode(key), encodeArgument(item, surroundings)] as const) };
}

function describeTarget({ target: { connection, become }, isImplicit }: TaskSurroundings): TargetDescription {
  const ssh = connection.kind === 'ssh' ? connection : undefined;
  return {
    kind: connection.kind === 'plugin' ? connection.name : connection.kind,
    address: 'address' in connection ? connection.address : 'localhost',
    port: ssh?.port ?? null,
    privateKeyFile: ssh?.privateKeyFile ?? null,
    becomeUser: become?.user ?? null,
    isImplicit,
  };
}

/** Each command that is started on the host is added to `commands`. */
function connectionCallbacks(
  { residentPython }: Bridge,
  { host, signal, resetConnection }: TaskSurroundings,
  commands: Promise<unknown>[],
): Pick<Callbacks, ConnectionCallback> {
  const track = <T>(command: Promise<T>): Promise<T> => {
    commands.push(command);
    return command;
  };
  return {
    async run({ command, stdin }) {
      const input = stdin === '' ? undefined : Buffer.from(stdin, 'base64');
      return outputOf(await track(host.run(['/bin/sh', '-c', command], { stdin: input, exactPath: true })));
    },
    async runModule(invocation) {
      const result = residentPython && (await track(residentPython.run(host, invocation)));
      return result === undefined ? null : outputOf(result);
    },
    async put({ local, remote }) {
      const { size } = statSync(local);
      const stdin = { length: size, open: () => createReadStream(local) };
      const { rc, stderr } = await host.script(storeScript, [remote, String(size)], { stdin });
      if (rc !== 0) throw new ModuleError('transfer-failed', `Could not send a file to ${remote}. ${stderr}`.trim());
    },
    fetch: ({ local, remote }) => pipeline(host.files.read(remote), createWriteStream(local), { signal }),
    reset: resetConnection,
  };
}

function outputOf({ rc, stdoutBytes, stderr }: CommandResult): ProgramOutput {
  return { rc, stdout: stdoutBytes.toString('base64'), stderr };
}

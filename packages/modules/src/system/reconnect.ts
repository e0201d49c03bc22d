import { setTimeout as delay } from 'node:timers/promises';
import {
  type ActionContext,
  Deadline,
  defineAction,
  type Host,
  ModuleError,
  noOpScript,
  param,
  TsibleError,
  UnreachableError,
} from '@tsible/core/module';
import { withResult } from '../shared/describe.js';
import { secondsSince } from '../shared/http/options.js';

interface RetryLimits {
  /** In seconds: the total timeout, each attempt's timeout, and the delay between attempts. */
  readonly total: number;
  readonly each: number;
  readonly pause: number;
  /** What is waited for, in Ansible's words. */
  readonly goal: string;
}

const rebootParams = {
  msg: param.str({ default: 'Reboot initiated by Ansible', nullable: true }),
  pre_reboot_delay: param.int({ default: 0 }),
  post_reboot_delay: param.int({ default: 0 }),
  reboot_timeout: param.int({ default: 600, aliases: ['reboot_timeout_sec'], nullable: true }),
  connect_timeout: param.int({ default: 10, aliases: ['connect_timeout_sec'], nullable: true }),
  reboot_command: param.str(),
  boot_time_command: param.str({ default: 'cat /proc/sys/kernel/random/boot_id', nullable: true }),
  test_command: param.str({ default: 'whoami', nullable: true }),
  search_paths: param.list(param.str(), {
    default: ['/sbin', '/bin', '/usr/sbin', '/usr/bin', '/usr/local/sbin'],
    nullable: true,
  }),
};

type RebootContext = ActionContext<typeof rebootParams>;

export const waitForConnection = defineAction({
  name: 'ansible.builtin.wait_for_connection',
  checkMode: false,
  waits: true,
  neverChanges: true,
  params: {
    connect_timeout: param.int({ default: 5 }),
    delay: param.int({ default: 0 }),
    sleep: param.int({ default: 1 }),
    timeout: param.int({ default: 600 }),
  },
  async run({ params, host, signal }) {
    const start = performance.now();
    await delay(params.delay * 1000, undefined, { signal });
    const limits = {
      total: params.timeout,
      each: params.connect_timeout,
      pause: params.sleep,
      goal: 'ping module test',
    };
    await keepTrying(host, signal, limits, () => host.script(noOpScript)).catch((error: unknown) => {
      throw withResult(error, { elapsed: secondsSince(start) });
    });
    return { changed: false, elapsed: secondsSince(start) };
  },
});

export const reboot = defineAction({
  name: 'ansible.builtin.reboot',
  linuxOnly: true,
  checkMode: true,
  params: rebootParams,
  async run(context) {
    const { params, host, controller, checkMode } = context;
    const { own, delegate = own } = await controller.route();
    if (delegate.connection.kind === 'local') {
      const message = 'Running reboot with local connection would reboot the control node.';
      throw new ModuleError('reboot-local', message, { result: { elapsed: 0, rebooted: false } });
    }
    if (checkMode) return { changed: true, elapsed: 0, rebooted: true };
    const command = await findCommand(context);
    const boot = await output(host, params.boot_time_command);
    const start = performance.now();
    await shutDown(context, command);
    await awaitNewBoot(context, boot).catch((error: unknown) => {
      throw withResult(error, { rebooted: true, elapsed: secondsSince(start) });
    });
    return { changed: true, rebooted: true, elapsed: secondsSince(start) };
  },
});

async function output(host: Host, command: string): Promise<string> {
  return (await host.runOrFail(['sh', '-c', command])).stdout.trim();
}

/** busybox has `reboot`, and no `shutdown`. */
async function findCommand({ host, params }: RebootContext): Promise<string[]> {
  const { reboot_command, search_paths, pre_reboot_delay, msg } = params;
  const [own] = reboot_command?.match(/\S+/) ?? [];
  if (own?.startsWith('/')) return ['sh', '-c', reboot_command ?? ''];
  const paths = (own ? [own] : ['shutdown', 'reboot']).flatMap((name) =>
    search_paths.map((folder) => `${folder}/${name}`),
  );
  const { existing } = await host.files.inspect([], { exists: paths });
  const program = paths.find((path) => existing.has(path));
  if (program === undefined)
    throw new ModuleError(
      'program-missing',
      `Unable to find command "${own ?? 'shutdown'}" in search paths: ${search_paths.join(', ')}`,
    );
  if (own) return ['sh', '-c', `"$0"${reboot_command?.trimStart().slice(own.length)}`, program];
  return program.endsWith('/shutdown')
    ? [program, '-r', String(Math.floor(Math.max(pre_reboot_delay, 0) / 60)), msg]
    : [program];
}

/** The host may go down before it replies, or kill the command while shutting down. */
async function shutDown({ host, params, signal }: RebootContext, argv: readonly string[]): Promise<void> {
  const silence = new Deadline(
    params.pre_reboot_delay + params.connect_timeout,
    signal,
    () => new UnreachableError('no-answer', 'No answer came.'),
  );
  const result = await silence.race(host.run(argv)).catch((error: unknown) => {
    if (signal.aborted || !(error instanceof TsibleError)) throw error;
  });
  if (!result || result.rc <= 0 || result.rc > 128) return;
  const message = `Reboot command failed. Error was: '${result.stdout.trim()}, ${result.stderr.trim()}'`;
  throw new ModuleError('reboot-failed', message, { result: { rebooted: false, elapsed: 0 } });
}

async function awaitNewBoot({ host, params, signal }: RebootContext, boot: string): Promise<void> {
  await delay(Math.max(params.post_reboot_delay, 0) * 1000, undefined, { signal });
  const limits = { total: params.reboot_timeout, each: params.connect_timeout, pause: 1 };
  await keepTrying(host, signal, { ...limits, goal: 'last boot time check' }, async () => {
    if ([boot, ''].includes(await output(host, params.boot_time_command)))
      throw new ModuleError('not-rebooted', 'boot time has not changed');
  });
  await keepTrying(host, signal, { ...limits, each: limits.total, goal: 'post-reboot test command' }, () =>
    output(host, params.test_command),
  );
}

/** Each attempt reconnects, since a connection to a restarted host can still look alive. */
async function keepTrying(
  host: Host,
  signal: AbortSignal,
  { total, each, pause, goal }: RetryLimits,
  attempt: () => Promise<unknown>,
): Promise<void> {
  const start = performance.now();
  const deadline = new Deadline(each, signal, () => new ModuleError('no-answer', `no answer came in ${each} seconds`));
  for (;;) {
    try {
      await deadline.race(host.disconnect());
      await deadline.race(attempt());
      return;
    } catch (error) {
      if (signal.aborted || !(error instanceof TsibleError)) throw error;
      if (secondsSince(start) + pause >= total)
        throw new ModuleError('wait-timeout', `Timed out waiting for ${goal} (timeout=${total}): ${error.message}`);
    }
    await delay(pause * 1000, undefined, { signal });
  }
}

import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { abortable } from '../../abortable.js';
import { type ProcessChannel, startProcess } from '../../process-channel.js';
import type { SshSettings } from '../../settings.js';
import type { SshConfig } from '../config.js';
import { cannotConnect } from '../errors.js';
import { LOGIN_MS } from '../link.js';
import { tailOf } from '../tail.js';
import { type Askpass, serveAskpass } from './askpass.js';
import { masterArguments, READY } from './command-line.js';
import { loginFailure } from './failures.js';
import { LoginPrompts, type Operator } from './login-prompts.js';
import { MasterLink } from './master-link.js';
import { socketFolderPrefix } from './socket-folder.js';
import superviseSshScript from './supervise-ssh.sh';

const OUTPUT_GRACE_MS = 500;

export interface MasterLogin {
  readonly settings: SshSettings;
  readonly config: SshConfig;
  readonly proxyCommand: string | undefined;
}

/** Logs in through the system's ssh, which stays as a control master. */
export async function startMaster(login: MasterLogin, operator: Operator, signal: AbortSignal): Promise<MasterLink> {
  const { settings, config, proxyCommand } = login;
  const { cwd, env } = operator.options;
  const folder = mkdtempSync(socketFolderPrefix());
  const controlPath = join(folder, 'control');
  const prompts = new LoginPrompts(config, operator);
  const failed = new AbortController();
  const timeout = cannotConnect('ssh-failed', `The login to ${config.hostname} did not finish in time.`);
  const clock = setTimeout(() => failed.abort(timeout), config.timeoutMs + LOGIN_MS);
  let askpass: Askpass | undefined;
  let master: ProcessChannel | undefined;
  try {
    askpass = await serveAskpass(join(folder, 'askpass'), (question) =>
      prompts.answer(question).catch(async (error: unknown) => {
        failed.abort(error);
        // ssh would treat a refused prompt as an empty password, and send it.
        return master?.ended.then(() => undefined);
      }),
    );
    const args = masterArguments(settings, config, { controlPath, proxyCommand });
    // Before 8.4, ssh uses SSH_ASKPASS only if there is a display.
    const place = { cwd, env: { DISPLAY: 'none', ...env, ...askpass.env, SHELL: '/bin/sh' } };
    master = await startProcess(
      '/bin/sh',
      ['-c', superviseSshScript.text, 'ssh', folder, settings.sshExecutable, ...args],
      place,
    );
    void closeAfterExit(master);
    const stderrTail = tailOf(master.stderr);
    void master.ended.then(() => failed.abort(loginFailure(stderrTail(), config, prompts.hint)));
    await abortable(abortable(ready(master), failed.signal), signal);
    prompts.end(true);
    if (/HOST IDENTIFICATION HAS CHANGED/.test(stderrTail()))
      operator.options.warn(`The host key of ${config.hostname} has changed. Checking is off.`);
    return new MasterLink({ master, stderrTail, controlPath, settings, options: operator.options });
  } catch (error) {
    prompts.end(false);
    master?.stdin.destroy();
    await master?.ended;
    rmSync(folder, { recursive: true, force: true });
    throw error;
  } finally {
    clearTimeout(clock);
    askpass?.close();
  }
}

/**
 * A daemon started by a ProxyCommand may hold the master's outputs open for ever. ssh itself may too, for a while: it
 * misses a signal that arrives just before it polls, and would stay logged in until its next keepalive.
 */
async function closeAfterExit(master: ProcessChannel): Promise<void> {
  await master.exited;
  const isHeld = await Promise.race([master.ended.then(() => false), delay(OUTPUT_GRACE_MS, true, { ref: false })]);
  if (isHeld) master.killGroup();
  master.close();
}

async function ready({ stdout }: ProcessChannel): Promise<void> {
  const printed = tailOf(stdout);
  while (!printed().includes(READY)) await once(stdout, 'data');
}

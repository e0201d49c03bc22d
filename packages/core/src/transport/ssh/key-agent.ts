import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { startProcess } from '../process-channel.js';
import type { ConnectionsOptions, InlineKey } from '../settings.js';
import { cannotConnect } from './errors.js';
import superviseAgentScript from './supervise-agent.sh';
import { serveAskpass } from './system/askpass.js';
import { socketFolderPrefix } from './system/socket-folder.js';
import { tailOf } from './tail.js';

export interface KeyAgent {
  readonly socket: string;
  stop(): void;
}

/** A private ssh-agent with one key, which is thus never written to a file. */
export async function startKeyAgent(key: InlineKey, options: ConnectionsOptions): Promise<KeyAgent> {
  const folder = mkdtempSync(socketFolderPrefix());
  const agent = await startProcess('/bin/sh', ['-c', superviseAgentScript.text, 'agent', folder], options);
  const stop = (): void => {
    agent.close();
    rmSync(folder, { recursive: true, force: true });
  };
  try {
    const stderrTail = tailOf(agent.stderr);
    const isUp = await Promise.race([once(agent.stdout, 'data'), agent.ended]);
    if (!isUp)
      throw cannotConnect('ssh-private-key', `private_key needs ssh-agent, which did not start: ${stderrTail()}`);
    await addKey(key, folder, options);
    return { socket: join(folder, 'agent'), stop };
  } catch (error) {
    stop();
    throw error;
  }
}

async function addKey(
  { text, passphrase }: InlineKey,
  folder: string,
  { cwd, env }: ConnectionsOptions,
): Promise<void> {
  const answers = [passphrase];
  const askpass = await serveAskpass(join(folder, 'askpass'), async () => answers.shift());
  try {
    const place = { cwd, env: { DISPLAY: 'none', ...env, ...askpass.env, SSH_AUTH_SOCK: join(folder, 'agent') } };
    const adding = await startProcess('ssh-add', ['-q', '-'], place);
    const stderrTail = tailOf(adding.stderr);
    adding.stdout.resume();
    adding.stdin.end(`${text.replaceAll('\r', '').trim()}\n`);
    if ((await adding.exitCode) === 0) return;
    const reason = answers.length === 0 ? 'its passphrase is missing or wrong' : stderrTail();
    throw cannotConnect('ssh-private-key', `The key in private_key cannot be used: ${reason}.`);
  } finally {
    askpass.close();
  }
}

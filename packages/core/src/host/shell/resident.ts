import { pastLimit, TsibleError } from '../../errors/index.js';
import type { CommandResult, ResidentCall } from '../command.js';
import { newMarker } from './marked-stream.js';
import { ReplyReader } from './reply.js';
import { execText } from './request.js';
import type { Shell } from './shell.js';

/** For each shell that has been replaced by a resident program, what its caller has recorded as sent. */
const sentTo = new WeakMap<Shell, Set<string>>();

export function isResident(shell: Shell): boolean {
  return sentTo.has(shell);
}

/**
 * Sends one request to the program. The first replaces the shell with it. Resolves to undefined if the program exits
 * before it has signalled `begun`, which means that nothing ran.
 */
export function callResident(
  shell: Shell,
  call: ResidentCall,
  env: Readonly<Record<string, string>>,
  onRoundTrip: () => void,
): Promise<CommandResult | undefined> {
  const { channel } = shell;
  const marker = newMarker();
  const sent = sentTo.get(shell) ?? new Set<string>();
  const isRunning = isResident(shell);
  const request = call.encode(marker, sent);
  const first = isRunning ? request : execText({ words: call.argv(marker), env });
  sentTo.set(shell, sent);
  return new Promise((resolve, reject) => {
    let hasBegun = false;
    const send = (text: string): void => {
      onRoundTrip();
      channel.write(text);
    };
    const reader = new ReplyReader(marker, 1, {
      output: undefined,
      limit: 'command output',
      overflow: () => reject(pastLimit('command output', 'What the host sent')),
      // The shell reads ahead, so the program's input must wait until the shell is gone.
      sendPayload: () => send(call.source + request),
      begun: () => {
        hasBegun = true;
      },
      done: ({ results }) => {
        channel.listener = undefined;
        resolve(results[0]);
      },
    });
    const ended = (lost?: TsibleError): void => {
      if (lost === undefined && !hasBegun) resolve(undefined);
      else reject(lost ?? new TsibleError('shell-ended', 'The process on the host ended before it reported back.'));
    };
    if (!channel.open) return ended();
    channel.listener = { stdout: reader.stdout, stderr: reader.stderr, ended };
    send(first);
  });
}

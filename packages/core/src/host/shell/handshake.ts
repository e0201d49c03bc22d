import type { Launcher } from '../become/launcher.js';
import { type Greeting, greetingCommand, parseGreeting } from './greeting.js';
import { MarkedStream, newMarker } from './marked-stream.js';
import type { ShellChannel } from './shell-channel.js';

/** Starts a new shell as its user, and reads its identity. Banners are skipped, and kept for the error message. */
export async function handshake(channel: ShellChannel, launcher: Launcher, timeoutMs: number): Promise<Greeting> {
  const marker = newMarker();
  const command = greetingCommand(marker);
  const skipped: Buffer[] = [];
  const greeting: Buffer[] = [];
  const output = (): string => Buffer.concat(skipped).toString().replace(command, '...').trim();
  let deadline: NodeJS.Timeout | undefined;
  const ready = new Promise<void>((resolve, reject) => {
    let sink = skipped;
    let streamsReady = 0;
    let sincePrompt = '';
    const answer = (): void => {
      const text = launcher.answer?.();
      if (typeof text === 'string') channel.write(text);
      else if (text !== undefined) reject(text);
    };
    const skip = (bytes: Buffer): void => {
      skipped.push(bytes);
      sincePrompt = (sincePrompt + bytes.toString()).slice(-200);
      if (sink === greeting || !launcher.isPrompt?.(sincePrompt)) return;
      sincePrompt = '';
      answer();
    };
    const signal = ([name]: readonly string[]): void => {
      if (name === 'begin') sink = greeting;
      if (name === 'ready' && ++streamsReady === 2) resolve();
      if (name === 'prompt') answer();
      if (name === 'gone') reject(launcher.failure(output(), 'ended'));
    };
    channel.listener = {
      stdout: new MarkedStream(marker, {
        data: (bytes) => (sink === greeting ? sink.push(bytes) : skip(bytes)),
        signal,
      }),
      stderr: new MarkedStream(marker, { data: skip, signal }),
      ended: (lost) => reject(lost ?? launcher.failure(output(), 'ended')),
    };
    deadline = setTimeout(() => reject(launcher.failure(output(), 'timed-out')), timeoutMs);
    channel.write(`${launcher.command(command, marker)}\n`);
  });
  try {
    await ready;
    if (launcher.release !== undefined) channel.write(launcher.release);
    return parseGreeting(Buffer.concat(greeting).toString(), marker);
  } finally {
    clearTimeout(deadline);
    channel.listener = undefined;
  }
}

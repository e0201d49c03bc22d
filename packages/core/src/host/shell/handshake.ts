import type { Launcher } from '../become/launcher.js';
import { type Greeting, greetingCommand, parseGreeting } from './greeting.js';
import { MarkedStream, newMarker, signalText } from './marked-stream.js';
import type { Wire } from './wire.js';

/** Brings a new shell to its user, and learns who that is. Banners are skipped, and kept for the error. */
export async function handshake(wire: Wire, launcher: Launcher, timeoutMs: number): Promise<Greeting> {
  const marker = newMarker();
  const command = greetingCommand(marker);
  const skipped: Buffer[] = [];
  const greeting: Buffer[] = [];
  const output = (): string => Buffer.concat(skipped).toString().replace(command, '...').trim();
  let deadline: NodeJS.Timeout | undefined;
  const ready = new Promise<void>((resolve, reject) => {
    let sink = skipped;
    let streamsReady = 0;
    const signal = ([name]: readonly string[]): void => {
      if (name === 'begin') sink = greeting;
      if (name === 'ready' && ++streamsReady === 2) resolve();
      const answer = name === 'prompt' ? launcher.answer?.() : undefined;
      if (typeof answer === 'string') wire.write(answer);
      else if (answer !== undefined) reject(answer);
    };
    wire.listener = {
      stdout: new MarkedStream(marker, { data: (bytes) => sink.push(bytes), signal }),
      stderr: new MarkedStream(marker, { data: (bytes) => skipped.push(bytes), signal }),
      ended: (lost) => reject(lost ?? launcher.failure(output(), 'ended')),
    };
    deadline = setTimeout(() => reject(launcher.failure(output(), 'timed-out')), timeoutMs);
    wire.write(`${launcher.command(command, signalText(marker, 'prompt'))}\n`);
  });
  try {
    await ready;
    return parseGreeting(Buffer.concat(greeting).toString());
  } finally {
    clearTimeout(deadline);
    wire.listener = undefined;
  }
}

import { createInterface } from 'node:readline';
import { Writable } from 'node:stream';
import { text } from 'node:stream/consumers';
import type { Prompts } from '@tsible/core';
import pLimit from 'p-limit';
import type { ProcessOutput } from '../terminal/output.js';

/** Questions at the terminal, one at a time. */
export function terminalPrompts(output: ProcessOutput, signal: AbortSignal): Prompts {
  const oneAtATime = pLimit(1);
  const isInteractive = process.stdin.isTTY === true;
  let piped: Promise<string[]> | undefined;

  async function read(question: string, echo: boolean): Promise<string> {
    signal.throwIfAborted();
    if (isInteractive) return readTyped(question, echo, signal);
    piped ??= text(process.stdin).then((all) => all.split(/\r?\n/));
    process.stderr.write(`${question}\n`);
    return (await piped).shift() ?? '';
  }

  const ask: Prompts['ask'] = (question, { echo }) => oneAtATime(() => output.holding(() => read(question, echo)));

  return {
    isInteractive,
    ask,
    async confirmHostKey({ host, keyType, fingerprint }) {
      const question = `The authenticity of host '${host}' can't be established.\n${keyType} key fingerprint is ${fingerprint}.\nAre you sure you want to continue connecting (yes/no)? `;
      const answer = (await ask(question, { echo: true })).trim();
      return answer.toLowerCase() === 'yes' || answer === fingerprint;
    },
  };
}

/** With echo the terminal edits the line by itself; without, readline takes the keys and shows them to nobody. */
function readTyped(question: string, echo: boolean, signal: AbortSignal): Promise<string> {
  const nowhere = new Writable({ write: (_chunk, _encoding, done) => done() });
  const lines = createInterface({ input: process.stdin, output: nowhere, terminal: !echo, signal });
  lines.on('SIGINT', () => process.kill(process.pid, 'SIGINT'));
  // Only now, when echo is already off.
  process.stderr.write(question);
  return new Promise((resolve, reject) => {
    lines.once('line', (line) => {
      resolve(line);
      lines.close();
    });
    lines.once('close', () => {
      if (!echo) process.stderr.write('\n');
      if (signal.aborted) reject(signal.reason);
      else resolve('');
    });
  });
}

import { createInterface } from 'node:readline';
import { Writable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { withVisibleControls } from '@tsible/core/text';
import type { Prompts } from '@tsible/library';
import type { ProcessOutput } from '../terminal/output.js';

/** Reads one answer, typed or from the next line of a pipe. */
export type Reader = (
  question: string,
  options: { readonly isSecret: boolean; readonly signal: AbortSignal },
) => Promise<string>;

export function answerReader(output: ProcessOutput): Reader {
  let piped: Promise<string[]> | undefined;
  return (question, { isSecret, signal }) =>
    output.holding(async () => {
      if (process.stdin.isTTY) return readTyped(withVisibleControls(question), !isSecret, signal);
      piped ??= text(process.stdin).then((all) => all.split(/\r?\n/));
      process.stderr.write(`${question}\n`);
      return (await piped).shift() ?? '';
    });
}

/** As in Ansible, a pipe answers passwords, `--step` and the debugger, and all other questions need a terminal. */
export function terminalPrompts(read: Reader): Prompts {
  if (!process.stdin.isTTY)
    return {
      ask: (question) =>
        ['password', 'step', 'debugger'].includes(question.kind) ? read(question.text, question) : undefined,
    };
  return {
    ask: (question) => read(question.text, question),
    async confirmHostKey({ host, keyType, fingerprint, signal }) {
      const question = `The authenticity of host '${host}' can't be established.\n${keyType} key fingerprint is ${fingerprint}.\nAre you sure you want to continue connecting (yes/no)? `;
      const answer = (await read(question, { isSecret: false, signal })).trim();
      return answer.toLowerCase() === 'yes' || answer === fingerprint;
    },
  };
}

/** With echo, the terminal does the line editing. Without it, readline reads the keys and its output is discarded. */
function readTyped(question: string, echo: boolean, signal: AbortSignal): Promise<string> {
  const nowhere = new Writable({ write: (_chunk, _encoding, done) => done() });
  const lines = createInterface({ input: process.stdin, output: nowhere, terminal: !echo, signal });
  lines.on('SIGINT', () => process.kill(process.pid, 'SIGINT'));
  // The question is printed only after echo is off.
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

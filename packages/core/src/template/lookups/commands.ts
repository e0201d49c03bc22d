import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { buffer } from 'node:stream/consumers';
import { checkLimit, ValueError } from '../../errors/index.js';
import { decodeLossless } from '../../text/index.js';
import type { CallContext } from '../call.js';
import { playbookFolder } from '../controller-files.js';
import { arg, defineAsyncLookup } from '../define.js';
import { strip } from '../python/text.js';

export const pipe = defineAsyncLookup({
  name: 'ansible.builtin.pipe',
  term: arg.text(),
  run: async (commands, _, context) =>
    (await outputsOf(commands, context)).map((output) => strip(output, undefined, 'end')),
});

export const lines = defineAsyncLookup({
  name: 'ansible.builtin.lines',
  term: arg.text(),
  run: async (commands, _, context) => (await outputsOf(commands, context)).flatMap(linesOf),
});

/** Unlike in `splitlines`, a form feed or a Unicode separator ends no line. */
function linesOf(output: string): string[] {
  const parts = output.split(/\r\n?|\n/);
  return parts.at(-1) === '' ? parts.slice(0, -1) : parts;
}

async function outputsOf(commands: readonly string[], context: CallContext): Promise<string[]> {
  context.beforeChange('command', 'A lookup runs a command on the controller, which a plan does not do.');
  const outputs: string[] = [];
  for (const command of commands) outputs.push(await outputOf(command, context));
  return outputs;
}

async function outputOf(command: string, context: CallContext): Promise<string> {
  const { env, signal } = context.environment;
  const child = spawn('/bin/sh', ['-c', command], {
    cwd: playbookFolder(context),
    env,
    signal,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  // The shell's children outlive it. They would keep the pipes open, and so keep this process alive.
  child.once('error', () => {
    for (const stream of [child.stdout, child.stderr]) stream.destroy();
  });
  const [stdout, stderr, [status, killedBy]] = await Promise.all([
    buffer(limited(child.stdout)),
    buffer(limited(child.stderr)),
    once(child, 'close'),
  ]);
  const complaint = stderr.toString().trim();
  if (status !== 0)
    throw new ValueError(
      'command-failed',
      `the command '${command}' returned ${status ?? killedBy}${complaint && `: ${complaint}`}`,
    );
  if (complaint !== '') context.warn(`A command run by a lookup wrote to stderr: ${complaint}`);
  return decodeLossless(stdout);
}

/** Exceeding the limit closes the pipe, which ends a program that keeps writing. */
async function* limited(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let bytes = 0;
  for await (const chunk of chunks) {
    bytes += chunk.length;
    checkLimit('command output', bytes, "What the lookup's command printed");
    yield chunk;
  }
}

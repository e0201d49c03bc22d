import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:net';
import { fileURLToPath } from 'node:url';

/** Beside the bundle, or in the source tree. */
const PROGRAMS = ['./askpass/askpass', '../../../../askpass/askpass'].map((path) =>
  fileURLToPath(new URL(path, import.meta.url)),
);

export interface Question {
  readonly text: string;
  /** `none` is a notice, and `confirm` wants a yes or a no. */
  readonly kind?: string;
}

export interface Askpass {
  /** The environment variables that make ssh send its prompts here. */
  readonly env: Readonly<Record<string, string | undefined>>;
  close(): void;
}

/**
 * Serves ssh's prompts on the socket `path`, which must be in a private directory. An `undefined` answer refuses the
 * prompt.
 */
export async function serveAskpass(
  path: string,
  answer: (question: Question) => Promise<string | undefined>,
): Promise<Askpass> {
  const server = createServer({ allowHalfOpen: true }, (socket) => {
    const chunks: Buffer[] = [];
    const reply = async (): Promise<void> => {
      const text = await answer(JSON.parse(Buffer.concat(chunks).toString()) as Question);
      socket.end(text === undefined ? '' : `${text}\n`);
    };
    socket.on('error', () => {}).on('data', (chunk: Buffer) => chunks.push(chunk));
    socket.on('end', () => reply().catch(() => socket.destroy()));
  });
  await once(server.listen(path), 'listening');
  return {
    env: {
      SSH_ASKPASS: PROGRAMS.find(existsSync),
      SSH_ASKPASS_REQUIRE: 'force',
      TSIBLE_ASKPASS_NODE: process.execPath,
      TSIBLE_ASKPASS_SOCKET: path,
    },
    close: () => server.close(),
  };
}

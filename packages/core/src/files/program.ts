import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { LIMITS, pastLimit, reasonOf, TsibleError } from '../errors/index.js';
import { decodeLossless } from '../text/index.js';

export interface ProgramOptions {
  readonly cwd: string;
  readonly env: Readonly<Record<string, string | undefined>>;
  readonly signal?: AbortSignal | undefined;
}

/** The output of one of the user's programs on the controller, such as an inventory or password script. */
export async function outputOf(path: string, args: readonly string[], options: ProgramOptions): Promise<string> {
  try {
    const { stdout } = await promisify(execFile)(path, args, {
      ...options,
      encoding: 'buffer',
      maxBuffer: LIMITS['file size'].most,
    });
    return decodeLossless(stdout);
  } catch (cause) {
    const { code, stderr = '' } = cause as { code?: number | string; stderr?: Buffer };
    if (code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER') throw pastLimit('file size', `The output of '${path}'`);
    const reason = typeof code === 'number' ? `it exited with ${code}. ${stderr}`.trim() : reasonOf(cause);
    throw new TsibleError('script-failed', `The script '${path}' failed: ${reason}`, { cause });
  }
}

import type { CommandResult } from '../command.js';
import type { Job } from './request.js';

/** The message of dash and bash. busybox reads such a file as a script. */
const FORMAT_ERROR = /^\S+: (?:line )?(?:\d+: )?(?:exec: )?(.+?): (?:cannot execute binary file: )?Exec format error\n/;

/**
 * Only the kernel can tell that a program is for another CPU, so this failure is recognised from the shell's error
 * message.
 */
export function withFormatFailure(job: Job | undefined, result: CommandResult): CommandResult {
  if (result.rc !== 126 || job === undefined || job.script !== undefined) return result;
  const [program] = job.words;
  const refused = FORMAT_ERROR.exec(result.stderr)?.[1];
  if (refused !== program && !refused?.endsWith(`/${program}`)) return result;
  return { rc: 8, notStarted: 'program', stdout: '', stderr: '', stdoutBytes: Buffer.alloc(0) };
}

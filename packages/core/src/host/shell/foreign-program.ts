import type { CommandResult } from '../command.js';
import type { Job } from './request.js';

/** As dash and bash word it. busybox reads such a file as a script. */
const COMPLAINT = /^\S+: (?:line )?(?:\d+: )?(?:exec: )?(.+?): (?:cannot execute binary file: )?Exec format error\n/;

/** Only the kernel knows that a program is for another CPU, so that failure to start is told from the shell's complaint. */
export function withFormatFailure(job: Job | undefined, result: CommandResult): CommandResult {
  if (result.rc !== 126 || job === undefined || job.script !== undefined) return result;
  const [program] = job.words;
  const refused = COMPLAINT.exec(result.stderr)?.[1];
  if (refused !== program && !refused?.endsWith(`/${program}`)) return result;
  return { rc: 8, notStarted: 'program', stdout: '', stderr: '', stdoutBytes: Buffer.alloc(0) };
}

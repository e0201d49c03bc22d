import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** A socket's path holds 104 bytes on some systems, and ssh needs 40 of them below the temporary folder. */
const LONGEST_TEMPORARY_FOLDER = 60;

/** The start of the name of a private folder for sockets. */
export function socketFolderPrefix(): string {
  return join(tmpdir().length > LONGEST_TEMPORARY_FOLDER ? '/tmp' : tmpdir(), 'tsible-');
}

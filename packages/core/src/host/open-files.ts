import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';

/** The most descriptors that a connection commonly holds: three pipes to a proxy program, and three for a shell. */
const FILES_A_CONNECTION = 6;
/** The rest is for files that tasks read, and for further shells. */
const SHARE_OF_LIMIT = 0.7;
const CONNECTIONS_THAT_ALWAYS_FIT = 8;

/**
 * Tracks whether the process's limit on open files has room for one more connection. It counts descriptors only when
 * near the limit.
 */
export class OpenFiles {
  #limit: number | undefined;
  #sureToFit = CONNECTIONS_THAT_ALWAYS_FIT;

  /** `countStarting` counts the connections that may still open more files. */
  haveRoom(connections: number, countStarting: () => number): boolean {
    if (connections < this.#sureToFit) return true;
    // Node has no call for it.
    this.#limit ??= Number(execFileSync('/bin/sh', ['-c', 'ulimit -n'], { encoding: 'utf8' })) || Infinity;
    const free = SHARE_OF_LIMIT * this.#limit - readdirSync('/dev/fd').length;
    this.#sureToFit = connections + Math.floor(free / FILES_A_CONNECTION) - countStarting();
    return connections < this.#sureToFit;
  }
}

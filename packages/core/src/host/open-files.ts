import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';

/** The most that a connection commonly holds: three pipes to a program that links to the host, and three for a shell. */
const FILES_A_CONNECTION = 6;
/** The rest is for files that tasks read, and for further shells. */
const SHARE_OF_LIMIT = 0.7;
const CONNECTIONS_THAT_ALWAYS_FIT = 8;

/** Says whether the process's limit on open files has room for one more connection. It looks only when that is in doubt. */
export class OpenFiles {
  #limit: number | undefined;
  #sureToFit = CONNECTIONS_THAT_ALWAYS_FIT;

  /** `unsettled` counts those of the connections that may yet open files. */
  haveRoom(connections: number, unsettled: () => number): boolean {
    if (connections < this.#sureToFit) return true;
    // Node has no call for it.
    this.#limit ??= Number(execFileSync('/bin/sh', ['-c', 'ulimit -n'], { encoding: 'utf8' })) || Infinity;
    const free = SHARE_OF_LIMIT * this.#limit - readdirSync('/dev/fd').length;
    this.#sureToFit = connections + Math.floor(free / FILES_A_CONNECTION) - unsettled();
    return connections < this.#sureToFit;
  }
}

import { readFileSync } from 'node:fs';
import type { CommandResult, Host } from '../host/index.js';
import type { ModuleInvocation } from './protocol.js';
import { pythonFile } from './python-files.js';

/** A module's files, as a worker has written them: the digest for each path, and the source for each digest. */
interface Payload {
  readonly manifest: Readonly<Record<string, string>>;
  readonly sources: Readonly<Record<string, string>>;
}

/** Elsewhere an interpreter may be a wrapper that chooses another Python tomorrow, or be on a mount that a task removes. */
const SYSTEM_PYTHON = /^(?:\/usr(?:\/local)?)?\/(?:bin|libexec)\/[^/]*python[^/]*$/;

/** Runs modules in a long-lived Python on each host, which is packages/core/python/resident.py. */
export class ResidentPython {
  readonly #payloads = new Map<string, Payload>();
  #source: string | undefined;

  /** Resolves to undefined if the host's Python cannot be used this way. The module has then not run. */
  run(host: Host, invocation: ModuleInvocation): Promise<CommandResult | undefined> {
    const { interpreter, payload, module, params, profile } = invocation;
    this.#source ??= readFileSync(pythonFile('resident.py'), 'utf8');
    const source = this.#source;
    return host.callResident({
      key: interpreter.join(' '),
      outlivesChanges: SYSTEM_PYTHON.test(interpreter[0] ?? ''),
      argv: (marker) => [...interpreter, '-c', bootstrap(marker, Buffer.byteLength(source))],
      source,
      words: [params],
      encode: (marker, sent) =>
        `${JSON.stringify({ marker, payload, module, params, profile, ...this.#unsentFiles(invocation, sent) })}\n`,
    });
  }

  #unsentFiles({ payload, payloadFile }: ModuleInvocation, sent: Set<string>): object {
    if (sent.has(payload)) return { manifest: null, sources: {} };
    const files = this.#payloads.get(payload) ?? (JSON.parse(readFileSync(payloadFile, 'utf8')) as Payload);
    this.#payloads.set(payload, files);
    const unsent = Object.entries(files.sources).filter(([digest]) => !sent.has(digest));
    for (const digest of [payload, ...Object.keys(files.sources)]) sent.add(digest);
    return { manifest: files.manifest, sources: Object.fromEntries(unsent) };
  }
}

/** It takes the working directory off the import path, asks for the program's source, and runs that. */
function bootstrap(marker: string, length: number): string {
  const ask = `os.write(1,b"${marker}"+b"send;")`;
  return `import sys;sys.path[:]=filter(None,sys.path);import os;${ask};exec(sys.stdin.buffer.read(${length}))`;
}

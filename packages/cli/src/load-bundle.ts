// Loads dist/tsible.cjs with V8's code cache, which halves the time that a command takes to start.
import { chmodSync, existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';
import { crc32 } from 'node:zlib';
import type * as Bundle from './bundle.js';

const BUNDLE = new URL('tsible.cjs', import.meta.url);
const SOURCE = readFileSync(BUNDLE);
/** V8 compares only the length of the source, so without the checksum it could run the code of a replaced bundle. */
const CACHE_KEY = [crc32(SOURCE).toString(16), process.versions.v8, process.platform, process.arch].join('-');
/** It is code, so it is kept beside the code, where only the installation's owner can write. */
const CACHE = fileURLToPath(new URL(`tsible-${CACHE_KEY}.cache`, import.meta.url));
const CACHE_MODE = 0o644;

let loaded: typeof Bundle | undefined;

export function loadBundle(): typeof Bundle {
  loaded ??= evaluate(compile(existsSync(CACHE) ? readFileSync(CACHE) : undefined));
  return loaded;
}

export function runCommand(name: keyof typeof Bundle.commands): Promise<void> {
  // V8 rejects a cache that was made under other options.
  if (!existsSync(CACHE) && process.execArgv.length === 0 && !process.env.NODE_OPTIONS) writeCodeCache();
  return loadBundle().commands[name]();
}

/** The build writes the cache for its own Node. Under another version of Node, the first command writes one. */
export function writeCodeCache(): void {
  const staged = `${CACHE}.${process.pid}`;
  try {
    writeFileSync(staged, '', { mode: CACHE_MODE });
    // Every user of the installation must be able to read it, whatever the umask of the first.
    chmodSync(staged, CACHE_MODE);
    setFlagsFromString('--no-lazy');
    const script = compile(undefined);
    setFlagsFromString('--lazy');
    writeFileSync(staged, script.createCachedData(), { flush: true });
    renameSync(staged, CACHE);
  } catch {
    // The installation is read-only or the disk is full, and commands only start more slowly.
    if (existsSync(staged)) rmSync(staged);
  }
}

function compile(cachedData: Buffer | undefined): Script {
  const source = `(function (module, require, __filename, __dirname, importModule) {${SOURCE.toString()}\n})`;
  return new Script(source, { filename: fileURLToPath(BUNDLE), cachedData });
}

function evaluate(script: Script): typeof Bundle {
  const module = { exports: {} };
  const path = fileURLToPath(BUNDLE);
  // A script that is compiled this way cannot use import() itself.
  script.runInThisContext()(module, createRequire(BUNDLE), path, dirname(path), (url: string) => import(url));
  return module.exports as typeof Bundle;
}

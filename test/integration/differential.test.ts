// Our parsers and codecs against Python's and Ansible's, on generated input. With FUZZ_SECONDS, each runs that long on a new seed.
import { tmpdir } from 'node:os';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { parseKeyValues } from '../../packages/core/src/ansible-syntax/index.js';
import { TsibleError } from '../../packages/core/src/errors/index.js';
import { decryptVault, encryptVault, parseIni } from '../../packages/core/src/files/index.js';
import { createTemplar } from '../../packages/core/src/template/index.js';
import { splitShellWords } from '../../packages/core/src/text/index.js';
import { parseJson, regex, Template, toJson } from '../../packages/core/src/values/index.js';
import { openHosts } from '../support/open-hosts.js';
import * as inputs from './differential/inputs.js';
import { startPeer } from './differential/peer.js';

const FUZZ_MS = Number(process.env.FUZZ_SECONDS ?? 0) * 1000;
const peer = startPeer();
afterAll(() => peer.stop());

function property(name, runs, arbitraries, holds) {
  const fuzzing = { numRuns: Number.MAX_SAFE_INTEGER, interruptAfterTimeLimit: FUZZ_MS };
  test(name, { timeout: FUZZ_MS + 300_000 }, async () => {
    const outcome = await fc.check(
      fc.asyncProperty(...arbitraries, holds),
      FUZZ_MS > 0 ? fuzzing : { seed: 1, numRuns: runs },
    );
    if (FUZZ_MS > 0)
      process.stdout.write(`${name}: ${outcome.numRuns} inputs, ${outcome.failed ? 'FAILED' : 'passed'}\n`);
    expect(outcome.failed && `${fc.defaultReportMessage(outcome)}\n${outcome.errorInstance?.message}`).toBe(false);
  });
}

/** Ours must give what the peer gives. Where `isLenient`, it may accept what the peer refuses. It never crashes. */
async function agree(call, work, { isLenient = false } = {}) {
  const theirs = await peer.ask(...call);
  const ours = await Promise.resolve()
    .then(work)
    .then(
      (value) => ({ value: JSON.parse(JSON.stringify(value)) }),
      (error) => ({ error }),
    );
  const isCrash = 'error' in ours && (!(ours.error instanceof TsibleError) || ours.error.code === 'template-failed');
  const isSame =
    'error' in ours
      ? 'error' in theirs || theirs.hadFault
      : 'error' in theirs
        ? isLenient
        : JSON.stringify(ours.value) === JSON.stringify(theirs.value);
  if (isCrash || !isSame)
    throw new Error(
      `tsible: ${ours.error ?? JSON.stringify(ours.value)}\nthe peer: ${theirs.error ?? JSON.stringify(theirs.value)}`,
    );
}

const templar = createTemplar({
  cwd: tmpdir(),
  env: {},
  signal: new AbortController().signal,
  isProjectText: () => false,
  setting: () => undefined,
  warn: () => {},
});

property('templates render as in Ansible', 500, [inputs.template], (text) => {
  const variables = parseJson(JSON.stringify(inputs.TEMPLATE_VARIABLES));
  const context = { scope: { get: (name) => variables.get(name), names: () => variables.keys() }, searchPath: [] };
  const render = async () => JSON.parse(toJson(await templar.render(new Template(text), context)));
  // The forms of older releases still run here.
  return agree(['template', text, inputs.TEMPLATE_VARIABLES], render, { isLenient: true });
});

property('INI settings are read as by configparser', 1000, [inputs.ini], (text) => {
  const read = () =>
    Object.fromEntries(
      parseIni({ path: 'a.cfg', text }).map(({ section, key, value }) => [`${section}.${key}`, value]),
    );
  // It refuses a key that is given twice, where we take the last.
  return agree(['ini', text], read, { isLenient: true });
});

property('key=value is read as in Ansible', 1000, [inputs.keyValues], (text) =>
  agree(['key-value', text], () => Object.fromEntries(parseKeyValues(text).pairs), { isLenient: true }),
);

property('shell words are split as by shlex', 1000, [inputs.shellText], (text) =>
  agree(['shell-words', text], () => splitShellWords(text)),
);

property('regular expressions match as in Python', 3000, [inputs.pattern, inputs.subject], (pattern, text) =>
  agree(
    ['regex', pattern, text],
    () =>
      regex(pattern)
        .findAll(text)
        .map((match) => [match.text, ...match.groups()]),
    { isLenient: true },
  ),
);

property('JSON is read and written as in Python', 2000, [inputs.jsonText], (text) =>
  agree(['json', text], () => toJson(parseJson(text))),
);

property(
  "vaults open in Ansible, and Ansible's here",
  20,
  [fc.uint8Array({ maxLength: 70 }), fc.string({ minLength: 1, unit: 'grapheme' })],
  async (plain, password) => {
    const {
      value: [opened, sealed],
    } = await peer.ask('vault', encryptVault(plain, password), password);
    expect([opened, decryptVault(sealed, password).toString('hex')]).toEqual(
      Array(2).fill(Buffer.from(plain).toString('hex')),
    );
  },
);

const shells = {};
property(
  'any words and input pass through each shell, and come back framed',
  60,
  [
    fc.constantFrom('dash', 'bash'),
    fc.array(inputs.shellWord),
    fc.uint8Array({ maxLength: 40_000, size: 'max' }),
    fc.boolean(),
  ],
  async (shell, words, stdin, ownPipes) => {
    shells.hosts ??= openHosts();
    const host = shells.hosts.host({ kind: 'local', directory: tmpdir(), shellExecutable: `/bin/${shell}` });
    const { stdoutBytes, stderr } = await host.run(
      ['sh', '-c', 'for word; do printf "%s|" "$word" >&2; done; cat', '-', ...words],
      { stdin, ownPipes },
    );
    expect([stdoutBytes.equals(stdin), stderr]).toEqual([true, words.map((word) => `${word}|`).join('')]);
  },
);

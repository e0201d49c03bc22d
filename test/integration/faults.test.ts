// Breaks a run at seeded points, and checks what it leaves. FAULT_RUNS is the number for each fault and playbook.
import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { startNamespaces } from '../support/real-hosts.js';
import { openHost, SETTINGS } from './faults/host.js';
import { startRelay } from './faults/relay.js';

const RUNS = Number(process.env.FAULT_RUNS ?? 2);
const SEED = Number(process.env.FAULT_SEED ?? 1);
const HANG_MS = 120_000;
const COMMAND = fileURLToPath(new URL('../../packages/cli/bin/tsible-playbook.js', import.meta.url));
const DATABASE = '/srv/ledger/data/db';
const OLD_VARIABLES = {
  app_sites: [
    { name: 'api', port: 1, workers: 1 },
    { name: 'admin', port: 2, workers: 1 },
  ],
  app_settings: { log_level: 'debug', max_connections: 1 },
};

let lab: Awaited<ReturnType<typeof startNamespaces>>;
let host: ReturnType<typeof openHost>;
let relay: Awaited<ReturnType<typeof startRelay>>;
const fileOf = (name) => join(dirname(lab.inventory), name);

const FAULTS = {
  'the link is cut': () => relay.cut(),
  'the host freezes': () => host.signal('SIGSTOP'),
  'the shell is killed': () => host.signal('SIGKILL', (name) => name === 'sh'),
  'the controller is killed': (controller) => controller.kill('SIGKILL'),
  'the disk fills': () => host.sh('cat /dev/zero > /srv/filler 2>/dev/null || :'),
};

beforeAll(async () => {
  lab = await startNamespaces(1, ['--no-python']);
  [host, relay] = [openHost(lab.hosts[0]), await startRelay(lab.hosts[0])];
  writeFileSync(fileOf('relayed_hosts'), `* ${lab.hostKey}\n`);
  for (const name of ['old', 'new']) writeFileSync(fileOf(name), randomBytes(6_000_000));
  host.save('bare');
});

afterAll(() => {
  relay?.close();
  return lab?.stop();
});

/** `onTraffic` gets the pieces and bytes so far, and the controller. It resolves once the host has come to rest. */
async function run(playbook, variables, onTraffic = () => {}) {
  const connection = {
    ansible_host: '127.0.0.1',
    ansible_port: relay.port,
    ansible_ssh_common_args: `-o UserKnownHostsFile=${fileOf('relayed_hosts')} -o ServerAliveInterval=1 -o ConnectTimeout=3`,
  };
  const path = fileURLToPath(new URL(`faults/${playbook}`, import.meta.url));
  const args = [
    COMMAND,
    '-i',
    lab.inventory,
    '--output=jsonl',
    '-e',
    JSON.stringify({ ...connection, ...variables }),
    path,
  ];
  const controller = spawn(process.execPath, args, {
    stdio: ['ignore', 'pipe', 'ignore'],
    timeout: HANG_MS,
    killSignal: 'SIGABRT',
  });
  const traffic = { pieces: 0, bytes: 0 };
  relay.onTraffic = (bytes) =>
    onTraffic(Object.assign(traffic, { pieces: traffic.pieces + 1, bytes: traffic.bytes + bytes }), controller);
  const [output, [code, signal]] = await Promise.all([controller.stdout.toArray(), once(controller, 'exit')]);
  const events = Buffer.concat(output)
    .toString()
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line));
  // A sudo that wakes to find its child stopped stops itself, so one SIGCONT is not enough.
  await vi.waitFor(() => {
    host.signal('SIGCONT');
    expect(host.sessions(), 'processes left on the host').toEqual([]);
  }, HANG_MS);
  const done = events.filter(
    ({ type, status }) => type.endsWith('-result') && (status === 'ok' || status === 'changed'),
  );
  return { ending: signal ?? code, done, traffic, ran: host.takeRan() };
}

describe.each([
  ['converge.yml', 'pieces', OLD_VARIABLES, {}],
  ['copy.yml', 'bytes', { large_file: 'old' }, { large_file: 'new' }],
])('%s', (playbook, measure, oldChoices, newChoices) => {
  const variablesOf = (choices) => ({ ...choices, large_file: fileOf(choices.large_file ?? 'new') });
  /** For a host that is bare, and one that an older release is on: how it is before and after a run with no fault. */
  const starts = {};

  beforeAll(async () => {
    host.restore('bare');
    await run(playbook, variablesOf(oldChoices));
    host.save('older');
    for (const name of ['bare', 'older']) {
      host.restore(name);
      const before = host.state();
      const { ending, traffic } = await run(playbook, variablesOf(newChoices));
      expect(ending).toBe(0);
      starts[name] = { before, after: host.state(), length: traffic[measure] };
    }
  });

  async function trial(strike, { start, percent, delayMs }) {
    const { before, after, length } = starts[start];
    host.restore(start);
    host.takeRan();
    let timer: NodeJS.Timeout | undefined;
    const broken = await run(playbook, variablesOf(newChoices), (traffic, controller) => {
      if (traffic[measure] >= (length * percent) / 100) timer ??= setTimeout(strike, delayMs, controller);
    });
    clearTimeout(timer);
    host.signal('SIGCONT');
    host.sh('rm -f /srv/filler');
    const left = host.state();

    expect([0, 2, 4, 'SIGKILL'], 'it ends by itself, and with no crash').toContain(broken.ending);
    expect(broken.ran, 'no command runs twice').toEqual([...new Set(broken.ran)]);
    if (broken.ending === 0) expect(left, 'a run that succeeds has done everything').toEqual(after);
    for (const { result } of broken.done) {
      if (result.dest in after)
        expect(left[result.dest], `${result.dest} was reported as done`).toBe(after[result.dest]);
      if (result.cmd?.endsWith?.('/ran'))
        expect(broken.ran, 'it was reported as run').toContain(result.cmd.split(' ')[1]);
    }
    // The settings are edited line by line, and the database is the work of the playbook's own `echo >`.
    for (const path of Object.keys(after).filter(
      (each) => after[each].startsWith(' f') && each !== SETTINGS && each !== DATABASE,
    ))
      expect([before[path], after[path]], `${path} is whole`).toContain(left[path]);
    if (SETTINGS in left) expect(host.sh(`cat ${SETTINGS}`)).toMatch(/^(\w+ = (debug|info|1|512|30|north)\n)+$/);
    host.sh(`[ -s ${DATABASE} ] || rm -f ${DATABASE}`);

    expect((await run(playbook, variablesOf(newChoices))).ending, 'a rerun succeeds').toBe(0);
    expect(host.state(), 'a rerun converges, and leaves no stray file').toEqual(after);
    return broken.ending;
  }

  test.each(Object.keys(FAULTS))('nothing is lost when %s', { timeout: RUNS * 2 * HANG_MS }, async (fault) => {
    const point = fc.record({
      start: fc.constantFrom('bare', 'older'),
      percent: fc.integer({ min: 1, max: 99 }),
      delayMs: fc.nat(8),
    });
    const seed = SEED * 100 + Object.keys(FAULTS).indexOf(fault);
    const endings = [];
    const tryAt = async (chosen) => {
      const failing = (cause) => Promise.reject(new Error(`At ${JSON.stringify(chosen)}: ${cause.message}`, { cause }));
      endings.push(await trial(FAULTS[fault], chosen).catch(failing));
    };
    for (const chosen of fc.sample(point, { seed, numRuns: RUNS, unbiased: true })) await tryAt(chosen);
    // A fault between two requests does no harm. Go on until this one is known to bite.
    for (let percent = 30; percent < 60 && endings.every((ending) => ending === 0); percent += 2)
      await tryAt({ start: 'bare', percent, delayMs: 0 });

    if (process.env.FAULT_RUNS) process.stdout.write(`${playbook}, ${fault}: ${endings.join(' ')}\n`);
    expect(endings.filter((ending) => ending !== 0)).not.toEqual([]);
  });
});

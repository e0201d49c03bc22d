// The benchmarks that have targets. Each resolves to its times by runner, its checks, and what each task costs.
import { startRelay } from './delay.js';
import { measure, summary } from './measure.js';
import { planOfConverged, planOfFleet } from './plan/rows.js';
import { publicRoles } from './public.js';
import { faster, race, within } from './race.js';
import { floor, here, tsible } from './runners.js';
import { taskCosts } from './task-costs.js';
import { largeFile, trees } from './trees.js';

const DELAY_MS = 50;
const CONNECTIONS = 1000;

export const ROWS = {
  public: { title: 'Nine public roles, second run, 1 host', run: publicRoles },
  site: { title: 'site.yml, second run, 10 hosts', run: (bench) => withBridge(bench, 'site', 12) },
  bridged: { title: 'bridged.yml, second run, 10 hosts', run: (bench) => withBridge(bench, 'bridged', 1.5) },
  converge: { title: 'converge.yml, second run, 10 hosts', run: converge },
  first: { title: 'converge.yml, first run, 10 hosts', run: first },
  plan: { title: '--plan of converge.yml, converged, 10 hosts', run: planOfConverged },
  fleet: { title: '--plan of 1,000 SSH hosts in three variants, -f 200', run: planOfFleet },
  commands: { title: 'commands.yml, 10 hosts', run: commands },
  delay: { title: `converge.yml, second run, 1 host, ${DELAY_MS} ms delay`, run: delay },
  controller: { title: 'controller.yml, 1,000 hosts', run: controller },
  scale: { title: 'controller.yml, 10,000 hosts', run: scale },
  connections: { title: '10 commands, 1,000 SSH connections, -f 200', run: connections },
  single: { title: 'One local command with no facts', run: single },
  trees: { title: 'copy of 2,000 small files, 1 host', run: trees },
  large: { title: 'copy and fetch of 1 GiB, 1 host', run: largeFile },
};

/** The bridge uses the Ansible that is given for comparison. */
async function withBridge(bench, name, timesMitogen) {
  const lab = await bench.stage.lab();
  const args = play(name, lab.inventory);
  const command = tsible(args, bench.bridge);
  await measure(command, bench);
  const times = await race({ ...bench, lab }, { tsible: () => command }, [['mitogen', () => args]]);
  return { times, checks: [faster(times, 'mitogen', timesMitogen)] };
}

async function converge(bench) {
  const lab = await bench.stage.lab();
  const args = play('converge', lab.inventory);
  await measure(tsible(args), bench);
  const times = await race({ ...bench, lab }, { tsible: () => tsible(args), floor: () => floor('converge', lab) }, [
    ['mitogen', () => args],
    ['ansible', () => args],
  ]);
  return {
    times,
    checks: [faster(times, 'mitogen', 28), faster(times, 'ansible', 35), within(times, 'floor', 1.5)],
    tasks: await taskCosts(lab, { playbook: here('converge.yml') }),
  };
}

/** Each run sets up an application of another name, so that all find the same work to do on the same hosts. */
async function first(bench) {
  const lab = await bench.stage.lab();
  const args = () => [...play('converge', lab.inventory), '-e', `app_name=${bench.stage.fresh('app')}`];
  const times = await race({ ...bench, lab }, { tsible: () => tsible(args()) }, [['mitogen', args]]);
  const extraVars = { app_name: bench.stage.fresh('app') };
  return {
    times,
    checks: [faster(times, 'mitogen', 10)],
    tasks: await taskCosts(lab, { playbook: here('converge.yml'), extraVars }),
  };
}

async function commands(bench) {
  const lab = await bench.stage.lab();
  const args = play('commands', lab.inventory);
  const ours = { tsible: () => tsible(args), floor: () => floor('commands', lab) };
  const times = await race({ ...bench, lab }, ours, [['mitogen', () => args]]);
  return {
    times,
    checks: [faster(times, 'mitogen', 10), within(times, 'floor', 1.7)],
    tasks: await taskCosts(lab, { playbook: here('commands.yml') }),
  };
}

/** Both runs go through a relay, so the difference is the delay alone. */
async function delay(bench) {
  const { stage } = bench;
  const [host] = (await stage.lab()).hosts;
  const relays = await Promise.all([DELAY_MS, 0].map((ms) => startRelay(host, ms)));
  try {
    const name = `app_name=${stage.fresh('app')}`;
    const line = ({ port }) =>
      `h1 ansible_host=127.0.0.1 ansible_port=${port} ansible_ssh_extra_args='-o HostKeyAlias=${host.address}'`;
    const [far, near] = await Promise.all(
      relays.map(async (relay) => tsible([...play('converge', await stage.remote([line(relay)])), '-e', name])),
    );
    await measure(near, bench);
    const times = await race(bench, { tsible: () => far, 'no delay': () => near });
    const added = ((times.tsible.seconds - times['no delay'].seconds) * 1000) / DELAY_MS;
    return { times, checks: [{ name: "round trips' time added", value: added, most: 30 }] };
  } finally {
    for (const relay of relays) relay.stop();
  }
}

async function controller(bench) {
  const args = play('controller', bench.stage.local(1000));
  const times = await race(bench, { tsible: () => tsible(args) }, [['ansible', () => args]]);
  return { times, checks: [faster(times, 'ansible', 130)] };
}

async function scale(bench) {
  const on = async (hosts) => {
    const command = tsible(play('controller', bench.stage.local(hosts)));
    return (await race(bench, { tsible: () => command })).tsible;
  };
  const times = { tsible: await on(10_000), '1,000 hosts': await on(1000) };
  return { times, checks: [within(times, '1,000 hosts', 12), memory(times)] };
}

/** The servers' logs confirm that no two hosts shared a connection. */
async function connections(bench) {
  const lab = await bench.stage.lab();
  const args = [...play('commands', await bench.stage.logins(CONNECTIONS), 200), '-e', 'count=10'];
  const before = lab.logins();
  const run = await measure(tsible(args), { ...bench, lab, codes: [0, 2, 4] });
  const finished = Object.values(run.recap).filter(({ changed }) => changed === 1).length;
  const times = { tsible: summary([run]) };
  return {
    times,
    checks: [
      { name: 'hosts lost', value: CONNECTIONS - finished, most: 0 },
      { name: 'logins', value: lab.logins() - before, least: CONNECTIONS },
      memory(times),
    ],
  };
}

async function single(bench) {
  const args = [...play('single', bench.stage.local(1)), '-e', 'ansible_python_interpreter=/usr/bin/python3'];
  const times = await race(bench, { tsible: () => tsible(args) }, [['ansible', () => args]]);
  return { times, checks: [faster(times, 'ansible', 8)] };
}

function play(name, inventory, forks = 10) {
  return ['-i', inventory, '-f', String(forks), here(`${name}.yml`)];
}

function memory(times) {
  return { name: 'MB at the peak', value: times.tsible.megabytes, most: 499 };
}

// What a plan costs: beside the run that it stands for, and on many hosts.
import { measure, summary } from '../measure.js';
import { within } from '../race.js';
import { here, tsible } from '../runners.js';

const FLEET = 1000;
const PLAN_AS_JSON = ['--plan', '--output', 'json'];

/** A plan prints no recap, so it cannot enter a race. */
export async function planOfConverged(bench) {
  const lab = await bench.stage.lab();
  const args = ['-i', lab.inventory, '-f', '10', here('converge.yml')];
  await measure(tsible(args), bench);
  const { hosts } = JSON.parse((await measure(tsible([...PLAN_AS_JSON, ...args]), bench)).stdout);
  const changes = Object.values(hosts).flatMap(({ changes }) => changes.filter(({ isCertain }) => isCertain));
  const [plans, runs] = [[], []];
  while (plans.length < bench.runs) {
    plans.push(await measure(tsible(['--plan', ...args]), { ...bench, lab }));
    runs.push(await measure(tsible(args), { ...bench, lab }));
  }
  const times = { tsible: summary(plans), 'the run': summary(runs) };
  return { times, checks: [within(times, 'the run', 1.2), { name: 'changes', value: changes.length, most: 0 }] };
}

/** A plan keeps one state for all the names of a machine, so each host has a login of its own. */
export async function planOfFleet(bench) {
  const args = ['-i', await bench.stage.logins(FLEET), '-f', '200', here('plan/fleet.yml')];
  const text = await measure(tsible(['--plan', '--diff', ...args]), bench);
  const json = await measure(tsible([...PLAN_AS_JSON, '--diff', ...args]), bench);
  const { groups } = JSON.parse(json.stdout);
  const times = { tsible: summary([text]), 'as JSON': summary([json]) };
  const megabytes = Math.max(...Object.values(times).map((time) => time.megabytes));
  return {
    times,
    checks: [
      { name: 'groups', value: groups.length, least: 3, most: 3 },
      { name: 'hosts in them', value: groups.flatMap(({ hosts }) => hosts).length, least: FLEET, most: FLEET },
      { name: 'MB at the peak', value: megabytes, most: 499 },
    ],
  };
}

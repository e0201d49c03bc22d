// The results of one benchmark, as text.

/** A check whose rival was not given has no value, and is neither. */
export function verdictOf({ value, least = 0, most = Number.POSITIVE_INFINITY }) {
  if (value === undefined) return 'not measured';
  return value >= least && value <= most ? 'met' : 'MISSED';
}

export function printRow({ times = {}, roles = {}, checks = [], tasks = [], error }) {
  if (error !== undefined) console.log(`  FAILED: ${error}`);
  for (const [name, time] of Object.entries(times)) console.log(`  ${name.padEnd(12)}${timeText(time)}`);
  for (const [role, times] of Object.entries(roles)) {
    console.log(`  ${role}`);
    printRow({ times });
  }
  for (const check of checks) console.log(`  ${checkText(check)}`);
  if (tasks.length > 0) console.log('  round trips  processes  task (one host; the first includes the login)');
  for (const { name, roundTrips, processes } of tasks)
    console.log(`  ${String(roundTrips).padStart(11)}${String(processes).padStart(11)}  ${name}`);
}

export function checkText(check) {
  const { name, value, least, most } = check;
  const figure = value === undefined ? '-' : String(Number(value.toFixed(value < 10 ? 2 : 1)));
  const target = least === undefined ? `at most ${most}` : `${least === most ? 'exactly' : 'at least'} ${least}`;
  return `${figure.padStart(6)} ${name} (${target}): ${verdictOf(check)}`;
}

function timeText({ seconds, cpuSeconds, hostCpuSeconds, megabytes, allSeconds }) {
  const hosts = hostCpuSeconds === undefined ? '' : `, hosts' CPU ${hostCpuSeconds.toFixed(2)} s`;
  const all = allSeconds.length === 1 ? '' : ` (of ${allSeconds.map((time) => time.toFixed(2)).join(', ')})`;
  return `${seconds.toFixed(2).padStart(7)} s, controller's CPU ${cpuSeconds.toFixed(2)} s${hosts}, ${megabytes} MB${all}`;
}

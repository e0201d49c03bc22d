import { HOSTS } from './generate.js';
import { byHost } from './trace.js';

const row = (text, matches) => ({ doc: 'differences.md', row: text, matches });

/** For each place from which a task is reached: its name, and the keywords and sections around it. */
function* placesIn(data, around, roles) {
  if (Array.isArray(data)) for (const item of data) yield* placesIn(item, around, roles);
  if (typeof data !== 'object' || Array.isArray(data)) return;
  const applied = (data.include_tasks ?? data.include_role)?.apply;
  const keywords = {
    ...around,
    ...data,
    ...applied,
    hasRescue: around.hasRescue,
    hasAlways: around.hasAlways || 'always' in data,
  };
  if ('name' in data) yield { ...keywords, meta: data.meta };
  const role = data.role ?? (data.include_role ?? data.import_role)?.name;
  const files = role === undefined ? {} : roles[role];
  const inner = [
    data.pre_tasks,
    data.roles,
    data.tasks,
    data.post_tasks,
    data.handlers,
    data.always,
    (data.include_tasks ?? data.import_tasks)?.file,
  ];
  yield* placesIn(
    [inner, files['tasks/main'], files['tasks/other'], files['handlers/main'], files['meta/main']?.dependencies],
    keywords,
    roles,
  );
  yield* placesIn(data.block, { ...keywords, hasRescue: keywords.hasRescue || 'rescue' in data }, roles);
  yield* placesIn(data.rescue, { ...keywords, isInRescue: true }, roles);
}

/** Whether the runs agree up to a line of tsible's for which `test` holds. What follows from that line is not compared. */
function partAt({ ansible, tsible }, test) {
  const lines = tsible.detail.split('\n  ').slice(1);
  return lines.some((line, index) => {
    if (!test(line)) return false;
    const before = byHost(lines.slice(0, index));
    return HOSTS.every((host) => ansible[host].startsWith(before[host]));
  });
}

function partAtFailure(pair, holds) {
  const places = [...placesIn(pair.input.plays, {}, pair.input.roles)].filter(holds);
  return partAt(pair, (line) => places.some(({ name }) => new RegExp(`\\b${name}\\] (?:fatal|failed):`).test(line)));
}

function agreeOn({ ansible, tsible }, view) {
  return ansible.status === tsible.status && HOSTS.every((host) => view(ansible[host]) === view(tsible[host]));
}

/** The names of the dependencies that Ansible forgets it has run. */
function forgottenRoles(roles) {
  return Object.values(roles).flatMap((files) => {
    const [first] = files['meta/main']?.dependencies ?? [];
    return first?.tags?.includes('never') && files['handlers/main']?.length > 0 ? first.role : [];
  });
}

function withHostsSorted(trace) {
  return trace.replace(/(?<=\[)'h\d'(?:, 'h\d')+/g, (hosts) => hosts.split(', ').sort().join(', '));
}

/** Every task has the same outcomes, and only those that run once have them on other hosts. */
function runsOnceOnAnotherHost({ input, ansible, tsible }) {
  const names = [...placesIn(input.plays, {}, input.roles)].flatMap((place) =>
    place.run_once || place.add_host ? place.name : [],
  );
  const [theirs, ours] = [ansible, tsible].map(({ detail }) =>
    detail
      .split('\n  ')
      .filter((line) => !line.startsWith('PLAY RECAP'))
      .map((line) => (names.some((name) => line.includes(`${name}] `)) ? line.replace(/\[h\d/, '[') : line))
      .map(withHostsSorted)
      .sort()
      .join(),
  );
  return ansible.status === tsible.status && theirs === ours;
}

export const KNOWN = [
  row(
    'A dependency that has already run, if it has the tag `never` and is the first of a role with handlers',
    (pair) => {
      const names = forgottenRoles(pair.input.roles);
      const theirs = new RegExp(`\\n {2}(?:TASK \\[(?:${names.join('|')}) : |included: |PLAY RECAP).*`, 'g');
      const repeats = HOSTS.some((host) => pair.ansible[host].length > pair.tsible[host].length);
      return names.length > 0 && repeats && agreeOn(pair, (trace) => trace.replace(theirs, ''));
    },
  ),
  row('A failed `run_once` task, or `add_host`, in a block', (pair) =>
    partAtFailure(
      pair,
      (place) => (place.run_once || place.add_host) && (place.hasRescue || place.hasAlways || place.force_handlers),
    ),
  ),
  row(
    'The flush after one whose failed handler was rescued',
    (pair) =>
      [...placesIn(pair.input.plays, {}, pair.input.roles)].some(
        ({ meta, hasRescue }) => meta === 'flush_handlers' && hasRescue,
      ) && partAt(pair, (line) => /^RUNNING HANDLER .* fatal:/.test(line)),
  ),
  row('A failure that is rescued under `any_errors_fatal`', (pair) =>
    partAtFailure(pair, (place) => place.any_errors_fatal && place.hasRescue),
  ),
  row('`max_fail_percentage` with a failure in a block that has `always`, or under `force_handlers`', (pair) =>
    partAtFailure(pair, (place) => 'max_fail_percentage' in place && (place.hasAlways || place.force_handlers)),
  ),
  row(
    '`meta: end_host` in a block, import or role within `rescue`',
    (pair) =>
      pair.ansible.status === 2 &&
      partAtFailure(pair, (place) => place.hasRescue) &&
      [...placesIn(pair.input.plays, {}, pair.input.roles)].some(
        ({ meta, isInRescue }) => /^end_(?:host|play|batch)$/.test(meta) && isInRescue,
      ),
  ),
  row(
    '`meta: end_batch` in the last batch, after another host has failed',
    (pair) =>
      [...placesIn(pair.input.plays, {}, pair.input.roles)].some(({ meta }) => meta === 'end_batch') &&
      pair.ansible.status === 0 &&
      pair.tsible.status === 2 &&
      / failed=[1-9]/.test(pair.ansible.detail) &&
      HOSTS.every((host) => pair.ansible[host] === pair.tsible[host]),
  ),
  row(
    '`ansible_current_hosts` and `ansible_failed_hosts`, if a host failed in an earlier play, together with another host, or in a block that has `always`',
    (pair) =>
      / fatal: | failed: /.test(pair.tsible.detail) &&
      agreeOn(pair, (trace) => trace.replace(/"current \[.*?\] \[.*?\]"/g, '')),
  ),

  row(
    'A group that `group_by` changes, read by a later host in the same task',
    (pair) =>
      [...placesIn(pair.input.plays, {}, pair.input.roles)].some(
        (place) => place.group_by && /groups/.test(place.delegate_to),
      ) && agreeOn(pair, (trace) => trace.replace(/(?<=\[h\d) -> h\d/g, '')),
  ),
  row(
    'The order of hosts in a later batch of `serial`, after `group_by` or `add_host`',
    (pair) =>
      [...placesIn(pair.input.plays, {}, pair.input.roles)].some(
        (place) => (place.group_by || place.add_host) && 'serial' in place,
      ) &&
      (agreeOn(pair, withHostsSorted) || runsOnceOnAnotherHost(pair)),
  ),
  row(
    'The lines of a loop of `add_host` or `group_by`',
    (pair) =>
      /"(?:add_host|group_by)"/.test(JSON.stringify(pair.input)) &&
      agreeOn(pair, (trace) =>
        trace.replace(/(?:\n {2}TASK \[[^\]]*\] \w+: \[[^\]]*\] => \(item=.*)+/g, (items) =>
          items.split('\n').sort().join('\n'),
        ),
      ),
  ),
  row(
    'The lines of a `group_by` loop, and the summary line of a failed `debug` loop, with a templated `delegate_to`',
    (pair) =>
      / -> \{\{/.test(HOSTS.map((host) => pair.ansible[host]).join()) &&
      agreeOn(pair, (trace) => trace.replace(/(?<=\[h\d) -> .*?(?=\]: FAILED|\] => \(item=)/g, '')),
  ),
];

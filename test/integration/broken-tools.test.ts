// Each program that tsible's scripts use is made to fail in turn. A task may then fail, but may not succeed and be wrong.
// CI tries a few programs, and ALL_TOOLS=1 tries all.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { embedded } from '../support/library.js';
import { startNamespaces } from '../support/real-hosts.js';
import { useSshLab } from '../support/ssh-lab.js';

const FEW = 'sha1sum readlink find';
const OTHERS = `apt-config apt-get awk cat chmod chown cp crontab date dd dpkg-query getent grep gzip head id install ip ln ls mkdir
mv rm sed stat sync tar touch tr uname unzip wc`;
const PROGRAMS = `${FEW} ${process.env.ALL_TOOLS ? OTHERS : ''}`.match(/\S+/g);

const FACTS = [
  'system',
  'hostname',
  'fqdn',
  'distribution',
  'pkg_mgr',
  'memtotal_mb',
  'all_ipv4_addresses',
  'default_ipv4',
  'user_dir',
];
/** For each task that reads, the parts of its result that must not change. */
const READINGS = {
  stat: ({ stat }) => [stat.exists, stat.size, stat.checksum, stat.pw_name],
  link: ({ stat }) => [stat.lnk_target, stat.lnk_source],
  find: ({ files }) => files.map(({ path, checksum }) => [path, checksum]).sort(),
  slurp: ({ content }) => content.length,
  guard: ({ changed }) => changed,
  getent: ({ ansible_facts }) => ansible_facts,
  present: ({ changed }) => changed,
  packages: ({ ansible_facts }) => ansible_facts.packages.bash,
  facts: ({ ansible_facts }) => [
    FACTS.map((name) => ansible_facts[`ansible_${name}`]),
    ansible_facts.ansible_date_time?.year,
    ansible_facts.ansible_mounts?.length,
  ],
};

const { lab, asRoot } = useSshLab(startNamespaces);
const read = (name) => readFileSync(new URL(`broken-tools/${name}`, import.meta.url), 'utf8');

/** The stand-in is on the tasks' PATH, so the login and sudo still have the real program. */
async function run({ broken, check = false } = {}) {
  const tree = Object.fromEntries(Array.from({ length: 20 }, (_, at) => [`tree/sub/${at}`, 'new']));
  const environment = `  environment: {PATH: "/broken/${broken}:/usr/sbin:/usr/bin"}\n`;
  const { start } = embedded({ 'play.yml': read('tasks.yml') + environment, ...tree, 'tree/large.txt': 'new' });
  const { hosts } = await start({ inventory: lab.inventory, check }).result;
  expect(hosts.h1.counts.unreachable).toBe(0);
  return hosts.h1.tasks.map(({ task, status, result }) => ({
    task: `${task.position.line}: ${task.name}`,
    status,
    reading: status === 'failed' ? undefined : READINGS[task.name]?.(result),
  }));
}

const reset = () => asRoot('bash -c "$1"', [read('reset.sh')]);
let right: Awaited<ReturnType<typeof run>>;

test('with every program working, each task makes its change', async () => {
  await asRoot(
    `for name; do mkdir -p /broken/$name; printf '#!/bin/sh\\necho "%s: broken" >&2; exit 1\\n' $name >/broken/$name/$name; done; chmod -R 755 /broken`,
    PROGRAMS,
  );
  await reset();

  right = await run();

  expect(right.filter(({ status, reading }) => reading === undefined && status !== 'changed')).toEqual([]);
});

test.each(PROGRAMS)('without a working %s, no task succeeds with its work undone or a wrong answer', async (broken) => {
  await reset();

  const tasks = await run({ broken });

  const afterwards = await run({ check: true });
  const wrong = tasks.flatMap(({ task, status, reading }, at) => {
    if (status === 'failed') return [];
    if (right[at].reading !== undefined)
      return JSON.stringify(reading) === JSON.stringify(right[at].reading) ? [] : { task, reading };
    return status === 'changed' && ['ok', 'skipped'].includes(afterwards[at].status)
      ? []
      : { task, status, afterwards: afterwards[at].status };
  });
  expect(wrong).toEqual([]);
});

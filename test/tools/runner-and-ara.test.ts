// ansible-runner starts each playbook, under Ansible and under tsible, while ARA records it in a real server.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { librariesOf, projectUnder } from '../support/tools.js';

const run = promisify(execFile);
const ARA = librariesOf('ara-1.5.8');

const playbook = (serial) => `- name: Release
  hosts: all
  serial: ${serial}
  gather_facts: false
  vars: {ara_playbook_name: release}
  roles: [web]
  tasks:
    - {name: Reach, ping: }
    - {name: Loop, command: "echo {{ item }}", loop: [1, 2], when: item != 2, notify: [Restart, Reload], tags: looped}
    - {name: Only web, debug: {msg: here}, when: inventory_hostname == 'web'}
    - block:
        - {name: Break, command: "test {{ item }} = web", loop: [web, "{{ inventory_hostname }}"]}
      rescue:
        - {name: Mend, debug: {msg: mended}, delegate_to: localhost}
    - include_tasks: more.yml
    - meta: flush_handlers
    - {name: Retry, command: "false", retries: 1, delay: 0, ignore_errors: true}
    - {name: Hidden, debug: {msg: amber-falcon}, no_log: true, changed_when: true, notify: Reload}
  handlers:
    - {name: Reload, debug: {msg: reloaded}}
    - {name: Restart, debug: {msg: restarted}}
`;

// The path is not set through PYTHONPATH, which the playbook's command would inherit.
const JOB = `import json, sys
sys.path.insert(0, ${JSON.stringify(librariesOf('ansible-runner-2.3.1'))})
import ansible_runner
job = ansible_runner.run(private_data_dir='.', playbook='site.yml', quiet=True)
print(json.dumps({'status': job.status, 'rc': job.rc, 'stats': job.stats, 'events': list(job.events)}))
`;

let address: string;
let stop = () => {};

beforeAll(async () => {
  const base = mkdtempSync(join(tmpdir(), 'ara-'));
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const place = `127.0.0.1:${probe.address().port}`;
  probe.close();
  const env = {
    HOME: base,
    ARA_BASE_DIR: base,
    ARA_TIME_ZONE: 'UTC',
    PYTHONPATH: `${ARA}:${librariesOf('ara-server-1.5.8')}`,
  };
  await run('/usr/bin/python3', ['-m', 'ara.server', 'migrate'], { env });
  const server = spawn('/usr/bin/python3', ['-m', 'ara.server', 'runserver', '--noreload', place], {
    env,
    stdio: 'ignore',
  });
  stop = () => {
    server.kill();
    rmSync(base, { recursive: true, force: true });
  };
  address = `http://${place}`;
  await vi.waitFor(() => list('playbooks'), { timeout: 120_000, interval: 250 });
});
afterAll(() => stop());

async function list(kind, query = '') {
  const { results } = await (await fetch(`${address}/api/v1/${kind}?limit=1000&order=id&${query}`)).json();
  return results.sort((a, b) => a.id - b.id);
}

async function observe(runner, serial) {
  const { folder, env } = projectUnder(runner, {
    'job.py': JOB,
    'refusing-ssh': '#!/bin/sh\necho Connection refused >&2\nexit 255\n',
    'inventory/hosts': `web ansible_connection=local
db ansible_connection=local
gone ansible_ssh_executable="{{ playbook_dir }}/../refusing-ssh"\n`,
    'project/site.yml': playbook(serial),
    'project/more.yml': '- {name: Included, debug: {msg: more}}',
    'project/roles/web/tasks/main.yml': '- {name: In a role, debug: {msg: hello}}',
  });
  Object.assign(env, {
    PYTHONPATH: ARA,
    ANSIBLE_CALLBACK_PLUGINS: `${ARA}/ara/plugins/callback`,
    ARA_API_CLIENT: 'http',
    ARA_API_SERVER: address,
  });
  const { stdout } = await run('/usr/bin/python3', ['job.py'], { cwd: folder, env, maxBuffer: 2 ** 26 });
  const { events, ...ending } = JSON.parse(stdout);
  expect(stdout).not.toContain('amber-falcon');
  return { ending, events: events.flatMap(describeEvent), ...(await araRecords(folder)) };
}

/** The kinds that are left out hold the text of warnings and errors, whose wording is each tool's own. */
function describeEvent({ event, event_data: data }) {
  if (!/^(?:playbook|runner)_/.test(event)) return [];
  const { host, task, handler, role, task_action: action, res, ignore_errors: ignored } = data;
  return {
    event,
    host,
    task,
    handler,
    role,
    action,
    changed: res?.changed,
    item: res?.item,
    ignored: Boolean(ignored),
  };
}

async function araRecords(folder) {
  const [{ id, name, status }] = await list('playbooks', `path=${folder}`);
  const [plays, tasks, hosts, results] = await Promise.all(
    ['plays', 'tasks', 'hosts', 'results'].map((kind) => list(kind, `playbook=${id}`)),
  );
  const nameIn = (records, wanted) => records.find((record) => record.id === wanted).name;
  return {
    records: {
      playbook: [name, status],
      plays: plays.map((each) => [each.name, each.status]),
      tasks: tasks.map((each) => [each.name, each.action, each.lineno, each.handler, each.tags, each.status]),
      hosts: hosts
        .map((each) => [each.name, each.ok, each.changed, each.failed, each.skipped, each.unreachable])
        .sort(),
    },
    results: results.map((each) => ({
      host: nameIn(hosts, each.host),
      task: nameIn(tasks, each.task),
      status: each.status,
      changed: each.changed,
      ignored: each.ignore_errors,
    })),
  };
}

test("with one host at a time, the events and the records equal Ansible's, in order", async () => {
  const [ours, ansibles] = [await observe('tsible', 1), await observe('ansible', 1)];
  expect(ours).toEqual(ansibles);
  expect([ours.ending.rc, ours.events.length, ours.results.length]).toEqual([4, 106, 27]);
});

test("with all hosts at once, they equal Ansible's but for which host finishes a task first", async () => {
  const byHost = (records) => ['web', 'db', 'gone'].map((name) => records.filter(({ host }) => host === name));
  const comparable = ({ events, results, ...others }) => ({
    ...others,
    // A host's own events, among those of the playbook.
    events: ['web', 'db', 'gone'].map((name) =>
      events.filter(({ host, event }) => host === name || !event.startsWith('runner_')),
    ),
    results: byHost(results),
  });
  const [ours, ansibles] = [await observe('tsible', 3), await observe('ansible', 3)];
  expect(comparable(ours)).toEqual(comparable(ansibles));
  expect([ours.ending.rc, ours.events.length, ours.results.length]).toEqual([4, 89, 27]);
});

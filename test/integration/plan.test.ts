// `--plan` on a real host with systemd, beside the run that follows it.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import type { Plan, PlanChange } from 'tsible';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { ANSIBLE_BIN } from '../support/ansible.js';
import { compareAnswers, compareFiles } from '../support/plan-comparison.js';
import { recordTree, treeDifferences } from '../support/plan-tree.js';
import { play, project } from '../support/project.js';
import { startSystemdHosts } from '../support/systemd-hosts.js';

const pathOf = (path: string): string => fileURLToPath(new URL(path, import.meta.url));
const CONVERGE = pathOf('../../bench/converge.yml');
const SHOP = pathOf('plan/shop.yml');
const [NOTHING_TO_DO, FAILS, UNREACHABLE, CHANGES] = [0, 2, 4, 10];

let lab: Awaited<ReturnType<typeof startSystemdHosts>>;
let host: (typeof lab.hosts)[number];

beforeAll(async () => {
  lab = await startSystemdHosts(1);
  [host] = lab.hosts;
  await host.sh(readFileSync(pathOf('plan/prepare.sh'), 'utf8'));
});

afterAll(() => lab?.stop());

/** Each plan is also checked to leave the host's files alone. */
function onLab(playbook: string, files: Record<string, string> = {}) {
  const { env, runAsync } = project(files);
  env.TSIBLE_BRIDGE = ANSIBLE_BIN;
  const run = (flags: string) => runAsync(`tsible-playbook -i ${lab.inventory} ${flags} ${playbook}`);
  return {
    async plan(flags = '--detailed-exit-code'): Promise<Plan & { status: number }> {
      const before = await recordTree(host);
      const { status, stdout } = await run(`--plan --output json ${flags}`);
      expect(treeDifferences(before, await recordTree(host))).toEqual([]);
      return { ...JSON.parse(stdout), status };
    },
    async apply(expectedStatus = 0): Promise<unknown[]> {
      const { status, stdout, output } = await run('--output jsonl');
      expect(status, output.slice(-3000)).toBe(expectedStatus);
      return JSON.parse(`[${stdout.trim().replaceAll('\n', ',')}]`);
    },
  };
}

function namesWith(verdict: string, plan: Plan, events: unknown[]): string[] {
  return compareAnswers(plan, events)
    .filter((pair) => pair.verdict === verdict)
    .map(({ task }) => task.name);
}

async function differingFiles(plan: Plan): Promise<unknown[]> {
  return (await compareFiles(plan.hosts.h1.changes, host)).filter(({ differences }) => differences.length > 0);
}

function certainChanges(plan: Plan): string[] {
  const lineOf = ({ action, kind, name, fields }: PlanChange): string =>
    [action, kind, name, ...(action === 'update' ? fields.map((field) => `${field.name}=${field.after}`) : [])].join(
      ' ',
    );
  return plan.hosts.h1.changes.filter(({ isCertain }) => isCertain).map(lineOf);
}

test('the record of the tree shows a new file, an edit, a mode and a removal', async () => {
  await host.sh('mkdir /srv/tree; cd /srv/tree; echo a | tee edited private removed same');
  const before = await recordTree(host);

  await host.sh(
    `cd /srv/tree; echo b > edited; touch -r same edited /run/new /usr/share/new; chmod 600 private; rm removed`,
  );

  const found = treeDifferences(before, await recordTree(host));
  expect(Object.fromEntries(found.map(({ path, difference }) => [path, difference]))).toEqual({
    '/run/new': 'written',
    '/usr/share/new': 'written',
    '/srv/tree/edited': expect.stringContaining('checksum'),
    '/srv/tree/private': 'mode',
    '/srv/tree/removed': 'removed',
  });
});

test("on a fresh host, the plan of the benchmark's role agrees with the run", async () => {
  const converge = onLab(CONVERGE);

  const plan = await converge.plan('');
  const events = await converge.apply();

  expect(plan).toMatchObject({ status: 0, verdict: 'changes' });
  expect(namesWith('wrong', plan, events)).toEqual([]);
  expect(namesWith('open', plan, events)).toEqual(['app : Confirm the result']);
  expect(certainChanges(plan)).toEqual(
    expect.arrayContaining(['create user ledger', 'create file /srv/ledger/conf/sites/api.conf']),
  );
  expect(await differingFiles(plan)).toEqual([]);
});

test('on a converged host, the plan shows ten planted drifts and their handler, and no other change', async () => {
  const shop = onLab(SHOP);
  await shop.apply();
  const converged = await shop.plan();
  expect(certainChanges(converged)).toEqual([]);
  expect(converged).toMatchObject({ status: NOTHING_TO_DO, verdict: 'nothing-to-do' });

  await host.sh(`cd /srv/shop
    sed -i 's/workers = 4/workers = 1/' conf/web.ini
    chmod 777 log
    chown root data/about
    chgrp root data/prices
    rm data/terms
    ln -sfn /srv/shop/releases/1 current
    dpkg --remove shop-tools
    systemctl stop mailer
    systemctl disable indexer
    usermod --shell /bin/bash courier`);
  const drifted = await shop.plan();

  expect(certainChanges(drifted).sort()).toEqual([
    'create file /srv/shop/data/terms',
    'create package shop-tools',
    'restart service web',
    'update file /srv/shop/conf/web.ini',
    'update file /srv/shop/current target=/srv/shop/releases/2',
    'update file /srv/shop/data/about owner=shop',
    'update file /srv/shop/data/prices group=shop',
    'update file /srv/shop/log mode=0750',
    'update service indexer enabled=yes',
    'update service mailer state=started',
    'update user courier shell=/usr/sbin/nologin',
  ]);
  expect(drifted.hosts.h1.changes.find(({ name }) => name.endsWith('web.ini'))?.diff).toContain(
    '-workers = 1\n+workers = 4\n',
  );
  expect(drifted.status).toBe(CHANGES);

  const events = await shop.apply();
  expect(namesWith('wrong', drifted, events)).toEqual([]);
  expect(await differingFiles(drifted)).toEqual([]);
  expect((await shop.plan()).status).toBe(NOTHING_TO_DO);
});

test("whether a new package's service runs is unknown, but its restart is a change either way", async () => {
  const gateway = onLab('--become play.yml', {
    'play.yml': play(
      `- {name: facts, package_facts: }
- {name: install, apt: {name: gateway-server}}
- {name: unit, copy: {dest: /etc/systemd/system/gateway.service, content: "[Service]\\nExecStart=/bin/sleep 1d\\n"}}
- {name: start, service: {name: gateway, state: started}}
- {name: restart, service: {name: gateway, state: restarted}}
- {name: enable, service: {name: gateway, enabled: true}}
- {name: try, service: {name: server, state: restarted}, failed_when: false}`,
      'all',
    ),
  });

  const plan = await gateway.plan();
  const events = await gateway.apply();

  expect(namesWith('right', plan, events)).toEqual(['facts', 'install', 'unit', 'restart']);
  expect(namesWith('open', plan, events)).toEqual(['start', 'enable', 'try']);
});

test('a bridged module runs in its check mode, and is marked once it may depend on the plan', async () => {
  const bridged = onLab('play.yml', {
    'library/setting.py': readFileSync(pathOf('../../bench/library/setting.py'), 'utf8'),
    'play.yml': play(
      `- setting: {path: /home/deploy/first.json, key: a, value: b}
- copy: {dest: /home/deploy/second.json, content: '{"a": "b"}'}
- setting: {path: /home/deploy/second.json, key: a, value: b}`,
      'all',
    ),
  });

  const [first, , second] = (await bridged.plan()).hosts.h1.answers;

  expect(first.answer).toBe('change');
  expect(first.mayDependOnPlan).toBeUndefined();
  expect(second.mayDependOnPlan).toBe(true);
});

test('a bridged module that fails for want of a planned file makes that file unsure', async () => {
  const bridged = onLab('--become play.yml', {
    'library/stamp.py': `import os
from ansible.module_utils.basic import AnsibleModule
module = AnsibleModule(dict(name={}), supports_check_mode=True)
path = '/etc/%s.conf' % module.params['name']
if not os.path.exists(path):
    module.fail_json(msg='Cannot open ' + path + '.')
module.exit_json(changed=True)
`,
    'play.yml': play(
      `- copy: {dest: /etc/stamped.conf, content: a}
- stamp: {name: stamped}
- group: {name: clerks}`,
      'all',
    ),
  });

  const plan = await bridged.plan();

  expect(plan.hosts.h1.answers.map(({ answer }) => answer)).toEqual(['change', 'unknown', 'change']);
  expect(certainChanges(plan)).toEqual(['create group clerks']);
});

test('a task that forgot become is sure to fail, in a directory that is only planned too', async () => {
  const forgetful = onLab('play.yml', {
    'play.yml': play(
      `- {file: {path: /etc/forgotten, state: directory, mode: "0755"}, become: true}
- copy: {dest: /etc/forgotten/a.conf, content: a}`,
      'all',
    ),
  });

  const plan = await forgetful.plan('');

  expect(plan).toMatchObject({ status: FAILS, verdict: 'fails' });
  expect(plan.hosts.h1.answers.map(({ answer }) => answer)).toEqual(['change', 'error']);
  expect(namesWith('right', plan, await forgetful.apply(FAILS))).toHaveLength(2);
});

test('an unreachable host is "cannot tell", though the other has nothing to do', async () => {
  const partly = onLab('-i closed play.yml', {
    closed: `[lab]\nclosed ansible_host=${host.address} ansible_port=1\n`,
    'play.yml': play('- file: {path: /etc, state: directory}', 'all'),
  });

  const plan = await partly.plan();

  expect(plan).toMatchObject({ status: UNREACHABLE, verdict: 'cannot-tell' });
  expect(plan.hosts).toMatchObject({ h1: { verdict: 'nothing-to-do' }, closed: { verdict: 'cannot-tell' } });
  expect(plan.hosts.closed.unreachable?.message).toMatch(/refused/i);
});

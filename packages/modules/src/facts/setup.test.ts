import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { hostname, release, tmpdir, totalmem } from 'node:os';
import { join } from 'node:path';
import { toJson } from '@tsible/core/module';
import { localHost, runModule } from '@tsible/core/testing';
import { expect, onTestFinished, test } from 'vitest';
import { dateTimeOf } from './date-time.js';
import { processorFacts } from './hardware.js';
import { packageManagerOf } from './managers.js';
import { networkFacts } from './network.js';
import { setup } from './setup.js';
import { storageFacts } from './storage.js';
import { chooseCollectors } from './subsets.js';
import { virtual } from './virtual.js';

const mapOf = (record) => new Map(Object.entries(record));
const surveyOf = ({ files = {}, paths = [], links = {}, probes = {} }) => ({
  files: mapOf(files),
  paths: new Set(paths),
  links: mapOf(links),
  probes: mapOf(probes),
  usage: new Map(),
});

function open() {
  const host = localHost();
  onTestFinished(() => host.close());
  return host;
}

test('all facts of this machine take one round trip', async () => {
  const host = open();

  const { ansible_facts: facts } = await runModule(setup, { host });

  expect(facts).toMatchObject({
    ansible_kernel: release(),
    ansible_nodename: hostname(),
    ansible_user_uid: process.getuid(),
  });
  expect(facts.ansible_memtotal_mb).toBe(Math.floor(totalmem() / 2 ** 20));
  expect(host.roundTrips).toBe(1);
});

test('a local fact that fails or cannot be read is a warning, and spoils no other', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'tsible facts '));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, 'bad.fact'), 'no structure');
  writeFileSync(join(folder, 'dos.fact'), '\ufeff[a]\r\nKey: 1\r\n  2\r\n');
  writeFileSync(join(folder, 'fails.fact'), '#!/bin/sh\necho oops >&2; exit 3', { mode: 0o755 });
  const warnings = [];

  const result = await runModule(setup, {
    host: open(),
    params: { fact_path: folder },
    warn: (text) => warnings.push(text),
  });

  expect(toJson(result.ansible_facts.ansible_local.get('dos'))).toBe('{"a": {"key": "1\\n2"}}');
  expect(warnings).toEqual([expect.stringContaining('bad.fact'), expect.stringContaining('rc: 3, err: oops')]);
});

test.each([
  [['!all', '!min'], []],
  [
    ['!all', '!min', 'default_ipv4'],
    ['network', 'platform', 'distribution'],
  ],
  [['!all', '!min', 'user'], ['user']],
])('the subsets %j gather %j', (subsets, names) => {
  expect(chooseCollectors(subsets).map(({ name }) => name)).toEqual(names);
});

test('local time is that of the host, and the ISO times are in UTC', () => {
  expect(dateTimeOf('1700000000|123456789|-0330|NST|46\n', 'NDT')).toMatchObject({
    date: '2023-11-14',
    time: '18:43:20',
    weekday: 'Tuesday',
    iso8601_micro: '2023-11-14T22:13:20.123456Z',
    tz_dst: 'NDT',
  });
});

test('sockets, cores and threads are counted', () => {
  const thread = (at) => `processor\t: ${at}\nphysical id\t: ${at >> 2}\nsiblings\t: 4\ncpu cores\t: 2\n\n`;
  const counts = { processor_count: 2, processor_cores: 2, processor_threads_per_core: 2, processor_vcpus: 8 };
  expect(processorFacts([0, 1, 2, 3, 4, 5, 6, 7].map(thread).join(''), 'x86_64')).toMatchObject(counts);
});

test.each([
  ['ID=rocky', ['/usr/bin/apt-get', '/usr/bin/dnf', '/usr/bin/yum'], {}, 'dnf'],
  ['ID=fedora', ['/usr/bin/dnf'], { '/usr/bin/dnf': 'dnf5' }, 'dnf5'],
  ['ID=amzn', ['/usr/bin/yum'], {}, 'yum'],
  ['ID=debian', ['/usr/bin/apt-get', '/usr/bin/dnf'], {}, 'apt'],
  ['ID=alpine', ['/sbin/apk'], {}, 'apk'],
])('%s with %j and %j uses %s', (os, paths, links, expected) => {
  expect(packageManagerOf(surveyOf({ files: { '/etc/os-release': os }, paths, links }))).toBe(expected);
});

test('the default address is the source of the outward route, and further addresses are secondaries', () => {
  const ip = `2: br-0    inet 10.1.2.3/20 brd 10.1.15.255 scope global dynamic br-0\\       valid_lft 5sec
2: br-0    inet 10.1.2.4/20 scope global secondary br-0\\       valid_lft forever
8.8.8.8 via 10.1.0.1 dev br-0 src 10.1.2.3 uid 0 \\    cache`;
  const files = { '/sys/class/net/br-0/mtu': '1500\n', '/sys/class/net/br-0/bridge/bridge_id': '8000.1\n' };

  expect(networkFacts(surveyOf({ files, paths: ['/sys/class/net/br-0/brif/eth0'], probes: { ip } }))).toMatchObject({
    interfaces: ['br-0'],
    default_ipv4: {
      address: '10.1.2.3',
      gateway: '10.1.0.1',
      netmask: '255.255.240.0',
      network: '10.1.0.0',
      mtu: 1500,
    },
    default_ipv6: {},
    br_0: { type: 'bridge', interfaces: ['eth0'], ipv4_secondaries: [{ address: '10.1.2.4' }] },
  });
});

test('a partition has its size, its holders and the UUID that its mount shows too', () => {
  const survey = surveyOf({
    files: {
      '/proc/mounts': 'proc /proc proc rw 0 0\n/dev/sda1 /my\\040data ext4 rw 0 0\n',
      '/sys/block/sda/sda1/start': '2048\n',
      '/sys/block/sda/sda1/size': '2097152\n',
      '/sys/block/dm-0/dm/name': 'vg-root\n',
    },
    paths: ['/sys/block/sda/sda1/holders/dm-0'],
    links: { '/dev/disk/by-uuid/1234': '../../sda1' },
  });

  expect(storageFacts(survey)).toMatchObject({
    devices: { sda: { partitions: { sda1: { size: '1.00 GB', uuid: '1234', holders: ['vg-root'] } } } },
    mounts: [{ mount: '/my data', uuid: '1234' }],
  });
});

test.each([
  [{ '/proc/1/environ': 'container=other\0', '/run/systemd/container': 'other\n' }, 'container'],
  [{ '/run/systemd/container': 'other\n' }, 'other'],
])("the first process's environment, where it can be read, names a container before systemd does", (files, type) => {
  expect(virtual.collect(surveyOf({ files })).virtualization_type).toBe(type);
});

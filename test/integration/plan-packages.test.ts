// Plans of packages, services and new users on a real host, beside the runs that follow them.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { planThenApply } from '../support/plan-then-apply.js';
import { startSystemdHosts } from '../support/systemd-hosts.js';

const REPOSITORY = `set -e
mkdir -p /srv/packages /tmp/web/DEBIAN /tmp/web/etc/web /tmp/library/DEBIAN; cd /srv/packages
control() { printf 'Package: %s\\nVersion: 1.0\\nArchitecture: all\\nMaintainer: a <a@example.test>\\nDescription: x\\n' "$1"; }
control library > /tmp/library/DEBIAN/control
{ control web; echo 'Depends: library'; } > /tmp/web/DEBIAN/control
echo port=80 > /tmp/web/etc/web/web.conf
for name in web library; do
  dpkg-deb -b /tmp/$name $name.deb >/dev/null
  printf '%s\\nFilename: ./%s.deb\\nSize: %s\\nSHA256: %s\\n\\n' "$(dpkg-deb -f $name.deb)" $name "$(wc -c < $name.deb)" "$(sha256sum < $name.deb | cut -c-64)"
done > Packages
rm -f /etc/apt/sources.list.d/*
echo 'deb [trusted=yes] file:/srv/packages ./' > /etc/apt/sources.list
apt-get update`;

let lab: Awaited<ReturnType<typeof startSystemdHosts>>;

beforeAll(async () => {
  lab = await startSystemdHosts(1);
  await lab.hosts[0].sh(REPOSITORY);
});

afterAll(() => lab?.stop());

test('a planned package is there for later tasks, with its dependency, and the files that it brings are unknown', async () => {
  const { answers, certain } = await planThenApply(
    lab,
    `
- {name: install, package: {name: web}}
- {name: dependency, apt: {name: library}}
- {name: hold, dpkg_selections: {name: web, selection: hold}}
- {name: facts, package_facts: }
- {name: seen, assert: {that: "'web' in ansible_facts.packages"}}
- {name: edit, lineinfile: {path: /etc/web/web.conf, line: port=80}}
- {name: into its folder, copy: {dest: /etc/web/extra.conf, content: x}}
- {name: elsewhere, copy: {dest: /root/notes, content: x}}
- {name: misspelt, apt: {name: wbe}, ignore_errors: true}`,
  );

  expect(answers).toEqual({
    install: 'change',
    dependency: 'no-change',
    hold: 'change',
    facts: 'no-change',
    seen: 'no-change',
    edit: 'waits on install',
    'into its folder': 'waits on install',
    elsewhere: 'change',
    misspelt: 'waits on install',
  });
  expect(certain).toEqual([
    'create package library',
    'create package web',
    'update setting dpkg selection of web',
    'create file /root/notes',
  ]);
});

test('a service whose unit file is only planned can be started, and a new user can be become', async () => {
  const { answers, certain } = await planThenApply(
    lab,
    `
- {name: user, user: {name: worker}}
- {name: own file, copy: {dest: ~/state, content: x}, become_user: worker}
- {name: foreign file, copy: {dest: /etc/foreign, content: x}, become_user: worker, ignore_errors: true}
- name: unit
  copy:
    dest: /etc/systemd/system/worker.service
    content: "[Service]\\nExecStart=/bin/sleep infinity\\n[Install]\\nWantedBy=multi-user.target\\n"
- {name: start, systemd: {name: worker, state: started, enabled: true, daemon_reload: true}}
- {name: again, service: {name: worker.service, state: started, enabled: true}}
- {name: missing, service: {name: nothing, state: started}}`,
  );

  expect(answers).toEqual({
    user: 'change',
    'own file': 'change',
    'foreign file': 'no-change',
    unit: 'change',
    start: 'change',
    again: 'no-change',
    missing: 'error',
  });
  expect(certain).toEqual(expect.arrayContaining(['update service worker', 'create file /home/worker/state']));
});

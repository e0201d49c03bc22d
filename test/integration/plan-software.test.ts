// Plans of git, pip, archives, package files and dnf on a real host, beside the runs that follow them.
import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { planThenApply } from '../support/plan-then-apply.js';
import { startSystemdHosts } from '../support/systemd-hosts.js';

let lab: Awaited<ReturnType<typeof startSystemdHosts>>;

beforeAll(async () => {
  lab = await startSystemdHosts(1);
  await lab.hosts[0].sh(readFileSync(new URL('plan/software.sh', import.meta.url), 'utf8'));
});

afterAll(() => lab?.stop());

test('git fetches nothing and stores no host key, and the files of a clone that moves are unknown', async () => {
  const { answers } = await planThenApply(
    lab,
    `
- {name: occupied, git: {repo: /srv/t/repo, dest: /opt/full}, ignore_errors: true}
- {name: current, git: {repo: /srv/t/repo, dest: /opt/current}}
- {name: revision, git: {repo: /srv/t/repo, dest: /opt/current, version: HEAD~0}}
- {name: behind, git: {repo: /srv/t/repo, dest: /opt/behind}}
- {name: its file, lineinfile: {path: /opt/behind/a.conf, line: "2"}}
- {name: new, git: {repo: /srv/t/repo, dest: /opt/new}}
- {name: ssh, git: {repo: "ssh://${lab.hosts[0].address}/none", dest: /opt/none, accept_hostkey: true}, ignore_errors: true}`,
  );

  expect(answers).toEqual({
    occupied: 'no-change',
    current: 'no-change',
    revision: 'waits on revision',
    behind: 'change',
    'its file': 'waits on behind',
    new: 'change',
    ssh: 'waits on ssh',
  });
});

test('a tar archive is compared with its directory, and the files that an archive replaces are unknown', async () => {
  const archive = Buffer.from(await lab.hosts[0].sh('base64 /srv/t/app.tgz'), 'base64');
  const { answers, certain } = await planThenApply(
    lab,
    `
- {name: local, unarchive: {src: app.tgz, dest: /opt/same}}
- {name: remote, unarchive: {src: /srv/t/app.tgz, remote_src: true, dest: /opt/same, creates: /opt/never}}
- {name: mode, unarchive: {src: app.tgz, dest: /opt/same, mode: o-r}}
- {name: older, unarchive: {src: app.tgz, dest: /opt/older}}
- {name: replaced, lineinfile: {path: /opt/older/app/conf, line: new}}
- {name: beside, unarchive: {src: app.tgz, dest: /opt/full}}
- {name: kept, file: {path: /opt/full/file}}
- {name: zip, unarchive: {src: /srv/t/app.zip, remote_src: true, dest: /opt/full, creates: /opt/never}, changed_when: false}
- {name: maybe replaced, file: {path: /opt/full/file}}`,
    { 'app.tgz': archive },
  );

  expect(answers).toEqual({
    local: 'no-change',
    remote: 'no-change',
    mode: 'change',
    older: 'change',
    replaced: 'waits on older',
    beside: 'change',
    kept: 'no-change',
    zip: 'no-change',
    'maybe replaced': 'waits on zip',
  });
  expect(certain).toContain('update file /opt/same/app/conf');
});

test('pip is judged by its list and by earlier tasks, and is unknown where only the index can tell', async () => {
  const { answers } = await planThenApply(
    lab,
    `
- {name: file, pip: {requirements: /srv/t/requirements.txt, virtualenv: /opt/venv}}
- {name: remove, pip: {name: foo, state: absent, virtualenv: /opt/venv}}
- {name: install, pip: {name: Foo, virtualenv: /opt/venv}}
- {name: again, pip: {name: foo, virtualenv: /opt/venv}}
- {name: latest, pip: {name: foo, state: latest, virtualenv: /opt/venv}}`,
  );

  expect(answers).toEqual({
    file: 'no-change',
    remove: 'change',
    install: 'change',
    again: 'no-change',
    latest: 'waits on install',
  });
});

test('a package file on the host is judged by its version', async () => {
  const { answers, certain } = await planThenApply(
    lab,
    `
- {name: installed, apt: {deb: /srv/t/one.deb}}
- {name: new, apt: {deb: /srv/t/two.deb}}
- {name: by name, apt: {name: two}}`,
  );

  expect(answers).toEqual({ installed: 'no-change', new: 'change', 'by name': 'no-change' });
  expect(certain).toEqual(['create package two']);
});

test('what dnf may remove with a package is unknown', async () => {
  const { answers } = await planThenApply(
    lab,
    `
- {name: installed, dnf: {name: top}}
- {name: remove, dnf: {name: base, state: absent}}
- {name: its file, file: {path: /etc/base.conf, state: absent}}
- {name: dependent, dnf: {name: top}}`,
  );

  expect(answers).toEqual({
    installed: 'no-change',
    remove: 'change',
    'its file': 'waits on remove',
    dependent: 'waits on remove',
  });
});

test('a package that dnf is planned to install may depend on one that it then removes', async () => {
  await lab.hosts[0].sh('dnf -qy remove top; dnf -qy install base');
  const { answers } = await planThenApply(
    lab,
    `
- {name: install, dnf: {name: top}}
- {name: remove, dnf: {name: base, state: absent}}
- {name: again, dnf: {name: top}}`,
  );

  expect(answers).toEqual({ install: 'change', remove: 'change', again: 'waits on remove' });
});

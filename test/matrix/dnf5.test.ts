// The real dnf5, which the systems of the matrix have.
import { expect, test } from 'vitest';
import { embedded } from '../support/library.js';
import { startNamespaces } from '../support/real-hosts.js';
import { useSshLab } from '../support/ssh-lab.js';

const { lab, asRoot } = useSshLab(startNamespaces);

/** Each package provides NAME-greeter, and the group "Sample Tools" holds beta. gamma is excluded. */
const REPOSITORY = `mkdir -p /srv/repo /etc/yum.repos.d /etc/dnf/vars; cd /srv; ln -sf dnf5 /usr/bin/dnf; echo 44 >/etc/dnf/vars/releasever; rpm --initdb
for name in alpha beta gamma; do
  printf '%s\\n' "Name: $name" 'Version: 1' 'Release: 1' 'Summary: s' 'License: MIT' 'BuildArch: noarch' "Provides: $name-greeter" '%description' '%files' >spec
  rpmbuild -bb --quiet -D '_rpmdir /srv/repo' spec
done
echo '<comps><group><id>sample-tools</id><name>Sample Tools</name><packagelist><packagereq type="mandatory">beta</packagereq></packagelist></group></comps>' >groups.xml
createrepo_c -q -g /srv/groups.xml repo
printf '[sample]\\nname=s\\nbaseurl=file:///srv/repo\\ngpgcheck=0\\nexclude=gamma\\n' >/etc/yum.repos.d/sample.repo`;

test('dnf5 takes names of groups, provided names, disable_excludes and download_dir', async () => {
  await asRoot(REPOSITORY);
  const tasks = [
    { dnf: { name: 'alpha', download_only: true, download_dir: '/srv/got' } },
    { dnf: { name: ['alpha', '@Sample Tools', 'gamma'], disable_excludes: 'all' } },
    { dnf: { name: ['alpha', '@Sample Tools'] } },
    { dnf: { name: 'alpha-greeter', state: 'absent' } },
    { shell: 'ls /srv/got; rpm -qa | sort' },
  ];

  const playbook = [{ hosts: 'all', become: true, gather_facts: false, tasks }];
  const { hosts } = await embedded().start({ playbook, inventory: lab.inventory }).result;

  const results = hosts.h1.tasks;
  expect(
    results.map(({ status }) => status),
    results.at(-1).result.msg,
  ).toEqual(['changed', 'changed', 'ok', 'changed', 'changed']);
  expect(results[4].result.stdout_lines).toEqual(['alpha-1-1.noarch.rpm', 'beta-1-1.noarch', 'gamma-1-1.noarch']);
});

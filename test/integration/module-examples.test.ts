import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { allPassed, HOST_MODULES, runExamples } from '../support/module-examples.js';
import { project } from '../support/project.js';
import { startSystemdHosts } from '../support/systemd-hosts.js';

test('the example of each module runs on a host', async () => {
  const lab = await startSystemdHosts(1);
  onTestFinished(lab.stop);
  const [host] = lab.hosts;
  await host.sh(readFileSync(new URL('module-examples/prepare.sh', import.meta.url), 'utf8'));
  const files = project({
    'files/ada.pub': readFileSync(`${lab.keyFile}.pub`, 'utf8'),
    'files/git-host.pub': lab.hostKey,
    'files/init-db.sh': '#!/bin/sh\ntouch "$1"\n',
    'files/public/index.html': 'Shop\n',
    'templates/site.conf.j2': 'name = {{ inventory_hostname }}\n',
    'vars/Debian.yml': 'shop_packages: [shop-server]\n',
  });

  const outcomes = await runExamples(files, HOST_MODULES, ['-i', lab.inventory, '--become']);

  expect(outcomes).toEqual({ ...allPassed(HOST_MODULES), 'ansible.builtin.fail': 'failed: Pass -e release=VERSION.' });
  expect(await host.sh('cat /etc/shop/shop.conf /srv/shop/README; systemctl is-active shop; rpm -qa "shop*"')).toBe(
    'port = 8080\ndatabase = db2.example.org\nshop\nactive\nshop-worker-1.4-1.noarch\n',
  );
});

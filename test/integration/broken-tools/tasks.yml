# A task with a name only reads. Every other one has a change to make after reset.sh.
- hosts: all
  become: true
  gather_facts: false
  ignore_errors: true
  tasks:
    - copy: { content: "new\n", dest: /srv/t/small, owner: guarded, group: deploy, mode: "0600" }
    - copy: { content: "{{ 'x' * 300000 }}", dest: /srv/t/large, backup: true }
    - copy: { src: tree/, dest: /srv/t/tree, mode: "0640" }
    - copy: { src: /srv/t/parts/, dest: /srv/t/again, remote_src: true }
    - lineinfile: { path: /srv/t/lines, regexp: ^old, state: absent }
    - blockinfile: { path: /srv/t/block, block: new }
    - replace: { path: /srv/t/replaced, regexp: old, replace: new }
    - ini_file: { path: /srv/t/settings.ini, section: s, option: o, value: new }
    - assemble: { src: /srv/t/parts, dest: /srv/t/assembled }
    - file: { path: /srv/t/mode, mode: "0600" }
    - file: { path: /srv/t/link, src: lines, state: link, follow: false }
    - file: { path: /srv/t/gone, state: absent }
    - file: { path: /srv/t/owned, owner: guarded, recurse: true }
    - file: { path: /srv/t/a/b, state: directory, mode: "0700" }
    - unarchive: { src: /srv/t/packed.tar.gz, dest: /srv/t/unpacked, remote_src: true }
    - unarchive: { src: /srv/t/packed.zip, dest: /srv/t/unzipped, remote_src: true }
    - archive: { path: /srv/t/parts, dest: /srv/t/archived.tar.gz }
    - cron: { name: nightly, state: absent }
    - user: { name: leaver, state: absent }
    - user: { name: joiner, group: deploy, create_home: false }
    - user: { name: guarded, comment: new, groups: [deploy] }
    - group: { name: leaving, state: absent }
    - group: { name: made }
    - authorized_key: { user: guarded, key: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIJLixqDfOTJvN9JOzKbBZcfRDMuWzqVkxSPcXa4Rj0Ab }
    - { name: stat, stat: { path: /srv/t/tree/large, get_mime: false, get_attributes: false } }
    - { name: link, stat: { path: /srv/t/readable, get_mime: false, get_attributes: false } }
    - { name: find, find: { paths: /srv/t/parts, get_checksum: true, age: 1d } }
    - { name: slurp, slurp: { src: /srv/t/packed.zip } }
    - { name: guard, command: /bin/true, args: { creates: /srv/t/guard } }
    - { name: getent, getent: { database: passwd, key: deploy } }
    - { name: present, apt: { name: bash }, check_mode: true }
    - { name: packages, package_facts: }
    - { name: facts, setup: }

// A project of the usual shape. A line that ends in `# error: TEXT` or `# warning: TEXT` has a fault whose message holds that text.
export const PLANTED = {
  hosts: `[web]\nweb1\nweb2\n[db]\ndb1 db_name=shop\n[all:vars]\nansible_host=192.0.2.1\n`,
  'group_vars/all.yml': `domain: example.test
site_url: "https://{{ site_hostt }}/" # error: 'site_hostt' is undefined
never_used: "{{ domain | uper }}" # warning: No filter named 'uper'
use_tls: false
`,
  'group_vars/web.yml': 'web_port: 8080\nflavour: nginx\n',
  'play.yml': `
- import_playbook: monitoring.yml # error: Could not find or access 'monitoring.yml'
- name: Web
  hosts: web
  becom: true # error: 'becom'
  roles:
  - common
  - web
  - firewall # error: The role 'firewall' was not found
- name: Database
  hosts: db
  vars_files: [secrets.yml] # warning: Could not find or access 'secrets.yml'
  roles: [common]
  tasks:
  - name: Port
    debug: {msg: "{{ ansible_hostname }}:{{ web_port }}"} # error: 'web_port' is undefined
  - name: Address
    debug: {msg: "{{ site_url }}"}
  - name: Schema
    community.postgresql.postgresql_db: {name: "{{ db_name }}"} # error: community.postgresql.postgresql_db
  - name: Users
    user: {name: "{{ item }}"}
    loop: "{{ db_users }}" # error: 'db_users' is undefined
  - name: Backups
    cron: {name: backup, job: /bin/true}
    when: backups_enabled # error: 'backups_enabled' is undefined
  - command: /bin/true # error: The requested handler 'restart postgres'
    notify: restart postgres
  - include_tasks: tuning.yml # error: Could not find or access 'tuning.yml'
`,
  'roles/common/tasks/main.yml': `
- name: Packages
  pakage: {name: curl} # error: 'pakage'
- name: Folder
  file:
    path: /srv
    stat: directory # error: module: stat
- name: Link
  file:
    path: /srv/current
    state: symlink # error: not 'symlink'
- lineinfile: {line: x} # error: missing required arguments: path
- name: Motd
  copy:
    src: motd.txt # error: Could not find or access 'motd.txt'
    dest: /etc/motd
- name: Old
  command: /bin/true
  args:
    warn: false # warning: no longer exists
  register: old
- debug:
  when: old | failed # warning: is used as a filter
- include: legacy.yml # warning: 'include' was removed
- debug:
  wen: true # error: 'wen'
`,
  'roles/common/tasks/legacy.yml': `- debug: {msg: "{{ lookup('enviroment', 'HOME') }}"} # error: No lookup named 'enviroment'`,
  'roles/web/meta/main.yml': `dependencies:\n- certbot # error: The role 'certbot' was not found`,
  'roles/web/tasks/main.yml': `
- include_tasks: "{{ flavour }}.yml"
- include_tasks: "{{ item }}.yml"
  loop: [logs]
- include_role: {name: cache}
- debug: {msg: "{{ domain | to_jsn }}"} # error: No filter named 'to_jsn'
- debug: {msg: "{{ domain }"} # error: expected
- debug:
  when: domain is defind # error: No test named 'defind'
- debug:
  when: domain == # error: expected
- debug: # error: No lookup named 'itmes'
  with_itmes: [1]
- script: setup.sh --quick # error: Could not find or access 'setup.sh'
- include_vars: tuning.yml # error: Could not find or access 'tuning.yml'
`,
  'roles/web/tasks/nginx.yml': `
- template: {src: site.conf.j2, dest: /etc/site.conf}
- template: {src: broken.j2, dest: /etc/broken}
- template: {src: ssl.conf.j2, dest: /etc/ssl.conf} # error: Could not find or access 'ssl.conf.j2'
`,
  'roles/web/tasks/logs.yml': `- debug: {msg: "{{ [domain] | map('lowr') }}"} # error: No filter named 'lowr'`,
  'roles/web/templates/site.conf.j2': `listen {{ web_port }};\nroot {{ domain | basenam }}; # error: No filter named 'basenam'\n`,
  'roles/web/templates/broken.j2': `ok\n{% if use_tls %}ssl{% endfor %} # error: endfor\n`,
  'roles/cache/tasks/main.yml': `- debug:\n\t msg: x # error: Invalid YAML\n`,
};

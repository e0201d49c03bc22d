- name: Read the resolver's files
  ansible.builtin.slurp:
    src: "{{ item }}"
  loop:
    - /etc/resolv.conf
    - "{{ _node_saved_resolv_conf }}"
    # With systemd-resolved, the first file names only its stub on loopback.
    - /run/systemd/resolve/resolv.conf
  register: _node_resolver_files
  failed_when: false

- name: Choose the upstream servers
  vars:
    texts: "{{ _node_resolver_files.results | map(attribute='content', default='') | map('b64decode') | list }}"
    listed: "{{ texts | map('regex_findall', '(?m)^[ \t]*nameserver[ \t]+([^\\s#;]+)') | list }}"
    sources: "{{ [node_dns_upstreams] if node_dns_upstreams else listed }}"
    searches: "{{ texts[0] | regex_findall('(?m)^[ \t]*(?:search|domain)[ \t]+([^\\n#;]*)') }}"
  ansible.builtin.set_fact:
    # The first source that has a server other than this host.
    _node_upstreams: >-
      {{ sources | map('reject', 'in', _node_own_addresses) | map('reject', 'match', '127[.]|(::1?|0[.]0[.]0[.]0)$')
         | map('unique') | map('list') | select | first | default([]) }}
    _node_search: "{{ (searches | last | default('')).split() | reject('in', [dns_domain, '.']) | list }}"
    _node_resolver_options: "{{ texts[0] | regex_findall('(?m)^[ \t]*((?:options|sortlist)[ \t][^\\r\\n]*)') }}"

- name: Check that an upstream server is left
  ansible.builtin.assert:
    that: _node_upstreams | length > 0
    fail_msg: >-
      No upstream DNS server is left once this host's own addresses are taken out, so dnsmasq could answer nothing.
      Set node_dns_upstreams to the addresses of your DNS servers. Nothing was changed.
    quiet: true

- name: Resolve the probe name through the upstream servers
  ansible.builtin.command:
    argv: "{{ _node_probe_candidate }}"
    stdin: "{{ lookup('ansible.builtin.template', 'resolv-upstream.conf.j2') }}"
  environment: "{{ _node_probe_environment }}"
  register: _node_upstream_probe
  check_mode: false
  changed_when: false
  # getent exits 2 for a name that it cannot resolve.
  failed_when: _node_upstream_probe.rc not in [0, 2] or 'stderr' not in _node_upstream_probe

- name: Check that they answered
  ansible.builtin.assert:
    that: _node_upstream_probe.rc == 0
    fail_msg: >-
      {{ node_dns_probe_name }} does not resolve through {{ _node_upstreams | join(', ') }}.
      Set node_dns_upstreams to servers that answer, or node_dns_probe_name to a name that they know. Nothing was changed.
    quiet: true

- name: Resolve the probe name as the host does now
  ansible.builtin.command:
    argv: "{{ _node_probe_system }}"
  environment: "{{ _node_probe_environment }}"
  register: _node_initial_probe
  check_mode: false
  changed_when: false
  failed_when: false

- name: Repair the host's DNS, so that packages can be fetched
  ansible.builtin.template:
    src: resolv-upstream.conf.j2
    dest: /etc/resolv.conf
    mode: "0644"
    backup: true
  register: _node_repair
  when: _node_initial_probe.rc != 0

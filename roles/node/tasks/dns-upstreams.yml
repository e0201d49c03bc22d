# /etc/resolv.conf comes first: unless it names only this host, it has the servers that the host uses now.
# The saved copy comes last, unless it holds servers that an administrator preferred to those from DHCP.
- name: List the possible upstream servers
  vars:
    saved: ["{{ _node_saved_resolv_conf }}"]
    is_preferred: "{{ '# These servers were set by hand' in _node_texts[_node_saved_resolv_conf] }}"
    paths: "{{ ['/etc/resolv.conf'] + (saved + _node_live_resolv_confs if is_preferred else _node_live_resolv_confs + saved) }}"
    text: "{{ _node_texts['/etc/resolv.conf'] }}"
  ansible.builtin.set_fact:
    _node_dns_sources: >-
      {%- set sources = [] -%}
      {%- for path, listed in ([['node_dns_upstreams', node_dns_upstreams]] if node_dns_upstreams
            else paths | zip(paths | map('extract', _node_listed_servers))) -%}
        {%- set servers = listed | reject('in', _node_own_addresses) | reject('match', _node_loopback_pattern) | unique | list -%}
        {%- set _ = sources.append({'path': path, 'servers': servers}) if servers else none -%}
      {%- endfor -%}
      {{ sources }}
    _node_search: >-
      {{ (text | regex_findall('(?m)^[ \t]*(?:search|domain)[ \t]+([^\n#;]*)') | last | default('')).split()
         | reject('in', [_node_domain, '.']) | list }}
    _node_resolver_options: "{{ text | regex_findall('(?m)^[ \t]*((?:options|sortlist)[ \t][^\\r\\n]*)') }}"

- name: Check that an upstream server is left
  ansible.builtin.assert:
    that: _node_dns_sources | length > 0
    fail_msg: >-
      No upstream DNS server is left once this host's own addresses are taken out, so dnsmasq could answer nothing.
      Set node_dns_upstreams to the addresses of your DNS servers. Nothing was changed.
    quiet: true

- name: Resolve the probe name through the upstream servers
  ansible.builtin.command:
    argv: "{{ _node_probe_candidate }}"
    stdin: "{{ (item | map('regex_replace', '^', 'nameserver ') | list + _node_resolver_options) | join('\n') }}"
  environment: "{{ _node_probe_environment }}"
  loop: "{{ _node_dns_sources | map(attribute='servers') | unique | list }}"
  register: _node_upstream_probe
  check_mode: false
  changed_when: false
  # getent exits 2 for a name that it cannot resolve.
  failed_when: _node_upstream_probe.rc not in [0, 2] or 'stderr' not in _node_upstream_probe

- name: Check that they answered
  ansible.builtin.assert:
    that: 0 in _node_upstream_probe.results | map(attribute='rc')
    fail_msg: >-
      {{ _node_probe_name }} does not resolve through {{ _node_dns_sources | map(attribute='servers') | flatten | unique | join(', ') }}.
      Set node_dns_upstreams to servers that answer, or node_dns_probe_name to a name that they know. Nothing was changed.
    quiet: true

- name: Choose the upstream servers
  vars:
    servers: "{{ (_node_upstream_probe.results | selectattr('rc', 'eq', 0) | first).item }}"
    paths: "{{ _node_dns_sources | selectattr('servers', 'eq', servers) | map(attribute='path') | list }}"
    # systemd-resolved also lists the servers of a resolv.conf that it did not write, and would lose them at the switch.
    echoes_resolv_conf: "{{ paths[0] == '/etc/resolv.conf' and _node_texts['/etc/resolv.conf'] != _node_texts[_node_resolved_conf] }}"
    followed: "{{ paths | select('in', _node_live_resolv_confs[1:] if echoes_resolv_conf else _node_live_resolv_confs) | first | default('') }}"
    was_preferred: "{{ paths[0] == _node_saved_resolv_conf and '# These servers were set by hand' in _node_texts[_node_saved_resolv_conf] }}"
    overrides_dhcp: "{{ paths[0] == '/etc/resolv.conf' and _node_dns_sources | selectattr('path', 'in', _node_live_resolv_confs) | list | length > 0 }}"
  ansible.builtin.set_fact:
    _node_upstreams: "{{ servers }}"
    _node_followed_file: "{{ '' if was_preferred else followed }}"
    _node_upstreams_are_preferred: "{{ was_preferred or (overrides_dhcp and not followed) }}"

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

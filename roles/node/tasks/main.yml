- name: Check the variables
  ansible.builtin.import_tasks: check-variables.yml

- name: Read the host
  ansible.builtin.import_tasks: read-host.yml

- name: Check the variables against the host
  ansible.builtin.import_tasks: check-host.yml

- name: Find working DNS servers
  ansible.builtin.include_tasks: dns-upstreams.yml
  when: _node_manages_dns

# Packages come before dnsmasq, so that a fault in it can never keep them out.
- name: Install the packages
  ansible.builtin.import_tasks: packages.yml

- name: Set up the kernel
  ansible.builtin.import_tasks: kernel.yml

- name: Set up dnsmasq
  ansible.builtin.include_tasks: dnsmasq.yml
  when: _node_manages_dns

- name: Set up the registry mirrors
  ansible.builtin.import_tasks: registry-mirrors.yml

- name: Set up containerd and the kubelet
  ansible.builtin.import_tasks: services.yml

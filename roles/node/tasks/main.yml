- name: Check the variables
  ansible.builtin.import_tasks: check.yml

- name: Find working DNS servers
  ansible.builtin.import_tasks: dns-upstreams.yml
  when: node_dnsmasq_enabled | bool

# Packages come before dnsmasq, so that a fault in it can never keep them out.
- name: Install the packages
  ansible.builtin.import_tasks: packages.yml

- name: Set up the kernel
  ansible.builtin.import_tasks: kernel.yml

- name: Set up dnsmasq
  ansible.builtin.import_tasks: dnsmasq.yml
  when: node_dnsmasq_enabled | bool

- name: Set up the kubelet
  ansible.builtin.import_tasks: kubelet.yml

# Hidden, because the settings of containerd and dnf may hold passwords.
- name: Read the host's settings
  ansible.builtin.slurp:
    src: "{{ item }}"
  loop: "{{ settings + _node_resolv_confs }}"
  vars:
    settings:
      - /var/lib/kubelet/config.yaml
      - /var/lib/kubelet/kubeadm-flags.env
      - /etc/default/kubelet
      - /etc/sysconfig/kubelet
      - /etc/systemd/system/dnsmasq.service
      - "{{ _node_containerd_config }}"
      - "{{ _node_dnf_conf }}"
      - "{{ _node_source_file }}"
  register: _node_read
  failed_when: _node_read.content is undefined and _node_read.msg is not search('(?i)not found')
  no_log: true

- name: Look for the node's credentials and for a container runtime
  ansible.builtin.stat:
    path: "{{ item }}"
    follow: true
    get_checksum: false
    get_mime: false
    get_attributes: false
  loop:
    - "{{ _node_kubeconfig }}"
    - "{{ _node_follower_files[-1] }}"
    - "{{ _node_containerd_config }}"
    - /run/crio/crio.sock
    - /run/cri-dockerd.sock
  register: _node_paths

# Each exits with the number of names that it does not know, or with 1.
- name: Ask which packages are installed
  ansible.builtin.command:
    argv: "{{ (dpkg if _node_uses_apt else rpm) + ['kubelet', 'kubeadm', 'kubectl', 'containerd', 'containerd.io'] }}"
    expand_argument_vars: false
  vars:
    dpkg: [dpkg-query, --show, '--showformat=${db:Status-Status} ${Package} ${Version}\n${Conffiles}\n']
    rpm: [rpm, --query, '--queryformat=installed %{NAME} %{VERSION}\n[%{FILEDIGESTS} ]\n']
  register: _node_package_query
  check_mode: false
  changed_when: false
  failed_when: _node_package_query.rc not in ([0, 1] if _node_uses_apt else range(6)) or _node_package_query.msg | default('') is search('rror')

- name: Ask the version of a kubelet that came from no package
  ansible.builtin.command: timeout 20 kubelet --version
  register: _node_program_version
  check_mode: false
  changed_when: false
  when: _node_has_joined and 'kubelet' not in _node_installed

- name: Look for kubectl, with which a restart is checked
  ansible.builtin.command: sh -c 'command -v kubectl'
  register: _node_kubectl_path
  check_mode: false
  changed_when: false
  failed_when: false
  when: _node_has_joined

# A fact, so that the workers of a new cluster can read that of the control plane.
- name: Note the version that this host would get by itself
  ansible.builtin.set_fact:
    _node_own_version: "{{ _node_asked_version or _node_kubelet_version or _node_default_version }}"

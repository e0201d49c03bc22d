# Afresh, since an earlier play may have changed the hosts.
- name: Read the cluster
  ansible.builtin.import_role:
    name: kubeadm-check

- name: Check the variables
  ansible.builtin.import_tasks: check.yml

- name: Report that the control plane would be created
  ansible.builtin.debug:
    msg: kubeadm init would create the control plane on this host.
  changed_when: true
  when: not kubeadm_cluster.exists and inventory_hostname == kubeadm_cluster.host and ansible_check_mode

- name: Create the control plane
  when: not kubeadm_cluster.exists and inventory_hostname == kubeadm_cluster.host and not ansible_check_mode
  block:
    - name: Ask kubeadm's version
      ansible.builtin.command: kubeadm version --output=short
      register: _kubeadm_version
      changed_when: false

    - name: Check kube_version
      ansible.builtin.assert:
        that: kube_version | default('') | string in ['', _kubeadm_version.stdout, _kubeadm_version.stdout[1:]]
        fail_msg: kube_version is {{ kube_version | default('') }}, and the host has kubeadm {{ _kubeadm_version.stdout }}. Run the role node first.
        quiet: true

    - name: Write kubeadm's configuration
      ansible.builtin.template:
        src: kubeadm-init.yaml.j2
        dest: "{{ _kubeadm_config_file }}"
        mode: "0600"
        validate: kubeadm config validate --config %s
      # kubeadm_init_config may hold a token or a certificate key.
      diff: false

    - name: Mark kubeadm init as unfinished
      ansible.builtin.file:
        path: "{{ _kubeadm_unfinished_file }}"
        state: touch
        mode: "0600"

    - name: Run kubeadm init
      ansible.builtin.command: kubeadm init --config={{ _kubeadm_config_file }} --skip-token-print --skip-certificate-key-print
      changed_when: true

    - name: Delete the token that kubeadm init has made
      ansible.builtin.command: >-
        kubectl --kubeconfig=/etc/kubernetes/admin.conf --namespace=kube-system
        delete secrets --field-selector=type=bootstrap.kubernetes.io/token
      changed_when: true
      when: "'bootstrapTokens' not in kubeadm_init_config"

    - name: Mark kubeadm init as finished
      ansible.builtin.file:
        path: "{{ _kubeadm_unfinished_file }}"
        state: absent

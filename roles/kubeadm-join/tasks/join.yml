- name: Check that there is a cluster
  ansible.builtin.assert:
    that: kubeadm_cluster.exists
    fail_msg: "{{ kubeadm_cluster.host }} runs no control plane. Run the role kubeadm-init there first."
    quiet: true

- name: Ask kubeadm's version
  ansible.builtin.command: kubeadm version --output=short
  register: _kubeadm_version
  changed_when: false

- name: Check the version skew
  ansible.builtin.assert:
    that: not kubeadm_cluster.version or _kubeadm_version.stdout.split('.')[1] == kubeadm_cluster.version.split('.')[1]
    fail_msg: >-
      This host has kubeadm {{ _kubeadm_version.stdout }}, and the control plane runs {{ kubeadm_cluster.version }}.
      A new node needs the same minor release.
    quiet: true

# The token goes from one program's output to another's standard input, so it is in no argument list and no file.
- name: Join with a token of this host's own
  block:
    - name: Create the token
      ansible.builtin.command:
        argv:
          - kubeadm
          - token
          - create
          - --kubeconfig={{ _kubeadm_admin_conf }}
          - --ttl={{ kubeadm_join_token_ttl }}
          - --description=For {{ kubeadm_node.name }}
          - --print-join-command
      delegate_to: "{{ kubeadm_cluster.host }}"
      register: _kubeadm_invitation
      changed_when: true
      failed_when: false
      no_log: true

    - name: Check that the token was created
      ansible.builtin.assert:
        that: _kubeadm_invitation.rc == 0
        fail_msg: "kubeadm token create failed: {{ _kubeadm_invitation.stderr | default('') }}"
        quiet: true

    - name: Run kubeadm join
      ansible.builtin.command:
        cmd: kubeadm join --config=/dev/stdin
        stdin: "{{ _kubeadm_join_config | combine(kubeadm_join_config, recursive=true) | to_json }}"
      register: _kubeadm_join
      changed_when: true
      failed_when: false
      no_log: true

    - name: Check that the host has joined
      ansible.builtin.assert:
        that: _kubeadm_join.rc == 0
        fail_msg: "kubeadm join failed: {{ _kubeadm_join.stderr | default('') | replace(_kubeadm_token.split('.')[1], '********') }}"
        quiet: true

  always:
    # The part before the dot only names the token.
    - name: Delete the token
      ansible.builtin.command: >-
        kubectl --kubeconfig={{ _kubeadm_admin_conf }} --namespace=kube-system
        delete secret bootstrap-token-{{ _kubeadm_token.split('.')[0] }} --ignore-not-found
      delegate_to: "{{ kubeadm_cluster.host }}"
      changed_when: true
      when: _kubeadm_invitation.rc | default(1) == 0

    # kubeadm removes it too, unless it is killed.
    - name: Remove the kubeconfig that held the token
      ansible.builtin.file:
        path: /etc/kubernetes/bootstrap-kubelet.conf
        state: absent

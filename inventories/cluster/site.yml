# From fresh hosts to a working cluster, and again whenever the inventory or a variable changes:
#
#   tsible-playbook -i hosts.ini site.yml
#   tsible-playbook -i hosts.ini site.yml --limit worker3    # adds one worker
#
# `--tags node` only prepares the machines. `--skip-tags node` leaves the machines alone, and sets up only what runs in the cluster.
- name: Check the hosts and the variables before anything changes
  hosts: k8s_cluster
  become: true
  # The roles gather the few facts that they need.
  gather_facts: false
  any_errors_fatal: true
  tasks:
    - ansible.builtin.import_role: { name: kubeadm-check }
      tags: [node, kubeadm]

    - when: "'node' not in ansible_skip_tags"
      block:
        - { ansible.builtin.import_role: { name: kubeadm-init, tasks_from: check }, tags: kubeadm }
        - { ansible.builtin.import_role: { name: kubeadm-join, tasks_from: check }, tags: kubeadm }
        - { ansible.builtin.import_role: { name: pod-network, tasks_from: check }, tags: pod-network }
        - { ansible.builtin.import_role: { name: node-ready, tasks_from: check }, tags: kubeadm }

    - when: inventory_hostname in groups['kube_control_plane']
      block:
        - { ansible.builtin.import_role: { name: kubectl-config, tasks_from: check }, tags: kubectl-config }
        - { ansible.builtin.import_role: { name: psp, tasks_from: check }, tags: psp }
        - { ansible.builtin.import_role: { name: rbac, tasks_from: check }, tags: rbac }
        - { ansible.builtin.import_role: { name: argocd, tasks_from: check }, tags: argocd, when: "'argocd_enabled' in hostvars[inventory_hostname]" }

    - { ansible.builtin.import_role: { name: fluentd, tasks_from: check }, tags: fluentd }

- name: Prepare the machines
  hosts: k8s_cluster
  become: true
  gather_facts: false
  any_errors_fatal: true
  # Under another strategy, the role could not restart one node at a time.
  strategy: linear
  roles:
    - { role: node, tags: node }

- name: Create the control plane
  hosts: kube_control_plane
  become: true
  gather_facts: false
  any_errors_fatal: true
  roles:
    - { role: kubeadm-init, tags: kubeadm, when: "'node' not in ansible_skip_tags" }

- name: Join the workers, and wait until every node is Ready
  hosts: k8s_cluster
  become: true
  gather_facts: false
  tasks:
    - when: "'node' not in ansible_skip_tags"
      block:
        - { ansible.builtin.import_role: { name: kubeadm-join }, tags: kubeadm }
        - { ansible.builtin.import_role: { name: pod-network }, tags: pod-network }
        - ansible.builtin.import_role: { name: node-ready }
          tags: kubeadm
          when: kubeadm_join_state == 'present' and pod_network_state == 'present'

- name: Set up access, policy and Argo CD
  hosts: kube_control_plane
  become: true
  gather_facts: false
  pre_tasks: &only_with_a_cluster
    - name: Stop where check mode has no cluster to ask
      ansible.builtin.meta: end_play
      when: ansible_check_mode and not kubeadm_cluster.exists | default(true)
      tags: always
  roles:
    - { role: kubectl-config, tags: kubectl-config }
    - { role: psp, tags: psp }
    - { role: rbac, tags: rbac }
    # Only where the inventory or -e sets argocd_enabled: it is downloaded, and gets an administrator's rights.
    - { role: argocd, tags: argocd, when: "'argocd_enabled' in hostvars[inventory_hostname]" }

# On every machine, since each may still have the static pod of an older install.
- name: Collect the containers' logs
  hosts: k8s_cluster
  become: true
  gather_facts: false
  pre_tasks: *only_with_a_cluster
  roles:
    - { role: fluentd, tags: fluentd }

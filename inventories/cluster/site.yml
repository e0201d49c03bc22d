# The roles do not create the cluster. On new machines:
#
#   tsible-playbook -i hosts.ini site.yml --tags node
#   (kubeadm init, and kubeadm join on each worker)
#   tsible-playbook -i hosts.ini site.yml
- name: Prepare the machines
  hosts: k8s_cluster
  become: true
  # The role gathers the few facts that it needs.
  gather_facts: false
  roles:
    - { role: node, tags: node }

- name: Set up access, policy and Argo CD
  hosts: kube_control_plane
  become: true
  gather_facts: false
  roles:
    - { role: kubectl-config, tags: kubectl-config }
    - { role: psp, tags: psp }
    - { role: rbac, tags: rbac }
    - { role: argocd, tags: argocd }

# On every machine, since each may still have the static pod of an older install.
- name: Collect the containers' logs
  hosts: k8s_cluster
  become: true
  gather_facts: false
  roles:
    - { role: fluentd, tags: fluentd }

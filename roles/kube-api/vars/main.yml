# With --limit on a worker, the control plane is outside the play and is reached by delegation.
_kube_api_is_limited_to_workers: >-
  {{ ansible_limit is defined and ansible_play_hosts_all[0] in groups['kube_node'] | default([]) + groups['k8s_cluster'] | default([]) }}
_kube_api_control_hosts: >-
  {{ groups['kube_control_plane'] | default([]) | select('in', ansible_play_hosts_all) | list
     + (groups['kube_control_plane'] | default([]) if _kube_api_is_limited_to_workers else []) }}

# True for the one host of the play that runs the cluster's tasks, which it delegates to kubeconfig_host.
kube_api_is_caller: "{{ inventory_hostname == (kubeconfig_host if kubeconfig_host in ansible_play_hosts_all else ansible_play_batch[0]) }}"

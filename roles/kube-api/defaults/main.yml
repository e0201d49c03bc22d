kubeconfig_host: >-
  {{ (groups['kube_control_plane'] | default([]) | select('in', ansible_play_hosts_all) | list
      + ansible_play_hosts_all) | first }}

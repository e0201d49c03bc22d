# A role of prometheus-community, with its downloads from a local server.
- hosts: lab
  become: true
  vars:
    node_exporter_binary_url: "{{ downloads }}/node_exporter.tar.gz"
    node_exporter_checksums_url: "{{ downloads }}/sha256sums.txt"
    node_exporter_local_cache_path: "{{ scratch }}/node_exporter"
    alertmanager_binary_url: "{{ downloads }}/alertmanager.tar.gz"
    alertmanager_checksums_url: "{{ downloads }}/sha256sums.txt"
    alertmanager_local_cache_path: "{{ scratch }}/alertmanager"
    alertmanager_receivers: [{ name: nobody }]
    alertmanager_route: { receiver: nobody }
  roles:
    - "prometheus.prometheus.{{ role }}"

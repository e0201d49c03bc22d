galaxy_info:
  author: tsible
  description: Prepares a Kubernetes node
  license: Apache-2.0
  min_ansible_version: "2.15"
dependencies: []

psp_namespaces:
  kube-system: privileged
  default: baseline

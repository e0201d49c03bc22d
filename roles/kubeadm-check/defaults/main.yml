kube_node_name: ""
kube_node_ip: ""

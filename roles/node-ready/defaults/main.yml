node_ready_timeout: 300

argument_specs:
  main: &specification
    short_description: Wait until the node of each host is Ready
    options:
      node_ready_timeout: { type: int, description: How many seconds to wait. }
  check: *specification

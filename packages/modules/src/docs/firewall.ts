import type { ModuleDocs } from './module-doc.js';

export const firewallDocs: ModuleDocs = {
  'ansible.posix.firewalld': {
    summary: 'Changes one setting of a firewalld zone, or creates or deletes a zone.',
    options: {
      service: 'A service to allow, such as `https`.',
      port: 'A port or range with its protocol, such as `8080/tcp` or `6000-6010/udp`.',
      protocol: 'An IP protocol to allow, such as `gre`.',
      port_forward: 'One forwarding, with `port`, `proto`, `toport` and optionally `toaddr`.',
      rich_rule: "A rule in firewalld's rich language.",
      source: 'An address or network to bind to the zone.',
      interface: 'A network interface to bind to the zone.',
      icmp_block: 'An ICMP type to block.',
      icmp_block_inversion: 'Allow only the listed ICMP types, instead of blocking them.',
      masquerade: 'Masquerade (NAT) the traffic that leaves through the zone.',
      forward: "Forward traffic between the zone's interfaces and sources.",
      target: 'What happens to packets that no rule matches. It needs `permanent`.',
      state: '`enabled` or `disabled` for a setting. `present` and `absent` are for a zone or its target.',
      zone: 'The zone, instead of the default one.',
      permanent: 'Change the stored configuration instead of the running firewall.',
      immediate: 'With `permanent`, change the running firewall too.',
      offline:
        'With `permanent` and `immediate`, change only the stored configuration if the daemon is stopped, instead of failing.',
      timeout: 'Seconds after which an addition to the running firewall expires. 0 is never.',
    },
    example: `
- name: Allow HTTPS from the next reload on
  ansible.posix.firewalld:
    zone: public
    service: https
    permanent: true
    state: enabled`,
  },
  'ansible.builtin.iptables': {
    summary:
      'Adds or removes a rule or chain in the running firewall. It saves nothing for the next boot. A value that starts with `!` is negated.',
    options: {
      table: 'The table.',
      chain: 'The chain, such as `INPUT`. It is required except with `flush`.',
      state: 'Whether the rule should exist.',
      action: 'Whether a new rule goes at the end of the chain or at its start.',
      rule_num: 'The position for `action: insert`, from 1.',
      ip_version: 'Whether to run `iptables`, `ip6tables` or both.',
      flush: 'Delete every rule of the chain, or of the table if no chain is given.',
      policy: "Set the chain's default policy instead of a rule.",
      chain_management: 'Create a missing chain. With `state: absent` and no rule, delete the chain.',
      numeric: 'List chains without DNS lookups.',
      wait: 'Seconds to wait for the xtables lock.',
      protocol: 'The protocol to match, such as `tcp`.',
      source: 'The source address or network.',
      destination: 'The destination address or network.',
      match: 'Match extensions to load with `-m`.',
      tcp_flags: 'Two lists: the `flags` to examine, and the `flags_set` that must be on.',
      jump: 'The target, such as `ACCEPT` or `DROP`, or another chain.',
      gateway: 'For `jump: TEE`, the address that gets the copies.',
      log_prefix: 'The prefix of log messages. It implies `jump: LOG`.',
      log_level: 'The syslog level of log messages. It implies `jump: LOG`.',
      to_destination: 'The new destination for `DNAT`.',
      destination_ports: 'Several destination ports or ranges.',
      to_source: 'The new source for `SNAT`.',
      goto: 'A chain to continue in, without returning to this one.',
      in_interface: 'The interface that the packet arrived on.',
      out_interface: 'The interface that the packet leaves by.',
      fragment: 'Passed to `-f`, which matches the later fragments of a packet.',
      set_counters: "Passed to `-c`, which sets the rule's packet and byte counters.",
      source_port: 'The source port, or a range as `FIRST:LAST`.',
      destination_port: 'The destination port, or a range as `FIRST:LAST`.',
      to_ports: 'The new port or range for `REDIRECT` or `MASQUERADE`.',
      set_dscp_mark: 'The DSCP value to set. It implies `jump: DSCP`.',
      set_dscp_mark_class: 'The DSCP class to set, such as `EF`. It implies `jump: DSCP`.',
      syn: '`match` matches only TCP packets that open a connection, and `negate` all others.',
      ctstate: 'Connection states, such as `ESTABLISHED` and `RELATED`.',
      src_range: 'A range of source addresses, as `FIRST-LAST`.',
      dst_range: 'A range of destination addresses, as `FIRST-LAST`.',
      match_set: 'The name of an ipset to match.',
      match_set_flags: 'The fields of the packet to look up in the ipset.',
      limit: 'The maximum average rate of matches, such as `5/minute`.',
      limit_burst: 'The matches that are allowed before `limit` applies.',
      uid_owner: 'The local user who sent the packet.',
      gid_owner: 'The local group that sent the packet.',
      reject_with: 'The error to send back, such as `tcp-reset`. It implies `jump: REJECT`.',
      icmp_type: 'The ICMP type, by name or number.',
      comment: "A comment, which is part of the rule's identity.",
    },
    example: `
- name: Allow PostgreSQL from the office
  ansible.builtin.iptables:
    chain: INPUT
    protocol: tcp
    source: 192.0.2.0/24
    destination_port: '5432'
    jump: ACCEPT`,
  },
  'community.general.ufw': {
    summary: 'Sets the rules, default policies, logging and state of the ufw firewall.',
    options: {
      state: 'Turn the firewall on or off, reload it, or reset it to its installed defaults.',
      default: 'The default policy for `direction`, which is `incoming` if not given.',
      logging: 'The logging level.',
      rule: "The rule's action. `limit` allows connections, but denies an address that opens too many.",
      direction: '`in` or `out` for a rule. `incoming`, `outgoing` or `routed` for `default`.',
      delete: 'Remove the rule instead of adding it.',
      route: 'Apply the rule to forwarded packets.',
      insert: 'The position of a new rule, counted from `insert_relative_to`.',
      insert_relative_to: "The rule that `insert` counts from. With `zero`, it is the rule's number.",
      interface: 'The interface that the rule applies to. It needs `direction`.',
      interface_in: 'The interface that packets arrive on.',
      interface_out: 'The interface that packets leave by. Only a `route` rule may have both.',
      log: 'Log new connections that match the rule.',
      from_ip: 'The source address or network.',
      from_port: 'The source port or range.',
      to_ip: 'The destination address or network.',
      to_port: 'The destination port or range.',
      proto: 'The protocol.',
      name: 'An application profile, such as `OpenSSH`, instead of ports.',
      comment: 'A comment on the rule.',
    },
    example: `
- name: Rate-limit SSH
  community.general.ufw:
    rule: limit
    to_port: '22'
    proto: tcp`,
  },
};

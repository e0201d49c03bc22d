# The order of the installer that failed: dnsmasq with no upstream, then resolv.conf with no check, then the packages.
- hosts: all
  become: true
  tasks:
    - name: Configure dnsmasq
      copy:
        dest: /lib/systemd/system/dnsmasq.service
        content: |
          [Service]
          Type=forking
          ExecStart=/usr/sbin/dnsmasq --no-resolv --bind-interfaces --listen-address={{ ansible_facts.default_ipv4.address }}
    - name: Start dnsmasq
      systemd: {name: dnsmasq, state: started, daemon_reload: true}
    - name: Switch resolv.conf
      copy:
        dest: /etc/resolv.conf
        content: |
          # nameserver updated by /etc/NetworkManager/dispatcher.d/99-origin-dns.sh
          search cluster.local corp.test
          nameserver {{ ansible_facts.default_ipv4.address }}
    - name: Install the node packages
      dnf:
        name: [origin-node-3.9.0, origin-sdn-ovs-3.9.0, conntrack-tools]
      register: result
      until: result is succeeded
      retries: 1
      delay: 0

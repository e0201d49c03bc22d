# The plan in docs/plan.svg. The hosts run release 2.13, and one has been edited by hand.
- hosts: all
  become: true
  gather_facts: false
  tasks:
    - name: Add the service's account
      user: {name: shop, system: true, create_home: false}
    - name: Write the configuration
      copy:
        dest: /etc/shop.conf
        content: |
          node = {{ inventory_hostname }}
          release = {{ release }}
        mode: "0644"
      notify: Restart shop
    - name: Make the release's folder
      file: {path: "/srv/shop-{{ release }}", state: directory, owner: shop, mode: "0750"}
    - name: Write the unit
      copy:
        dest: /etc/systemd/system/shop.service
        content: |
          [Service]
          User=shop
          ExecStart=/bin/sleep infinity
        mode: "0644"
      notify: Restart shop
    - name: Start the service
      service: {name: shop, state: started}
  handlers:
    - name: Restart shop
      systemd_service: {name: shop, state: restarted, daemon_reload: true}

# Each drift that the test plants has a neighbour that stays as it is.
- hosts: all
  become: true
  gather_facts: false
  tasks:
    - name: Note the run
      shell: date >> /var/log/shop-runs
      notify: Count the runs

    - name: Install packages
      apt: { name: [shop-tools, tar] }

    - name: Create the group
      group: { name: shop, system: true }

    - name: Create the accounts
      user: { name: "{{ item }}", group: shop, system: true, create_home: false, shell: /usr/sbin/nologin }
      loop: [shop, courier]

    - name: Create directories
      file: { path: "/srv/shop/{{ item }}", state: directory, owner: shop, group: shop, mode: "0750" }
      loop: [conf, data, log, releases/1, releases/2]

    - name: Write the pages
      copy: { dest: "/srv/shop/data/{{ item }}", content: "{{ item }}\n", owner: shop, group: shop, mode: "0644" }
      loop: [index, about, prices, terms]

    - name: Link the release
      file: { path: /srv/shop/current, src: /srv/shop/releases/2, state: link }

    - name: Apply settings
      lineinfile: { path: /srv/shop/conf/web.ini, regexp: "^{{ item.key }} =", line: "{{ item.key }} = {{ item.value }}", create: true, mode: "0644" }
      loop: "{{ {'port': 80, 'workers': 4} | dict2items }}"
      notify: Restart web

    - name: Configure the queue
      copy: { dest: /srv/shop/conf/queue.ini, content: "size = 10\n", mode: "0644" }
      notify: Restart queue

    - name: Write the units
      copy:
        dest: "/etc/systemd/system/{{ item }}.service"
        content: "[Service]\nExecStart=/bin/sleep inf\n[Install]\nWantedBy=multi-user.target\n"
        mode: "0644"
      loop: [web, queue, mailer, indexer]

    - name: Start the services
      systemd_service: { name: "{{ item }}", state: started, enabled: true }
      loop: [web, queue, mailer, indexer]

  handlers:
    - name: Count the runs
      command: wc -l /var/log/shop-runs

    - name: Restart web
      service: { name: web, state: restarted }

    - name: Restart queue
      service: { name: queue, state: restarted }

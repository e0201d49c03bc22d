# Each step's result goes to the file `report`. recorded.txt is what ansible-core 2.20.3 wrote there for a fresh `hosts up --systemd` host.
- hosts: all
  become: true
  gather_facts: false
  vars:
    units:
      web.service: "[Service]\nExecStart=/bin/sleep inf\nExecReload=/bin/true\n[Install]\nWantedBy=multi-user.target\n"
      static.service: "[Service]\nExecStart=/bin/sleep inf\n"
      broken.service: "[Service]\nType=oneshot\nExecStart=/bin/false\n"
      aliased.service: "[Service]\nExecStart=/bin/sleep inf\n[Install]\nAlias=nickname.service\n"
      worker@.service: "[Service]\nExecStart=/bin/sleep inf\n[Install]\nWantedBy=multi-user.target\n"
      tick.timer: "[Timer]\nOnActiveSec=1d\nUnit=static.service\n[Install]\nWantedBy=timers.target\n"
  tasks:
    - copy: {dest: "/etc/systemd/system/{{ item.key }}", content: "{{ item.value }}"}
      loop: "{{ units | dict2items }}"
    - copy:
        dest: /etc/init.d/legacy
        mode: "0755"
        content: |
          #!/bin/sh
          ### BEGIN INIT INFO
          # Provides: legacy
          # Required-Start:
          # Required-Stop:
          # Default-Start: 2 3 4 5
          # Default-Stop: 0 1 6
          ### END INIT INFO
          case $1 in start) touch /run/legacy ;; stop) rm /run/legacy ;; status) [ -e /run/legacy ] || exit 3 ;; esac
    - systemd_service:
        name: "{{ item.name | default(omit) }}"
        state: "{{ item.state | default(omit) }}"
        enabled: "{{ item.enabled | default(omit) }}"
        masked: "{{ item.masked | default(omit) }}"
        no_block: "{{ item.no_block | default(omit) }}"
        daemon_reload: "{{ item.daemon_reload | default(omit) }}"
      ignore_errors: true
      register: steps
      loop:
        - {daemon_reload: true}
        - {name: web}
        - {name: web, state: started, enabled: true}
        - {name: web.service, state: started, enabled: true}
        - {name: web, state: reloaded}
        - {name: web, state: restarted}
        - {name: web, state: stopped, enabled: false}
        - {name: web, state: stopped, enabled: false}
        - {name: web, state: reloaded, no_block: true}
        - {name: static, enabled: true}
        - {name: static, enabled: false}
        - {name: broken, state: started}
        - {name: broken, state: stopped}
        - {name: worker@1, state: started, enabled: true}
        - {name: worker@1, state: started, enabled: true}
        - {name: aliased, state: started, enabled: true}
        - {name: nickname, state: started}
        - {name: tick.timer, state: started, enabled: true}
        - {name: legacy, state: started, enabled: true}
        - {name: legacy, state: started, enabled: true}
        - {name: legacy, masked: true, state: stopped}
        - {name: legacy, masked: true}
        - {name: legacy, state: started}
        - {name: legacy, masked: false, enabled: true, state: started}
        - {name: absent, state: stopped}
        - {name: absent, enabled: false}
        - {name: absent, masked: false}
        - {name: absent, masked: true}
        - {name: web, masked: true}
        - {name: "web*", state: started}
        - {state: started}
    - systemd: {name: web, state: stopped, enabled: true}
      check_mode: true
      register: checked
    - service: {name: web, state: started, enabled: false, sleep: 1}
      register: generic
    - service_facts:
    - copy:
        dest: "{{ report }}"
        content: |
          {% for step in steps.results + [checked, generic] %}
          {{ step.item | default('-') }} -> {{ step | dict2items | selectattr('key', 'in', ['changed', 'failed', 'name', 'state', 'enabled']) | sort(attribute='key') | items2dict }} {{ step.status.ActiveState | default('-') }} {{ step.msg | default('') | trim | to_json }}
          {% endfor %}
          {% for name in ['web.service', 'static.service', 'broken.service', 'worker@.service', 'worker@1.service', 'legacy', 'legacy.service', 'absent.service', 'nickname.service', 'tick.timer'] %}
          {{ name }}: {{ ansible_facts.services[name] | default({}) | dictsort }}
          {% endfor %}
      delegate_to: localhost
      become: false

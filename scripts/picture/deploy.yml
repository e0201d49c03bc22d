# The run in docs/view.svg. Its hosts are all this machine, and its commands only print and wait.
- name: Deploy release 2.14
  hosts: app
  gather_facts: false
  tasks:
    - name: Check the disk space
      command: df -h .
      changed_when: false
    - name: Write the configuration
      copy:
        content: "release = 2.14\n"
        dest: "{{ inventory_hostname }}.conf"
    - name: Fetch the release
      command: sleep 1.2
    - name: Migrate and restart
      shell: |
        case {{ inventory_hostname }} in
          api2) echo 'Applying 0041_add_invoices ... ok'; echo 'Applying 0042_index_orders ...'; sleep 1.4
                echo 'ERROR: could not extend file "base/16384/2619": No space left on device' >&2; exit 1 ;;
          web1) sleep 0.9; echo 'Listening on :8080' ;;
          web2) sleep 1.6; echo 'Listening on :8080' ;;
          web3) for n in $(seq 1 12 240); do echo "Compiling assets $n/240"; sleep 0.4; done ;;
          web4) sleep 0.5; exit 75 ;;
          api1) sleep 0.3; echo 'Already at 2.14' ;;
          worker1) for n in $(seq 18 -1 1); do echo "Draining the queue: $n jobs left"; sleep 0.4; done ;;
        esac
      register: restart
      until: restart.rc != 75
      retries: 5
      delay: 8
      changed_when: "'Already' not in restart.stdout"
    - name: Check the health
      command: "true"

# The work of `npm run bench -- view`. Each tag is one measurement.
- hosts: all
  gather_facts: false
  tasks:
    - name: Print without a pause
      tags: lab
      shell: for n in $(seq 100); do /bin/echo "Round {{ item }}, line $n of what a busy host prints"; done
      loop: "{{ range(rounds | int) | list }}"

    - name: Repeat quick tasks
      tags: local
      include_tasks:
        file: view-round.yml
        apply: {tags: local}
      loop: "{{ range(rounds | int) | list }}"

    - name: Print the time
      tags: delay
      shell: for n in $(seq 25); do echo "stamp {{ inventory_hostname }} $(date +%s%3N)"; sleep 0.$((n % 3 + 3))7; done

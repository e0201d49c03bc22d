# Uses every file module, and prints what it has left. A BSD host must print the same as a Linux host.
- hosts: all
  become: true
  gather_facts: false
  vars:
    top: /srv/bsd
    server: http://127.0.0.1:8099
  tasks:
    - file: { path: "{{ top }}/a/b", state: directory, owner: guarded, group: deploy, mode: "2750" }
    - copy: { content: "one\ntwo\n", dest: "{{ top }}/text", mode: "0640", owner: guarded, backup: true }
      when: is_first
    - lineinfile: { path: "{{ top }}/text", line: three, validate: grep -q three %s }
    - blockinfile: { path: "{{ top }}/text", block: four }
    - replace: { path: "{{ top }}/text", regexp: ^one$, replace: first }
    - ini_file: { path: "{{ top }}/settings.ini", section: s, option: o, value: v, mode: "0600" }
    - template: { src: tree/f1, dest: "{{ top }}/it's rendered", mode: u=rw }
    - copy: { src: tree/, dest: "{{ top }}/tree", group: deploy, mode: "0664" }
    - copy: { src: "{{ item }}", dest: "{{ top }}/" }
      loop: [large, packed.tar.gz]
    - copy: { src: "{{ top }}/tree/", dest: "{{ top }}/again", remote_src: true }
    - assemble: { src: "{{ top }}/again", dest: "{{ top }}/assembled", mode: "0644" }
    - file: { path: "{{ top }}/to-folder", src: "{{ item }}", state: link, force: true }
      loop: "{{ ['a', 'tree'] if is_first else ['tree'] }}"
    - file: { path: "{{ top }}/broken", src: nowhere, state: link, force: true, follow: false }
    - file: { path: "{{ top }}/hard", src: "{{ top }}/text", state: hard }
    - file: { path: "{{ top }}/dated", state: touch, modification_time: "202001020304.05", access_time: preserve }
    - file: { path: "{{ top }}/again", owner: 54321, recurse: true }
    - file: { path: "{{ top }}/unpacked", state: directory }
    - unarchive: { src: "{{ top }}/packed.tar.gz", dest: "{{ top }}/unpacked", remote_src: true }
    - unarchive: { src: packed.zip, dest: "{{ top }}/unpacked" }
    - shell: cd {{ top }} && exec python3 -m http.server -b 127.0.0.1 8099
      async: 60
      poll: 0
      when: is_first
    - wait_for: { port: 8099 }
    - get_url: { url: "{{ server }}/large", dest: "{{ top }}/downloaded", checksum: "sha256:{{ lookup('pipe', 'sha256sum large')[:64] }}" }
    - { uri: { url: "{{ server }}/tree/f2", return_content: true }, register: page }
    - shell: git init -q origin && git -C origin -c user.name=a -c user.email=a@example.test commit -q --allow-empty -m a
      args: { chdir: /srv, creates: origin }
    - git: { repo: /srv/origin, dest: /srv/clone }
    - cron: { name: nightly, job: "true", hour: "3" }
    - { script: "tree/f3 word", register: script, changed_when: false }
    - { command: cat, args: { stdin: typed }, register: command, changed_when: false }
    - { slurp: { src: "{{ top }}/text" }, register: text }
    - fetch: { src: "{{ top }}/large", dest: fetched }
    - { stat: { path: "{{ top }}/{{ item }}", checksum_algorithm: sha256 }, loop: [dated, broken, large, none], register: stats }
    - { find: { paths: "{{ top }}", recurse: true, hidden: true, file_type: any, get_checksum: true }, register: found }
    - name: report
      debug:
        msg:
          output: "{{ [page.content, script.stdout, command.stdout, text.content] }}"
          time: "{{ stats.results[0].stat.mtime }}"
          stats: "{{ stats.results | map(attribute='stat') | map('dict2items') | map('selectattr', 'key', 'in', keys) }}"
          tree: "{{ found.files | sort(attribute='path') | map('dict2items') | map('selectattr', 'key', 'in', keys) }}"
      vars:
        keys: [path, exists, mode, uid, pw_name, gr_name, size, nlink, checksum, islnk, lnk_target]

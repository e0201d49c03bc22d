- file: { path: "{{ odd }}/sub/{{ odd }}", state: directory, mode: "0750", owner: daemon, group: bin }
- command: { argv: [touch, "./{{ odd }}.made"], creates: "*.made", chdir: "{{ odd }}" }
- copy: { content: "one\ntwo\n", dest: "{{ odd }}.copy", mode: "0640", validate: grep -q two %s }
- file: { path: "{{ odd }}.link", src: "{{ odd }}.copy", state: link }
- file: { path: "{{ odd }}.hard", src: "{{ odd }}.copy", state: hard }
- file: { path: "{{ odd }}.old", state: touch, access_time: preserve, modification_time: "202001020304.05" }
- template: { src: page.j2, dest: "{{ odd }}/{{ odd }}", owner: daemon }
- lineinfile: { path: "{{ odd }}.lines", line: "{{ odd | to_json }}", create: true }
- blockinfile: { path: "{{ odd }}.lines", block: old, marker: "# {mark}" }
  when: is_first
- replace: { path: "{{ odd }}.lines", regexp: ^old$, replace: new }
- community.general.ini_file: { path: "./{{ odd }}.ini", section: s, option: o, value: v }
- copy: { src: tree/, dest: "{{ odd }}.tree", mode: "0600" }
- copy: { src: "{{ odd }}/", dest: "{{ odd }}.again", remote_src: true }
- copy: { src: "{{ odd }}.copy", dest: "{{ odd }}.twin", remote_src: true }
- file: { path: "{{ odd }}.tree", recurse: true, owner: bin }
- assemble: { src: "{{ odd }}.tree", dest: "./{{ odd }}.whole" }
- get_url: { url: "file:///etc/hostname", dest: "./{{ odd }}.got" }
- ansible.posix.authorized_key: { user: root, path: "./{{ odd }}.keys", manage_dir: false, key: "{{ key }}" }
- known_hosts: { name: example.test, path: "./{{ odd }}.hosts", key: "example.test {{ key }}" }
- shell: { cmd: "cat >{{ (odd ~ '.in') | quote }}", stdin: "{{ odd }}" }
  changed_when: false
- script: say.sh {{ odd | quote }}
  changed_when: false
  register: said
- { stat: { path: "{{ odd }}.link", follow: true, checksum_algorithm: sha256 }, register: linked }
- { stat: { path: "{{ odd }}.old" }, register: old }
- { find: { paths: ["{{ odd }}"], recurse: true, file_type: any, excludes: "*.made" }, register: found }
- { slurp: { src: "{{ odd }}.in" }, register: slurped }
- { fetch: { src: "{{ odd }}.twin", dest: "{{ fetched }}" }, register: back }
- wait_for: { path: "{{ odd }}.copy", search_regex: two, timeout: 5 }
- { tempfile: { path: "{{ odd }}", prefix: "{{ odd }}" }, register: temporary, changed_when: false }
- { file: { path: "{{ temporary.path }}", state: absent }, changed_when: false }
- getent: { database: passwd, key: daemon }
- assert:
    that:
      - said.stdout | replace(return, '') == odd
      - linked.stat.checksum == text | hash('sha256') and linked.stat.nlink == 2
      - old.stat.mtime == 1577934245
      - found.files | map(attribute='path') | map('basename') | sort == ['sub', odd, odd] | sort
      - slurped.content | b64decode == odd ~ newline
      - back.checksum == text | hash('sha1')
      - ansible_facts.getent_passwd.daemon[1] == '1'
  vars: { newline: "\n", return: "\r", text: "one\ntwo\n" }

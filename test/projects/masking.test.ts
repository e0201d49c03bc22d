import { expect, test } from 'vitest';
import { play, project } from '../support/project.js';

const SECRET = "MARKER it's 12";

/** Each way in which a task can come to show a value. */
const TASKS = `- ignore_errors: true
  block:
  - name: Use {{ word }}
    shell: printf '%s\\n' {{ word | quote }}; printf '%s' {{ word | quote }} >&2; exit 1
    register: used
  - command: echo {{ word | quote }}
    loop: ["{{ word }}"]
    retries: 1
    delay: 0
    until: false
  - copy: {content: "key={{ word }}\\n", dest: written}
  - slurp: {src: written}
  - file: {path: "{{ word }}/x", state: touch}
  - set_fact: {copy: "{{ {word: [word]} }}"}
  - set_stats: {data: {word: "{{ word }}"}}
  - assert: {that: false, fail_msg: "{{ word }}"}
  - debug: {msg: "{{ {}[word] }}"}
  - command: echo {{ word | b64encode }} {{ word | urlencode }} {{ word | to_json | quote }}
  - {include_tasks: empty.yml, loop: ["{{ word }}"]}
- copy: {content: "{{ used.stdout }}", dest: whole}`;

const ALL_OUTPUTS = [
  'export ANSIBLE_LOG_PATH=log ANSIBLE_SHOW_CUSTOM_STATS=1 ANSIBLE_DISPLAY_ARGS_TO_STDOUT=1',
  'run() { rm -f written; tsible-playbook play.yml -vvvv --diff $FLAGS "$@" < input; }',
  'run --stream --junit junit; run --output json; run --output jsonl; cat log junit',
].join('; ');

const VAULT = 'FLAGS="--vault-id pw"; tsible-vault';

test.each([
  ['a !vault value', `${VAULT} encrypt_string --vault-id pw --stdin-name word < secret > group_vars/all.yml`],
  [
    'a value in a vault file',
    `echo "word: $(cat secret)" > group_vars/all.yml; ${VAULT} encrypt --vault-id pw group_vars/all.yml`,
  ],
  ['a value in an encrypted inventory', `echo "word=$(cat secret)" >> hosts; ${VAULT} encrypt --vault-id pw hosts`],
  ['an encrypted file', `${VAULT} encrypt --vault-id pw secret`],
  ['the vault password', 'cp secret pw; FLAGS="--vault-id pw"'],
  ['a login password in the inventory', 'echo "ansible_password=$(cat secret)" >> hosts'],
  ['a become password in a file of variables', 'echo "ansible_become_password: $(cat secret)" >> group_vars/all.yml'],
  ['a password that a template gives', 'mv indirect group_vars/all.yml'],
  ['a password that is asked for', 'cp secret input; FLAGS=-K'],
])('%s is in no output, and is whole in what is registered', (_, setup) => {
  const { run, read } = project({
    'play.yml': play(TASKS),
    'group_vars/all.yml': `word: "{{ lookup('file', 'secret') }}"\n`,
    indirect: `ansible_ssh_pass: "{{ lookup('file', 'secret') }}"\nword: "{{ ansible_ssh_pass }}"`,
    secret: SECRET,
    pw: 'pw',
    input: '',
    'empty.yml': '',
  });

  const { output } = run(`${setup}; ${ALL_OUTPUTS}`);

  expect(output).not.toMatch(new RegExp(`MARKER|${btoa(SECRET).slice(0, 12)}|${btoa(`key=${SECRET}`).slice(8, 20)}`));
  expect(output).toContain('+key=********');
  expect(read('whole')).toBe(SECRET);
});

test('debug prints a secret, as it is asked to', () => {
  const { run } = project({ 'play.yml': play('- debug: {var: ansible_password}') });

  expect(run('tsible-playbook play.yml -e ansible_password=MARKER123').stdout).toContain(
    '"ansible_password": "MARKER123"',
  );
});

test('a secret that a program prints in two parts is not shown in either', () => {
  const { run } = project({
    'play.yml': play('- shell: printf "x MARK"; until grep -q "a | x" out; do sleep 0.02; done; echo ER123'),
  });

  expect(run('tsible-playbook play.yml --stream -e ansible_password=MARKER123 > out; cat out').stdout).toContain(
    'a | x \na | ********\n',
  );
});

test('a line with a password is not quoted, even in a file that cannot be parsed', () => {
  const { stderr } = project({
    'play.yml': play('- ping:'),
    'group_vars/all.yml': 'ansible_password: MARKER: x\n',
  }).run();

  expect([stderr.includes('group_vars/all.yml:1:'), stderr.includes('MARKER')]).toEqual([true, false]);
});

test("a host's facts cannot steer its connection", () => {
  const facts = '{"ansible_facts": {"ansible_host": "elsewhere", "ansible_become_exe": "evil", "own": "{{ 1 + 1 }}"}}';
  const tasks = `- reply:\n- debug: {msg: "{{ [ansible_host, ansible_become_exe | default('none'), own] | join(' ') }}"}`;

  const { stdout, stderr } = project({
    'play.yml': play(tasks),
    'library/reply.js': `export default { run: () => (${facts}) };`,
  }).run();

  expect(stdout).toContain('"msg": "a none {{ 1 + 1 }}"');
  expect(stderr).toContain("Removed the restricted key 'ansible_host'");
});

test('a path from a host cannot lead fetch out of its destination', () => {
  const tasks =
    '- {command: "echo ../../../../../../../../..{{ playbook_dir }}/hosts", register: r}\n- fetch: {src: "{{ r.stdout }}", dest: got}';
  const { run } = project({ 'play.yml': play(tasks) });

  expect(run('tsible-playbook play.yml > /dev/null; find . -name hosts -path "./got/a/*" | wc -l').stdout).toBe('1\n');
});

test('a secret is masked as to_json escapes its accents, and as to_yaml doubles its quotes', () => {
  const { run } = project({
    'group_vars/all.yml': `ansible_password: "*MARKER's café"\n`,
    'play.yml': play(
      '- copy: {content: "{{ ansible_password | to_json }} {{ ansible_password | to_yaml }}", dest: out}',
    ),
  });

  expect(run('tsible-playbook play.yml --diff').output).toContain(`+"********" '********'`);
});

const ENCRYPTED =
  'tsible-vault encrypt --vault-id pw group_vars/all.yml; tsible-playbook play.yml --vault-id pw -v --diff';

test("a vault's word is masked inside a longer one only once a template has joined it there", () => {
  const { run } = project({
    pw: 'pw',
    'group_vars/all.yml': 'db_user: postgres\ndb: {password: lanternfish}\npin: 10485760\n',
    'play.yml': play(`- command: echo {{ db_user }}
- command: echo /var/lib/postgresql 104857600
- command: echo user{{ db.password }}salt {{ pin }}7`),
  });

  expect(run(ENCRYPTED).stdout.match(/(?<="stdout": ")[^"]*/g)).toEqual([
    '********',
    '/var/lib/postgresql 104857600',
    'user********salt ********7',
  ]);
});

test('a diff hides the password that it replaces, and one that only the vault and the old file have', () => {
  const { run } = project({
    pw: 'pw',
    'group_vars/all.yml': 'password: plum-kettle-4471\nunread: lanternfish\n',
    conf: 'port = 1\npassword = "MARKER"\nmysql -planternfish\n',
    'play.yml': play(`- copy: {content: "port = 2\\npassword = \\"{{ password }}\\"\\n", dest: conf}`),
  });

  expect(run(ENCRYPTED).stdout.match(/^[-+]\w.*/gm)).toEqual([
    '-port = 1',
    '-password = "******** (old)"',
    '-mysql -p********',
    '+port = 2',
    '+password = "********"',
  ]);
});

test('slurp hides an encrypted file that is not text, and a key that a template has indented', () => {
  const { run } = project({
    pw: 'pw',
    'group_vars/all.yml': 'key: "MARKERMARKERMARKER1\\nMARKERMARKERMARKER2"\n',
    'play.yml': play(`- copy: {content: "key: |\\n  {{ key | indent(2) }}\\n", dest: one}
- copy: {src: store, dest: two}
- {slurp: {src: "{{ item }}"}, loop: [one, two]}`),
  });

  const { stdout } = run(
    `printf '\\376\\0MARKER\\377' > store; tsible-vault encrypt --vault-id pw store; ${ENCRYPTED}`,
  );

  expect(stdout.match(/(?<="content": ")[^"]*/g)).toEqual(['a2V5OiB8CiAg********ogI********K', '********']);
});

test('the variables of an encrypted playbook are masked, and the names of its tasks are not', () => {
  const { run } = project({
    pw: 'pw',
    'play.yml': play('- {name: Tell the word, command: "echo {{ word }}", vars: {word: MARKER-123}}'),
  });

  const { stdout } = run('tsible-vault encrypt --vault-id pw play.yml; tsible-playbook play.yml --vault-id pw -v');

  expect(stdout).toMatch(/TASK \[Tell the word\].*"stdout": "\*{8}"/s);
});

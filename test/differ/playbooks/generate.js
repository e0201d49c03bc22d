// A project is generated as one tree, with what an include names written in its place, so that any part can be removed.
import fc from 'fast-check';
import { listOf, oneOf, someOf, weighted } from '../arbitraries.js';

export const HOSTS = ['h1', 'h2', 'h3'];
/** A role uses only the roles after it, so none uses itself. */
const ROLES = ['r1', 'r2', 'r3'];
const HANDLERS = ['first', 'second', 'third'];

/** Each `#` in a string becomes a number of its own, so a printed value shows where it was defined. */
const value = weighted([12, 'v#'], [1, 'v#-{{ inventory_hostname }}'], [1, "v#-{{ item | default('none') }}"]);
const variables = someOf({
  a: [55, value],
  b: [40, weighted([5, value], [1, "v#-{{ a | default('none') }}"])],
  c: [25, value],
});
const tags = oneOf([['x'], ['y'], ['x'], ['y'], ['x', 'y'], ['always'], ['never'], ['never', 'x']]);
const onOneHost = oneOf(HOSTS.map((host) => `inventory_hostname == '${host}'`));
const condition = weighted(
  [4, onOneHost],
  [5, HOSTS.map((host) => `inventory_hostname != '${host}'`)],
  [4, [true, false, 'a is defined', 'c is not defined', "'web' in group_names", 'item | default(0) != 2']],
  [2, ['flag is not defined', 'result is not defined or result is not changed']],
);
const notify = weighted([5, HANDLERS], [2, 'topic'], [1, [['second', 'first']]]);
const delegate = oneOf([...HOSTS, 'localhost', "{{ groups['web'] | last }}"]);
const loop = oneOf([[1, 2], [1, 2], [2], [2, 2], [], '{{ group_names }}']);

const shown = (...names) => names.map((name) => `{{ ${name} | default('-') }}`).join(' ');
const message = weighted(
  [14, shown('a', 'b', 'c', 'item')],
  [2, shown('hostvars.h1.a', 'hostvars.h2.b', 'hostvars[inventory_hostname].c', 'ansible_facts.a')],
  [2, shown('ansible_play_hosts', 'ansible_play_batch', 'ansible_play_hosts_all', 'group_names')],
  [1, `current ${shown('ansible_current_hosts', 'ansible_failed_hosts')}`],
  [1, shown('groups')],
  [2, shown('role_name', 'ansible_parent_role_names', 'ansible_play_role_names', 'ansible_role_names | sort')],
  [
    2,
    shown(
      'result.changed',
      'result.failed',
      'result.skipped',
      'result.attempts',
      'result.results | length',
      'result | sort',
    ),
  ],
  [1, shown('ansible_failed_task.name', 'ansible_failed_result.failed', 'index', 'other', 'ansible_loop_var')],
  [1, '{{ c }}'],
);

const merged = (...parts) => fc.tuple(...parts).map((mappings) => Object.assign({}, ...mappings));
const always = (table) =>
  someOf(Object.fromEntries(Object.entries(table).map(([key, choices]) => [key, [100, choices]])));

const SCOPE = { when: [15, condition], tags: [15, tags], vars: [25, variables] };
const INHERITED = {
  ignore_errors: [5, [true, true, false]],
  run_once: [4, [true, true, false]],
  delegate_to: [5, delegate],
  any_errors_fatal: [1, true],
};
const LOOP = {
  loop: [18, loop],
  loop_control: [
    4,
    someOf({ loop_var: [40, 'other'], index_var: [40, 'index'], label: [40, 'label'], break_when: [20, true] }),
  ],
};
const TASK = {
  name: [100, 't#'],
  ...SCOPE,
  ...INHERITED,
  ...LOOP,
  changed_when: [30, weighted([3, true], [1, condition])],
  failed_when: [3, condition],
  notify: [35, notify],
  retries: [2, 1],
  until: [2, condition],
  no_log: [1, true],
};

/** `hostvars` is read only by tasks that set nothing: what others see of a running task depends on timing in Ansible. */
const action = merged(
  weighted(
    [14, always({ debug: always({ msg: message }) })],
    [3, someOf({ debug: [100, always({ msg: shown('a', 'b') })], register: [100, 'result'] })],
    [
      3,
      someOf({
        set_fact: [100, merged(someOf({ a: [50, value], c: [30, value], cacheable: [15, true] }), always({ flag: 1 }))],
        delegate_facts: [15, true],
      }),
    ],
    [2, someOf({ include_vars: [100, variables], delegate_facts: [10, true] })],
    [1, always({ group_by: someOf({ key: [100, ['web', 'made']] }) })],
    [1, always({ add_host: someOf({ name: [100, HOSTS], groups: [50, 'made'], c: [50, 'v#'] }) })],
  ),
  someOf(TASK),
).map((task) => {
  // Whether a task sees that another host has failed it depends on timing too.
  const canFail = 'debug' in task && ('failed_when' in task || 'until' in task);
  return {
    ...task,
    ...(canFail && { debug: { msg: shown('a', 'b') } }),
    ...(('retries' in task || 'until' in task) && { delay: 0 }),
  };
});

const failure = merged(
  someOf(TASK),
  someOf({ fail: [100, {}], when: [85, onOneHost], register: [20, 'result'], ignore_errors: [15, true] }),
).map(({ retries: _, until: __, ...task }) => task);

function meta(inRole) {
  const operation = weighted(
    [8, 'flush_handlers'],
    [3, 'end_host'],
    [4, ['end_play', 'end_batch', 'clear_host_errors', 'clear_facts', 'refresh_inventory', 'noop']],
    [inRole ? 4 : 0, 'end_role'],
  );
  return someOf({ name: [100, 't#'], meta: [100, operation], when: [50, condition], tags: [10, tags] });
}

function roleArguments(roles) {
  return { name: [100, roles], tasks_from: [15, 'other'], vars_from: [8, 'other'], allow_duplicates: [15, false] };
}

/** `roles` are those that the tasks may use. */
function tasks(depth, roles, [least, most] = [1, 2]) {
  const simple = [
    [20, action],
    [3, failure],
    [2, meta(roles.length < ROLES.length)],
  ];
  if (depth === 0) return listOf(weighted(...simple), least, most);
  const inner = tasks(depth - 1, roles);
  const apply = someOf({ ...SCOPE, ...INHERITED });
  const included = {
    name: [100, 't#'],
    ...SCOPE,
    ...LOOP,
    ignore_errors: INHERITED.ignore_errors,
    run_once: [2, true],
  };
  const imported = { ...SCOPE, ...INHERITED };
  const usesOfRoles = () => [
    [
      3,
      someOf({
        include_role: [100, someOf({ ...roleArguments(roles), public: [30, true], apply: [20, apply] })],
        ...included,
      }),
    ],
    [2, someOf({ import_role: [100, someOf(roleArguments(roles))], ...imported })],
  ];
  const task = weighted(
    ...simple,
    [3, someOf({ block: [100, inner], rescue: [40, inner], always: [40, inner], ...imported, notify: [8, notify] })],
    [
      2,
      someOf({
        block: [100, fc.tuple(inner, failure).map((parts) => parts.flat())],
        rescue: [75, inner],
        always: [40, inner],
        ...imported,
      }),
    ],
    [3, someOf({ include_tasks: [100, someOf({ file: [100, inner], apply: [20, apply] })], ...included })],
    [2, someOf({ import_tasks: [100, always({ file: inner })], ...imported })],
    ...(roles.length > 0 ? usesOfRoles() : []),
  );
  return listOf(task, least, most);
}

function handler(name) {
  const print = always({ debug: always({ msg: message }) });
  return merged(
    always({ name }),
    weighted(
      [
        10,
        merged(print, someOf({ changed_when: [25, true], notify: [25, notify], run_once: [5, true], loop: [5, loop] })),
      ],
      [1, always({ fail: {}, when: onOneHost })],
      [1, always({ include_tasks: always({ file: listOf(merged(always({ name: 't#' }), print), 1, 2) }) })],
    ),
    someOf({ listen: [25, 'topic'], when: [8, condition], vars: [10, variables] }),
  );
}

function roleEntry(roles) {
  return someOf({ role: [100, roles], ...SCOPE, ...INHERITED, a: [15, value], b: [10, value] });
}

function role(index) {
  const later = ROLES.slice(index + 1);
  const dependencies = later.length > 0 ? { dependencies: [50, listOf(roleEntry(later), 1, 2)] } : {};
  return someOf({
    'tasks/main': [100, tasks(1, later)],
    'tasks/other': [100, tasks(0, later, [1, 1])],
    'defaults/main': [70, variables],
    'vars/main': [45, variables],
    'vars/other': [100, variables],
    'handlers/main': [35, listOf(fc.oneof(...HANDLERS.map(handler)), 1, 2)],
    'meta/main': [80, someOf({ ...dependencies, allow_duplicates: [15, true] })],
  });
}

const play = someOf({
  hosts: [100, ['all', 'all', 'all', 'web', 'h3:h1', 'h2', 'made:h1']],
  gather_facts: [100, false],
  serial: [20, [1, 2, '50%', [1, 2]]],
  order: [6, ['reverse_inventory', 'sorted']],
  force_handlers: [10, true],
  any_errors_fatal: [3, true],
  max_fail_percentage: [4, [0, 40]],
  tags: [5, tags],
  vars: [40, variables],
  vars_files: [20, listOf(variables, 1, 2)],
  pre_tasks: [20, tasks(1, ROLES, [1, 1])],
  roles: [50, listOf(roleEntry(ROLES), 1, 2)],
  tasks: [100, tasks(2, ROLES, [1, 4])],
  post_tasks: [25, tasks(0, ROLES, [1, 1])],
  handlers: [
    100,
    fc.tuple(...HANDLERS.map(handler)).map(([first, ...rest]) => [{ ...first, listen: 'topic' }, ...rest]),
  ],
});

const VARIABLE_FILES = ['', 'inventory/'].flatMap((folder) =>
  ['group_vars/all', 'group_vars/web', 'group_vars/site', 'group_vars/made', 'host_vars/h1'].map(
    (name) => folder + name,
  ),
);

export const projects = always({
  plays: weighted([2, listOf(play, 1, 1)], [1, listOf(play, 2, 2)]),
  roles: always(Object.fromEntries(ROLES.map((name, index) => [name, role(index)]))),
  inventory: someOf(
    Object.fromEntries(['all', 'site', 'web', 'db', 'h1', 'h2'].map((name) => [name, [15, variables]])),
  ),
  variableFiles: someOf(Object.fromEntries(VARIABLE_FILES.map((name) => [name, [10, variables]]))),
  options: someOf({
    tags: [12, ['x', 'x,y', 'x,untagged', 'tagged', 'all,never']],
    'skip-tags': [10, ['x', 'y', 'untagged']],
    'extra-vars': [10, ['a=extra', 'b=extra']],
    limit: [5, ['web', '!h1']],
  }),
}).map(numbered);

function numbered(project) {
  let count = 0;
  return JSON.parse(JSON.stringify(project).replaceAll('#', () => ++count));
}

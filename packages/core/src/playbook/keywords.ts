export type Level = 'play' | 'role' | 'block' | 'task' | 'handler' | 'include' | 'import_playbook';

export interface Keyword {
  readonly levels: readonly Level[];
  /**
   * How a task inherits the keyword from the enclosing play, roles, imports and blocks: the nearest value wins, or all
   * apply.
   */
  readonly inherited?: 'nearest' | 'all';
}

const PLAY: readonly Level[] = ['play'];
const TASK: readonly Level[] = ['task', 'handler'];
const TASK_OR_INCLUDE: readonly Level[] = [...TASK, 'include'];
const WITHIN_PLAY: readonly Level[] = ['role', 'block', ...TASK];
const ANYWHERE: readonly Level[] = ['play', ...WITHIN_PLAY];
const INCLUDES_TOO: readonly Level[] = [...ANYWHERE, 'include'];

/**
 * Every keyword, and the levels that allow it. `include` is a dynamic include, which accepts fewer keywords than a
 * task.
 */
export const KEYWORDS = {
  name: { levels: [...INCLUDES_TOO, 'import_playbook'] },
  vars: { levels: [...INCLUDES_TOO, 'import_playbook'], inherited: 'all' },
  tags: { levels: [...INCLUDES_TOO, 'import_playbook'], inherited: 'all' },
  when: { levels: [...WITHIN_PLAY, 'include', 'import_playbook'], inherited: 'all' },
  collections: { levels: INCLUDES_TOO, inherited: 'all' },
  environment: { levels: ANYWHERE, inherited: 'all' },
  module_defaults: { levels: ANYWHERE, inherited: 'all' },

  any_errors_fatal: { levels: ANYWHERE, inherited: 'nearest' },
  become: { levels: ANYWHERE, inherited: 'nearest' },
  become_exe: { levels: ANYWHERE, inherited: 'nearest' },
  become_flags: { levels: ANYWHERE, inherited: 'nearest' },
  become_method: { levels: ANYWHERE, inherited: 'nearest' },
  become_user: { levels: ANYWHERE, inherited: 'nearest' },
  check_mode: { levels: ANYWHERE, inherited: 'nearest' },
  connection: { levels: ANYWHERE, inherited: 'nearest' },
  debugger: { levels: INCLUDES_TOO, inherited: 'nearest' },
  delegate_facts: { levels: WITHIN_PLAY, inherited: 'nearest' },
  delegate_to: { levels: WITHIN_PLAY, inherited: 'nearest' },
  diff: { levels: ANYWHERE, inherited: 'nearest' },
  ignore_errors: { levels: INCLUDES_TOO, inherited: 'nearest' },
  ignore_unreachable: { levels: ANYWHERE, inherited: 'nearest' },
  no_log: { levels: INCLUDES_TOO, inherited: 'nearest' },
  notify: { levels: ['block', ...TASK], inherited: 'nearest' },
  port: { levels: ANYWHERE, inherited: 'nearest' },
  remote_user: { levels: ANYWHERE, inherited: 'nearest' },
  run_once: { levels: INCLUDES_TOO, inherited: 'nearest' },
  throttle: { levels: ANYWHERE, inherited: 'nearest' },
  timeout: { levels: INCLUDES_TOO, inherited: 'nearest' },
  // These four are inherited by the tasks of an import, which is itself a task.
  async: { levels: TASK, inherited: 'nearest' },
  poll: { levels: TASK, inherited: 'nearest' },
  delay: { levels: TASK, inherited: 'nearest' },
  retries: { levels: TASK, inherited: 'nearest' },

  action: { levels: TASK_OR_INCLUDE },
  local_action: { levels: TASK },
  args: { levels: TASK_OR_INCLUDE },
  loop: { levels: TASK_OR_INCLUDE },
  loop_control: { levels: TASK_OR_INCLUDE },
  register: { levels: TASK_OR_INCLUDE },
  changed_when: { levels: TASK },
  failed_when: { levels: TASK },
  until: { levels: TASK },
  listen: { levels: ['handler'] },

  block: { levels: ['block'] },
  rescue: { levels: ['block'] },
  always: { levels: ['block'] },

  hosts: { levels: PLAY },
  user: { levels: PLAY },
  fact_path: { levels: PLAY },
  force_handlers: { levels: PLAY },
  gather_facts: { levels: PLAY },
  gather_subset: { levels: PLAY },
  gather_timeout: { levels: PLAY },
  max_fail_percentage: { levels: PLAY },
  order: { levels: PLAY },
  serial: { levels: PLAY },
  strategy: { levels: PLAY },
  vars_files: { levels: PLAY },
  vars_prompt: { levels: PLAY },
  pre_tasks: { levels: PLAY },
  roles: { levels: PLAY },
  tasks: { levels: PLAY },
  post_tasks: { levels: PLAY },
  handlers: { levels: PLAY },
  validate_argspec: { levels: PLAY },
} as const satisfies Readonly<Record<string, Keyword>>;

type Table = typeof KEYWORDS;

export type NearestKeyword = { [K in keyof Table]: Table[K] extends { inherited: 'nearest' } ? K : never }[keyof Table];

const ROWS: readonly (readonly [string, Keyword])[] = Object.entries(KEYWORDS);

export const NEAREST_KEYWORDS = ROWS.filter(([, row]) => row.inherited === 'nearest').map(
  ([name]) => name as NearestKeyword,
);

const namesAt = (level: Level): ReadonlySet<string> =>
  new Set(ROWS.filter(([, row]) => row.levels.includes(level)).map(([name]) => name));

export const KEYWORDS_AT: Readonly<Record<Level, ReadonlySet<string>>> = {
  play: namesAt('play'),
  role: namesAt('role'),
  block: namesAt('block'),
  task: namesAt('task'),
  handler: namesAt('handler'),
  include: namesAt('include'),
  import_playbook: namesAt('import_playbook'),
};

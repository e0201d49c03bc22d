// The parts of a plan's record as the engine returns them, for tests of its reports.
export const planned = (id, title, more = {}) => ({
  id,
  title,
  action: 'ansible.builtin.copy',
  isHandler: false,
  location: { file: '/srv/site.yml', line: 10 * id, column: 5 },
  ...more,
});

export const answered = (task, answer, more = {}) => ({
  task,
  answer,
  assumes: [],
  notes: [],
  runsEveryTime: false,
  didRun: false,
  mayDependOnPlan: false,
  ...more,
});

export const changed = (task, kind, name, action, more = {}) => ({
  kind,
  name,
  action,
  fields: [],
  isCertain: true,
  tasks: [task],
  ...more,
});

export const recorded = (name, changes = [], answers = [], unreachable = undefined) => ({
  name,
  changes,
  answers,
  unreachable,
});

// Events as a run emits them, for tests of what shows them. Times are milliseconds since the run began.
export const taskNamed = (name, id = 1, action = 'ansible.builtin.shell', kind = 'command') => ({
  id,
  name,
  action,
  kind,
  isHandler: false,
  checkMode: false,
  position: { file: '/srv/site.yml', line: 10 * id, column: 5 },
});

export const event = (type, fields = {}, ms = 0) => ({ version: 1, type, time: new Date(ms).toISOString(), ...fields });

export const started = (hosts, task, isLockstep = true) => [
  event('playbook-start', { path: '/srv/site.yml', checkMode: false }),
  event('play-start', { name: 'Deploy', hosts, isLockstep }),
  event('task-start', { task, hosts, progress: 0.5 }),
];

export const printed = (host, task, text, stream = 'stdout') => event('output', { host, task, stream, text });

export const ended = (host, task, status, more = {}) =>
  event(
    'task-result',
    { host, task, status, result: {}, durationMs: 1200, isIgnored: false, isRescued: false, ...more },
    1200,
  );

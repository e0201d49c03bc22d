// The playbook of a batch of cases. A plan prints no results, so each case's are put into a failure of a host of its own.
import { HOME } from '../modules/values.js';

const OWNERSHIP = ['uid', 'gid', 'owner', 'group', 'mode', 'state'];
const STAT = ['exists', 'mode', 'uid', 'gid', 'pw_name', 'gr_name', 'isreg', 'isdir', 'islnk', 'checksum'];

/** What later tasks are likely to read of a result, by the module's short name. */
const RESULT_KEYS = {
  file: OWNERSHIP,
  copy: ['dest', 'checksum', ...OWNERSHIP],
  template: ['dest', 'checksum', ...OWNERSHIP],
  assemble: ['dest', 'checksum', ...OWNERSHIP],
  stat: [...STAT, 'lnk_source', 'lnk_target', 'readable', 'writeable', 'executable'].map((key) => `stat.${key}`),
  slurp: ['content'],
  find: ["files | default([]) | map(attribute='path') | sort"],
  user: ['uid', 'group', 'comment', 'home', 'shell'],
  group: ['gid'],
  getent: ['ansible_facts'],
  authorized_key: ['keyfile'],
  cron: ['jobs', 'envs'],
};

export const stepName = (number, at) => `case${number}_step${at}`;
export const reporterOf = (number) => `reporter${number}`;

/** The project's files and its playbooks. Each case has a folder, which also gets its source files. */
export function projectOf(cases, host) {
  const reports = [...cases.map(({ steps }, number) => resultsOf(steps, number, host)), checksumsOf(host)];
  const reporters = reports.map((_, number) => `${reporterOf(number)} ansible_connection=local number=${number}\n`);
  const tasks = reports.map((report, number) => ({
    name: reporterOf(number),
    fail: { msg: `REPORT {{ ${report} | to_json | b64encode }}` },
    when: `number == ${number}`,
  }));
  const playbooks = {
    ...Object.fromEntries(cases.map((one, number) => [`${number}/play.yml`, [playOf(one, number, host)]])),
    'report.yml': [checksumPlay(host), { hosts: 'reporter*', gather_facts: false, tasks }],
  };
  const files = Object.entries(playbooks).map(([path, plays]) => [path, JSON.stringify(plays)]);
  return {
    files: { ...Object.fromEntries(files), 'reporters.ini': reporters.join('') },
    playbooks: Object.keys(playbooks),
  };
}

function playOf({ start, steps }, number, hosts) {
  const tasks = steps.map(({ module, args, check_mode }, at) => {
    const name = stepName(number, at);
    return { name, [module]: args, check_mode, register: name, ignore_errors: true };
  });
  return { hosts, gather_facts: false, vars: { ansible_user: start.user ?? 'root' }, tasks };
}

/**
 * The report has no checksum for a copy, or for a file that the task could not read, so `find` is asked for those. It
 * also shows the plan each hard link, which the report lists only once a task has read it.
 */
function checksumPlay(hosts) {
  const paths = [HOME, '/home', '/var/mail', '/etc/cron.d'];
  const find = { paths, file_type: 'any', recurse: true, hidden: true, get_checksum: true };
  return { hosts, gather_facts: false, vars: { ansible_user: 'root' }, tasks: [{ find, register: 'all_files' }] };
}

function checksumsOf(host) {
  const column = (key) => `hostvars.${host}.all_files.files | map(attribute='${key}', default='')`;
  return `dict(${column('path')} | zip(${column('checksum')}))`;
}

function resultsOf(steps, number, host) {
  const results = steps.map(({ module }, at) => {
    const result = `hostvars.${host}.${stepName(number, at)}`;
    const keys = ['changed', ...(RESULT_KEYS[module.split('.').at(-1)] ?? [])];
    const pairs = keys.map((key) => `'${key.split(' ')[0]}': ${result}.${key} | default(none)`);
    return `{'failed': true, 'msg': ${result}.msg | default('')} if ${result} is failed else {${pairs.join(', ')}}`;
  });
  return `[${results.join(', ')}]`;
}

/** What a failure of a reporter holds. */
export function readReport(text) {
  const [, encoded] = /REPORT ([\w+/=]+)/.exec(text) ?? [];
  return encoded && JSON.parse(Buffer.from(encoded, 'base64'));
}

import { randomUUID } from 'node:crypto';
import { posix } from 'node:path';
import {
  defineModule,
  encodeLossless,
  type Host,
  type ModuleContext,
  type ModuleResult,
  type ParamValues,
  param,
} from '@tsible/core/module';
import { printable } from '../../shared/diff.js';
import { invalidOption, requireOneLine, requireOptions } from '../../shared/options.js';
import { temporaryFolder } from '../../shared/scratch.js';
import { linesOf, textOf } from '../../shared/text-file.js';
import { jobNames, variableNames, withJob, withVariable } from './entries.js';
import { readFileTable, readUserTable } from './table.js';

const cronParams = {
  name: param.str({ required: true }),
  user: param.str(),
  job: param.str({ aliases: ['value'] }),
  state: param.choice(['absent', 'present'], { default: 'present' }),
  cron_file: param.path(),
  backup: param.bool({ default: false }),
  minute: param.str({ default: '*' }),
  hour: param.str({ default: '*' }),
  day: param.str({ default: '*', aliases: ['dom'] }),
  month: param.str({ default: '*' }),
  weekday: param.str({ default: '*', aliases: ['dow'] }),
  special_time: param.choice(['annually', 'daily', 'hourly', 'monthly', 'reboot', 'weekly', 'yearly']),
  disabled: param.bool({ default: false }),
  env: param.bool({ default: false }),
  insertafter: param.str(),
  insertbefore: param.str(),
};

export const cron = defineModule({
  name: 'ansible.builtin.cron',
  checkMode: true,
  plans: true,
  params: cronParams,
  mutuallyExclusive: [['insertafter', 'insertbefore']],
  async run(context) {
    const { params, host, warn } = context;
    const entry = entryOf(params);
    if (params.cron_file && !/^[\w-]+$/.test(posix.basename(params.cron_file)))
      warn(`cron may ignore ${params.cron_file}, whose name has more than letters, digits, underscores and hyphens.`);
    return host.withLock('cron', () => converge(context, entry));
  },
});

async function converge(
  { params, host, checkMode }: ModuleContext<typeof cronParams>,
  entry: string | undefined,
): Promise<ModuleResult> {
  const { name, cron_file } = params;
  const table = await (cron_file ? readFileTable(host, cron_file) : readUserTable(host, params.user));
  const old = linesOf(table.text);
  const lines = params.env ? withVariable(old, name, entry, params) : withJob(old, name, entry);
  // cron ignores a last line without a newline, so adding one counts as a change.
  const changed = textOf(lines) !== table.text;
  const text = textOf(lines.slice(0, lines.findLastIndex((line) => line !== '') + 1));
  const backup_file = changed && params.backup && !checkMode ? await backUp(host, table.text) : undefined;
  // As in Ansible, removing the last job removes the file, but removing the last variable does not.
  const isRemoved = changed && Boolean(cron_file) && text === '' && !params.env;
  if (changed && !checkMode) await table.write(text, isRemoved);
  const names = isRemoved ? {} : { jobs: jobNames(lines), envs: variableNames(lines) };
  const diff = {
    before: printable(table.text),
    after: printable(text),
    before_header: table.title,
    after_header: isRemoved ? '/dev/null' : table.title,
  };
  return {
    changed,
    ...names,
    cron_file: cron_file || undefined,
    backup_file,
    diff: changed ? diff : undefined,
  };
}

/** The job's line or the variable's value; nothing if it is to be absent. */
function entryOf(params: ParamValues<typeof cronParams>): string | undefined {
  const { name, user, special_time, cron_file, env } = params;
  const times = [params.minute, params.hour, params.day, params.month, params.weekday];
  if (special_time && times.some((time) => time !== '*'))
    throw invalidOption('You must specify time and date fields or special time.');
  if (env && /\s/.test(name)) throw invalidOption('Invalid name for environment variable');
  if (params.state === 'absent') return undefined;
  if (!env && (params.insertafter || params.insertbefore))
    throw invalidOption('Insertafter and insertbefore parameters are valid only with env=yes');
  const job = params.job?.replace(/^[\r\n]+|[\r\n]+$/g, '');
  requireOptions('state is present', { job });
  requireOneLine({ name, job, user, times });
  if (cron_file && !user) throw invalidOption('To use cron_file=... parameter you must specify user=... as well');
  if (env) return job;
  const fields = [...(special_time ? [`@${special_time}`] : times), ...(cron_file ? [user] : []), job];
  return (params.disabled ? '#' : '') + fields.join(' ');
}

async function backUp(host: Host, text: string): Promise<string> {
  const path = `${await temporaryFolder(host)}/crontab${randomUUID().slice(0, 8)}`;
  await host.files.change([
    { kind: 'install', path, content: encodeLossless(text), replaces: undefined, attributes: { mode: 0o600 } },
  ]);
  return path;
}

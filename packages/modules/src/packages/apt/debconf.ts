import { commandFailure, defineModule, type Host, param, toText, type Value } from '@tsible/core/module';
import { flagsOn, requireNoDash, requireOneLine, requireOptions } from '../../shared/options.js';
import { PARSABLE_LOCALE } from '../converge.js';

const TYPES = [
  'boolean',
  'error',
  'multiselect',
  'note',
  'password',
  'seen',
  'select',
  'string',
  'text',
  'title',
] as const;
const HIDDEN = '(password omitted)';

export const debconf = defineModule({
  name: 'ansible.builtin.debconf',
  checkMode: true,
  params: {
    name: param.str({ required: true, aliases: ['pkg'] }),
    question: param.str({ aliases: ['selection', 'setting'] }),
    vtype: param.choice(TYPES),
    value: param.raw({ aliases: ['answer'] }),
    unseen: param.bool({ default: false }),
  },
  requiredTogether: [['question', 'vtype', 'value']],
  async run({ params: { name, question, vtype, value, unseen }, host, checkMode, diffMode }) {
    requireNoDash({ name });
    const answers = await readAnswers(host, name);
    if (question === undefined) return { changed: false, msg: '', current: answers };
    requireOptions('question is given', { value: value ?? undefined });
    const wanted = answerOf(value ?? '', vtype);
    requireOneLine({ name, question, value: wanted });
    const stored = vtype === 'password' && question in answers ? await readPassword(host, question) : answers[question];
    if (stored !== undefined && comparable(stored, vtype) === comparable(wanted, vtype))
      return { changed: false, msg: '', current: answers };
    const argv = ['debconf-set-selections', ...flagsOn({ '-u': unseen })];
    if (!checkMode) await host.runOrFail(argv, { stdin: `${name} ${question} ${vtype} ${wanted}\n` });
    const current = { [question]: vtype === 'password' ? HIDDEN : wanted };
    const before = { [question]: answers[question] ?? '' };
    const diff = diffMode ? { before, after: current } : {};
    return {
      changed: true,
      msg: '',
      current,
      previous: question in answers ? before : { ...answers, ...before },
      diff,
    };
  },
});

function answerOf(value: Value, type: string | undefined): string {
  if (type === 'boolean') return toText(value).toLowerCase();
  return type === 'multiselect' && Array.isArray(value) ? value.map(toText).join(', ') : toText(value);
}

function comparable(answer: string, type: string | undefined): string {
  return type === 'multiselect' ? answer.trim().split(', ').sort().join() : answerOf(answer.trim(), type);
}

async function readAnswers(host: Host, name: string): Promise<Record<string, string>> {
  const { stdout } = await host.runOrFail(['debconf-show', name], { ownPipes: false, env: PARSABLE_LOCALE });
  return Object.fromEntries(
    Array.from(stdout.matchAll(/^[* ] ([^:\n]+):(.*)$/gm), ([, key, value = '']) => [key, value.trim()]),
  );
}

async function readPassword(host: Host, question: string): Promise<string | undefined> {
  const argv = ['debconf-communicate'];
  const result = await host.run(argv, { stdin: `GET ${question}\n`, ownPipes: false });
  // Every reply starts with a code, also that for an unknown question.
  if (result.stdout === '') throw commandFailure({ argv }, result);
  return /^0 (.*)/.exec(result.stdout)?.[1];
}

import {
  convert,
  type Dict,
  defineModule,
  type ModuleContext,
  ModuleError,
  type ModuleResult,
  param,
  toText,
  type Value,
} from '@tsible/core/module';
import { attributeParams } from '../../shared/attributes.js';
import { describeFile } from '../../shared/describe.js';
import { invalidOption, requireNotEmpty, requireOneLine } from '../../shared/options.js';
import { linesOf, TextFile } from '../../shared/text-file.js';
import { editIni, type IniEdit } from './ini-edit.js';

const iniParams = {
  ...attributeParams,
  path: param.path({ required: true, aliases: ['dest'] }),
  section: param.str(),
  section_has_values: param.list(param.dict(), { default: [], nullable: true }),
  option: param.str(),
  value: param.str(),
  values: param.list(param.str()),
  state: param.choice(['absent', 'present'], { default: 'present' }),
  exclusive: param.bool({ default: true }),
  allow_no_value: param.bool({ default: false }),
  no_extra_spaces: param.bool({ default: false }),
  ignore_spaces: param.bool({ default: false }),
  modify_inactive_option: param.bool({ default: true }),
  create: param.bool({ default: true }),
  follow: param.bool({ default: false }),
  backup: param.bool({ default: false }),
};

export const iniFile = defineModule({
  name: 'community.general.ini_file',
  checkMode: true,
  plans: true,
  subject: { kind: 'path', option: 'path' },
  readsAhead: true,
  params: iniParams,
  mutuallyExclusive: [['value', 'values']],
  async run(context) {
    const { params, host } = context;
    const { section, option, value, state } = params;
    const values = value === undefined ? (params.values ?? []) : [value];
    if (state === 'present' && values.length === 0 && !params.allow_no_value)
      throw invalidOption("Parameter 'value(s)' must be defined if state=present and allow_no_value=False.");
    requireNotEmpty({ path: params.path });
    requireOneLine({ section, option });
    return host.withLock(params.path, () =>
      converge(context, { ...params, values, conditions: params.section_has_values.map(conditionOf) }),
    );
  },
});

async function converge(
  { params, host, checkMode }: ModuleContext<typeof iniParams>,
  edit: IniEdit,
): Promise<ModuleResult> {
  const { path, backup, follow, unsafe_writes: unsafeWrites } = params;
  const file = await TextFile.read(host, path, params);
  if (!file.exists && !params.create)
    throw new ModuleError('file-missing', `Destination ${path} does not exist!`, { result: { rc: 257 } });
  const { text, msg } = editText(file.text, edit);
  const staysMissing = text === '' && !file.exists;
  // In check mode, the earlier task that makes the owner has not made it.
  const awaitsAccount = checkMode && !staysMissing && file.wanted.namesUnknownAccount;
  const changes =
    staysMissing || awaitsAccount ? [] : file.changesFor(text, { backup: backup && file.exists, unsafeWrites, follow });
  const done = changes.length > 0 && !checkMode ? await host.files.change(changes, path) : undefined;
  const described = describeFile(done?.stat ?? file.state.stat);
  return {
    ...described,
    changed: awaitsAccount || changes.length > 0,
    msg,
    path,
    backup_file: done && backup && text !== file.text ? (done.backup ?? '') : undefined,
    diff: file.diff(text, `${path} (content)`),
  };
}

/** The file keeps its byte order mark and its kind of line end. */
function editText(original: string, edit: IniEdit): { text: string; msg: string } {
  const mark = original.startsWith('\ufeff') ? '\ufeff' : '';
  const end = /\r?\n/.exec(original)?.[0] ?? '\n';
  // Ansible starts a new file with a blank line (modules/ini_file).
  const before = linesOf(original.slice(mark.length).replaceAll(end, '\n') || '\n');
  const { lines, msg } = editIni(before, edit);
  const isSame = lines.join('\n') === before.join('\n');
  if (isSame && original === '') return { text: '', msg: 'OK' };
  return { text: mark + lines.map((line) => line + end).join(''), msg: isSame ? 'OK' : msg };
}

function conditionOf(given: Dict): IniEdit['conditions'][number] {
  const [option = null, value = null, values = null] = ['option', 'value', 'values'].map((key): Value | undefined =>
    given.get(key),
  );
  const hasOthers = [...given.keys()].some((key) => !['option', 'value', 'values'].includes(toText(key)));
  if (option === null || hasOthers || (value !== null && values !== null))
    throw invalidOption("Each entry of section_has_values takes 'option', and either 'value' or 'values'.");
  return { option: toText(option), values: convert.list(value === null ? (values ?? []) : [value]).map(toText) };
}

/** The edits work on lines without their line endings. */
export interface IniEdit {
  readonly section: string | undefined;
  /** The section must also have each of these options, with one of the values if any are given. */
  readonly conditions: readonly { readonly option: string; readonly values: readonly string[] }[];
  readonly option: string | undefined;
  readonly values: readonly string[];
  readonly state: 'present' | 'absent';
  readonly exclusive: boolean;
  readonly allow_no_value: boolean;
  readonly no_extra_spaces: boolean;
  readonly ignore_spaces: boolean;
  readonly modify_inactive_option: boolean;
}

export interface Edited {
  readonly lines: readonly string[];
  readonly msg: string;
}

type OptionEdit = IniEdit & { readonly option: string };

export function editIni(lines: readonly string[], edit: IniEdit): Edited {
  const { option, state } = edit;
  const range = findSection(lines, edit);
  if (range === undefined) return state === 'present' ? addSection(lines, edit) : { lines, msg: 'OK' };
  const { start, end } = range;
  if (!option) {
    const from = edit.section ? start - 1 : start;
    return state === 'present'
      ? { lines, msg: 'OK' }
      : { lines: lines.toSpliced(from, end - from), msg: 'section removed' };
  }
  const body = (state === 'present' ? setOption : removeOption)(lines.slice(start, end), { ...edit, option });
  return { lines: lines.toSpliced(start, end - start, ...body.lines), msg: body.msg };
}

/** The lines below the header. What comes before the first header is the section without a name. */
function findSection(
  lines: readonly string[],
  { section, conditions }: IniEdit,
): { start: number; end: number } | undefined {
  const starts = section ? lines.flatMap((line, at) => (isHeader(line, section.trim()) ? at + 1 : [])) : [0];
  const ranges = starts.map((start) => {
    const next = lines.findIndex((line, at) => at >= start && line.startsWith('['));
    return { start, end: next < 0 ? lines.length : next };
  });
  return ranges.find(({ start, end }) =>
    conditions.every(({ option, values }) =>
      lines.slice(start, end).some((line) => {
        const value = valueIn(line, option, true);
        return value !== undefined && (values.length === 0 || values.includes(value ?? ''));
      }),
    ),
  );
}

/** The name may itself hold a bracket (modules/awkward-names-elsewhere). */
function isHeader(line: string, section: string): boolean {
  const inside = line.slice(1).trimStart();
  return line.startsWith('[') && inside.startsWith(section) && /^\s*\]/.test(inside.slice(section.length));
}

/** `null` for the option without a value, and `undefined` for any other line. */
function valueIn(line: string, option: string, alsoInactive: boolean): string | null | undefined {
  const text = line.replace(alsoInactive ? /^[ \t]*[#;]?[ \t]*/ : /^[ \t]*/, '');
  const rest = text.startsWith(option) ? /^[ \t]*(?:=[ \t]*(.*))?$/s.exec(text.slice(option.length)) : null;
  return rest === null ? undefined : (rest[1] ?? null);
}

function assignment({ no_extra_spaces }: IniEdit, option: string, value: string | null): string {
  return value === null ? option : `${option}${no_extra_spaces ? '=' : ' = '}${value}`;
}

function wantedValues({ values, allow_no_value }: IniEdit): (string | null)[] {
  return values.length === 0 && allow_no_value ? [null] : [...new Set(values)];
}

function addSection(lines: readonly string[], edit: IniEdit): Edited {
  const { section, option, conditions } = edit;
  const required = conditions.flatMap((condition) => {
    const values = condition.option === option ? [] : wantedValues({ ...edit, values: condition.values });
    return values.map((value) => assignment(edit, condition.option, value));
  });
  const own = option ? wantedValues(edit).map((value) => assignment(edit, option, value)) : [];
  const added = [...(section ? [`[${section}]`] : []), ...required, ...own];
  return { lines: [...lines, ...added], msg: option ? 'section and option added' : 'only section added' };
}

/**
 * A line with a wanted value stays in place. Under `exclusive`, the option's other lines get the remaining values, or
 * are removed.
 */
function setOption(body: readonly string[], edit: OptionEdit): Edited {
  const { option, modify_inactive_option, ignore_spaces } = edit;
  const missing = wantedValues(edit);
  const isBare = missing[0] === null;
  const kept = body.map((line) => {
    const value = valueIn(line, option, modify_inactive_option);
    const at = value === undefined ? -1 : missing.findIndex((wanted) => isBare || wanted === (value ?? ''));
    const [wanted] = at < 0 ? [] : missing.splice(at, 1);
    if (wanted === undefined) return { line, isSpare: value !== undefined };
    return {
      line: ignore_spaces && valueIn(line, option, false) === wanted ? line : assignment(edit, option, wanted),
      isSpare: false,
    };
  });
  const lines = kept.flatMap(({ line, isSpare }) =>
    isSpare && edit.exclusive && !edit.allow_no_value
      ? missing.splice(0, 1).map((value) => assignment(edit, option, value))
      : line,
  );
  const end = lines.findLastIndex((line) => !/^[ \t]*(?:[#;]|$)/.test(line)) + 1;
  lines.splice(end, 0, ...missing.map((value) => assignment(edit, option, value)));
  return { lines, msg: missing.length > 0 ? 'option added' : 'option changed' };
}

function removeOption(body: readonly string[], { option, values, exclusive }: OptionEdit): Edited {
  const lines = body.filter((line) => {
    const value = valueIn(line, option, false);
    return value === undefined || !(exclusive || values.includes(value ?? ''));
  });
  return { lines, msg: 'option changed' };
}

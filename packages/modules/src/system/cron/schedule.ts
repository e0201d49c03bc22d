const FIELDS = [
  { title: 'minute', min: 0, max: 59, names: undefined },
  { title: 'hour', min: 0, max: 23, names: undefined },
  { title: 'day-of-month', min: 1, max: 31, names: undefined },
  { title: 'month', min: 1, max: 12, names: /^(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)/i },
  { title: 'day-of-week', min: 0, max: 7, names: /^(?:sun|mon|tue|wed|thu|fri|sat)/i },
];

/** The field of a table's line that every version of crontab would refuse, if there is one. */
export function badFieldOf(line: string): string | undefined {
  if (/^\s*(?:$|[#@]|[^\s=]+\s*=)/.test(line)) return undefined;
  const words = line.trim().split(/\s+/);
  return FIELDS.find(({ min, max, names }, at) => {
    const isValue = (text: string): boolean =>
      /^\d+$/.test(text) ? Number(text) >= min && Number(text) <= max : /^[*L]?$/.test(text) || !!names?.test(text);
    const ranges = words[at]?.split(',').map((item) => item.replace(/\/\d+$/, ''));
    return !ranges?.every((range) => range.split(/[-~]/).every(isValue));
  })?.title;
}

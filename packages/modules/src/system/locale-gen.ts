import { defineModule, type Host, ModuleError, param } from '@tsible/core/module';

import { linesOf, textOf } from '../shared/text-file.js';
import { plannedSetting, recordSetting } from './planned-setting.js';
import { rewrite } from './settings-file.js';

const SETTINGS = '/etc/locale.gen';
const ARCHIVE = '/usr/lib/locale/locale-archive';
const LISTS = ['/usr/share/i18n/SUPPORTED', '/usr/local/share/i18n/SUPPORTED'];
const ENTRY = /^\s*(#?)\s*(\S+) +([A-Z][\w-]*)\s*$/;

export const localeGen = defineModule({
  name: 'community.general.locale_gen',
  checkMode: true,
  plans: true,
  params: {
    name: param.list(param.str(), { required: true }),
    state: param.choice(['absent', 'present'], { default: 'present' }),
  },
  async run({ params: { name: names, state }, host, checkMode }) {
    const { files, probes } = await host.files.survey({
      read: [SETTINGS, ...LISTS],
      probes: { made: { argv: ['locale', '-a'] } },
    });
    if (!files.has(SETTINGS) && !LISTS.some((list) => files.has(list)))
      throw new ModuleError('file-missing', `${SETTINGS} is missing. Is the package "locales" installed?`);
    const listed = probes.get('made');
    if (listed === undefined) throw new ModuleError('command-failed', "'locale -a' is missing or failed.");
    const made = new Set(linesOf(listed).map(plainName));
    const isMade = (name: string): boolean => {
      const planned = plannedSetting(host, settingOf(name));
      return planned === undefined ? made.has(plainName(name)) : planned !== '';
    };
    const charsets = new Map(
      [...files.values()]
        .flatMap(linesOf)
        .map((line) => ENTRY.exec(line))
        .map((entry) => [entry?.[2], entry?.[3]]),
    );
    const unknown = names.filter((name) => !charsets.has(name) && !isMade(name));
    if (unknown.length > 0)
      throw new ModuleError(
        'option-invalid',
        `The following locales you have entered are not available on your system: ${unknown.join(', ')}`,
        { result: { mechanism: 'glibc' } },
      );
    const isWanted = state === 'present';
    const changed = names.some((name) => isMade(name) !== isWanted);
    if (changed && !checkMode) {
      const entries = new Map(
        names.flatMap((name) => (charsets.has(name) ? [[name, `${name} ${charsets.get(name)}`]] : [])),
      );
      const apply = (text: string): string => withEntries(text, entries, isWanted);
      await rewrite(host, { path: SETTINGS, apply }, false);
      if (host.plan) planLocales(host, apply(files.get(SETTINGS) ?? ''), [...entries.keys()], isMade);
      else await host.runOrFail(['locale-gen']);
    }
    return { changed, name: names, mechanism: 'glibc', ubuntu_mode: false };
  },
});

/** locale-gen makes every locale that the file enables, not only those that the task names. */
function planLocales(host: Host, text: string, named: readonly string[], isMade: (name: string) => boolean): void {
  const enabled = linesOf(text).flatMap((line) => {
    const [, comment, name = ''] = ENTRY.exec(line) ?? [];
    return comment === '' ? name : [];
  });
  const stateOf = (exists: boolean): string => (exists ? 'generated' : '');
  for (const name of new Set([...named, ...enabled])) {
    const [before, after] = [stateOf(isMade(name)), stateOf(enabled.includes(name))];
    if (before !== after) recordSetting(host, { name: settingOf(name), before, after, files: [ARCHIVE] });
  }
}

function settingOf(locale: string): string {
  return `locale ${plainName(locale)}`;
}

/** `locale -a` spells a character set its own way: `utf8` for `UTF-8`. */
function plainName(name: string): string {
  return name.replace(/\.[^@]*/, (charset) => charset.toLowerCase().replace(/[-_]/g, ''));
}

function withEntries(text: string, entries: ReadonlyMap<string, string>, isWanted: boolean): string {
  const lines = linesOf(text).map((line) => {
    const entry = entries.get(ENTRY.exec(line)?.[2] ?? '');
    return entry === undefined ? line : `${isWanted ? '' : '# '}${entry}`;
  });
  return textOf([...lines, ...[...entries.values()].filter((entry) => isWanted && !lines.includes(entry))]);
}

// Known differences of the modules for accounts, system tables and packages.
import { isDeepStrictEqual } from 'node:util';
import { bothPassed, didNothing, refused, within } from './known-files.js';

const linesAt = (state, path) => (state[path]?.text ?? '').split('\n').filter(Boolean);
const sameSet = (a, b) => isDeepStrictEqual(new Set(a), new Set(b));
const hashOf = (state, name) => state['/etc/shadow'].added.find((line) => line.startsWith(`${name}:`))?.split(':')[1];

/** The lines of `path` that only the first outcome has. */
const surplus = (one, other, path) =>
  linesAt(one.after, path).filter((line) => !linesAt(other.after, path).includes(line));
const onlyDiffers = (step, path) => bothPassed(step) && within(step.paths, [path, `${path}.BACKUP`, `${path}.old`]);

const ACCOUNT_RULES = [
  {
    row: 'A new `password` for a locked account, or one that starts with `!`, without `password_lock`',
    modules: ['user'],
    matches: ({ args, theirs, ours, paths, before, isCheck }) =>
      (args.password_lock ?? null) === null &&
      ours.status === 'changed' &&
      within(paths, ['/etc/shadow']) &&
      (isCheck
        ? args.password?.replace(/^!/, '') === hashOf(before, args.name)
        : hashOf(ours.after, args.name) === `!${hashOf(theirs.after, args.name)}` &&
          (args.password?.startsWith('!') || /^!\$/.test(hashOf(before, args.name)))),
  },
  {
    row: '`user` with nothing to unlock, or with an unchanged `password_expire_account_disable`',
    modules: ['user'],
    matches: ({ args, theirs, ours, before }) =>
      theirs.status === 'changed' &&
      ours.status === 'ok' &&
      didNothing(theirs) &&
      ((args.password_lock === false && hashOf(before, args.name) === '!') ||
        'password_expire_account_disable' in args),
  },
  {
    row: '`umask` for the missing home of an existing user',
    modules: ['user'],
    matches: (step) =>
      step.args.umask &&
      bothPassed(step) &&
      isDeepStrictEqual(step.paths, [step.ours.result.home.replace(/\/$/, '')]) &&
      step.ours.after[step.paths[0]].mode === 'drwx------',
  },
  {
    row: 'The other lines of an `authorized_keys` file',
    modules: ['authorized_key'],
    matches(step) {
      const path = step.ours.result.keyfile;
      const keysOf = ({ after }) => linesAt(after, path).flatMap((line) => /AAAA\S+/.exec(line)?.[0] ?? []);
      const old = linesAt(step.before, path);
      return (
        onlyDiffers(step, path) &&
        sameSet(keysOf(step.theirs), keysOf(step.ours)) &&
        within(surplus(step.ours, step.theirs, path), old) &&
        step.theirs.status === step.ours.status
      );
    },
  },
  {
    row: '`known_hosts` with `state: absent` and no `key`',
    modules: ['known_hosts'],
    matches: (step) =>
      step.args.state === 'absent' &&
      !step.args.key &&
      onlyDiffers(step, step.args.path) &&
      step.theirs.after[step.args.path].text === step.ours.after[step.args.path].text,
  },
  {
    row: '`known_hosts` with a `key`, where the host has other keys of its type',
    modules: ['known_hosts'],
    matches(step) {
      const { path, name, key, state } = step.args;
      const [, type, blob] = /(\S+) (AAAA\S+)/.exec(key) ?? [];
      const isRival = (line) => line.includes(type) && (line.includes(name) || line.startsWith('@'));
      const differing = [...surplus(step.ours, step.theirs, path), ...surplus(step.theirs, step.ours, path)];
      const has = linesAt(step.ours.after, path).some(
        (line) => isRival(line) && line.includes(blob) && line.startsWith('@') === key.startsWith('@'),
      );
      const rivals = linesAt(step.before, path).filter(isRival);
      return (
        onlyDiffers(step, path) &&
        rivals.length > 0 &&
        differing.every(isRival) &&
        (step.isCheck || has === (state !== 'absent'))
      );
    },
  },
];

const SYSTEM_RULES = [
  {
    row: '`apt_repository`, where a source is listed twice',
    modules: ['apt_repository'],
    matches({ args, before, ours, paths, isCheck }) {
      const linesOf = (state) =>
        Object.keys(state)
          .filter((path) => path.endsWith('.list'))
          .flatMap((path) => linesAt(state, path));
      const isOwn = (line) => line.replace(/^# /, '').startsWith(args.repo);
      const isActive = linesOf(ours.after).some((line) => line.startsWith(args.repo));
      const [old, kept] = [before, ours.after].map((state) => linesOf(state).filter((line) => !isOwn(line)));
      return (
        linesOf(before).filter(isOwn).length > 1 &&
        paths.every((path) => path.endsWith('.list')) &&
        isDeepStrictEqual(old, kept) &&
        (isCheck || isActive === (args.state !== 'absent'))
      );
    },
  },
  {
    row: '`mount` with `backup`, when it removes an entry',
    modules: ['mount'],
    matches: ({ args, theirs, ours, paths, keys }) =>
      args.state?.startsWith('absent') &&
      theirs.status === ours.status &&
      paths.length === 0 &&
      within(keys, ['backup_file']) &&
      theirs.result.backup_file === '',
  },
  {
    row: '`apt`',
    modules: ['apt'],
    matches: ({ args, theirs, ours }) =>
      args.deb && theirs.status === 'changed' && refused(ours, /^Installing .* would remove/),
  },
  {
    row: '`apt` with `deb`, where a package that it needs is too old',
    modules: ['apt'],
    matches: ({ args, before, theirs, ours }) =>
      args.deb?.includes('app_2.0') &&
      before['demo-base']?.version === '1.0' &&
      theirs.after['demo-base'].version === '1.0' &&
      ours.status === 'changed' &&
      ['demo-app', 'demo-base'].every((name) => ours.after[name]?.version === '2.0'),
  },
  {
    row: '`apt` with `deb`, where a package that it needs is installed, or is among the files',
    modules: ['apt'],
    matches: (step) =>
      step.args.deb &&
      bothPassed(step) &&
      step.theirs.status === step.ours.status &&
      step.paths.every((name) =>
        isDeepStrictEqual(step.theirs.after[name], { ...step.ours.after[name], automatic: true }),
      ),
  },
  {
    row: '`apt` with `deb` and `force`, where a package that it needs is held',
    modules: ['apt'],
    matches: ({ args, before, theirs, ours }) =>
      args.deb &&
      args.force &&
      refused(theirs, /Held packages were changed/) &&
      ours.status === 'changed' &&
      isDeepStrictEqual(ours.after['demo-base'], before['demo-base']),
  },
  {
    row: '`apt` with `deb`, where a file needs an older version that another of the files has',
    modules: ['apt'],
    matches: ({ args, theirs, ours }) =>
      ['pinned_1.0', 'base_1.0'].every((file) => args.deb?.includes(file)) &&
      refused(theirs, /^Dependency is not satisfiable: demo-base \(= 1\.0\)/) &&
      ours.status === 'changed',
  },
  {
    row: '`apt` with `state: absent` and a version',
    modules: ['apt'],
    matches: ({ args, theirs, ours }) =>
      args.state === 'absent' &&
      (/>=/.test(args.name)
        ? /Unable to locate package/.test(theirs.msg) && ours.status !== 'failed'
        : /=/.test(args.name) && args.purge && ours.status === 'ok' && didNothing(ours)),
  },
  {
    row: '`sysctl`, in a file that sets a key twice',
    modules: ['sysctl'],
    matches(step) {
      const { sysctl_file: path, name } = step.args;
      const settingsOf = (state) => linesAt(state, path).map((line) => line.split('=').map((part) => part.trim()));
      const keys = settingsOf(step.before).map(([key]) => key);
      const [old, ours] = [step.before, step.ours.after].map((state) => ({
        ...Object.fromEntries(settingsOf(state)),
        [name]: '',
      }));
      const isRepeated = (line) => keys.filter((key) => key === line.split('=')[0]).length > 1;
      const [theirRest, ourRest] = [step.theirs, step.ours].map(({ after }) =>
        linesAt(after, path).filter((line) => !isRepeated(line)),
      );
      return (
        onlyDiffers(step, path) &&
        new Set(keys).size < keys.length &&
        isDeepStrictEqual(old, ours) &&
        isDeepStrictEqual(theirRest, ourRest)
      );
    },
  },
  {
    row: 'A second swap area named `swap` in fstab',
    modules: ['mount'],
    matches: (step) =>
      step.args.path === 'swap' &&
      onlyDiffers(step, step.args.fstab) &&
      linesAt(step.before, step.args.fstab).some(
        (line) =>
          / swap swap /.test(line) &&
          !line.startsWith(`${step.args.src} `) &&
          linesAt(step.ours.after, step.args.fstab).includes(line),
      ),
  },
  {
    row: 'Removing an fstab entry that has a comment or fewer than six fields, or whose path differs by a trailing slash',
    modules: ['mount'],
    matches(step) {
      const { fstab, path, state } = step.args;
      const isMissed = (line) => {
        const name = line.split(/\s+/)[1];
        return (
          name?.replace(/\/$/, '') === path.replace(/\/$/, '') && (name !== path || line.split(/\s+/).length !== 6)
        );
      };
      return (
        state.startsWith('absent') &&
        onlyDiffers(step, fstab) &&
        linesAt(step.before, fstab).some(isMissed) &&
        surplus(step.theirs, step.ours, fstab).every(isMissed) &&
        surplus(step.ours, step.theirs, fstab).length === 0
      );
    },
  },
  {
    row: 'An empty `src` or `dest` for `synchronize`; an empty field for `mount`',
    modules: ['mount'],
    matches(step) {
      const fieldsOf = ({ after }) =>
        after[step.args.fstab].text
          .replace(/defaults,?|\b0\b|,/g, '')
          .split(/\s+/)
          .join(' ');
      const isBlank = ['opts', 'dump', 'passno'].some((key) => key in step.args && !step.args[key]);
      return (
        refused(step.ours, /^The option '(?:path|src|fstype)' is empty/) ||
        (isBlank && onlyDiffers(step, step.args.fstab) && fieldsOf(step.theirs) === fieldsOf(step.ours))
      );
    },
  },
  {
    row: 'A package name that `apt-get` would read as an option or a removal, with `state: absent`',
    modules: ['apt'],
    matches: ({ args, theirs, ours }) =>
      args.state === 'absent' && theirs.status === 'ok' && refused(ours, /^invalid package spec: (?:-|.*-$)/),
  },
];

export const OTHER_RULES = [...ACCOUNT_RULES, ...SYSTEM_RULES];

// Known differences of the modules that make and edit files. `theirs` is Ansible's outcome of a step, and `ours` tsible's.
import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { differingKeys } from './outcome.js';
import { HOME } from './values.js';

const EDITORS = ['lineinfile', 'blockinfile', 'replace', 'ini_file'];
const CANNOT_WORK =
  /filename not matched|Failed to find handler|Could not read all|not a readable file|unmet dependencies|is required|already exists, and is not a|is a directory/;
const ATTRIBUTE_KEYS = ['uid', 'gid', 'owner', 'group', 'mode'];

export const bothPassed = ({ theirs, ours }) => theirs.status !== 'failed' && ours.status !== 'failed';
export const didNothing = ({ effects }) => Object.keys(effects).length === 0;
export const refused = (outcome, message) =>
  outcome.status === 'failed' && message.test(outcome.msg) && didNothing(outcome);
export const within = (items, allowed) => items.every((item) => allowed.includes(item));

const absolute = (path) => posix.resolve(HOME, String(path).replace(/^(?:~|\$HOME)\//, ''));
const isBackup = (path) => path.endsWith('.BACKUP');
const fieldsOf = ({ theirs, ours }, path) => differingKeys(theirs.after[path], ours.after[path]);

/** Where a path leads in a state, through any links. */
function realPath(state, path, depth = 0) {
  if (path === '/' || depth > 9) return path;
  const place = posix.join(realPath(state, posix.dirname(path), depth), posix.basename(path));
  const target = state[place]?.target;
  return target === undefined ? place : realPath(state, posix.resolve(posix.dirname(place), target), depth + 1);
}

export const FAILURE_RULES = [
  {
    row: 'A task that fails, as on an unknown owner or an unreadable source',
    matches: ({ theirs, ours }) => theirs.status === 'failed' && ours.status === 'failed' && didNothing(ours),
  },
  {
    row: 'A copy of a directory that fails on one of its files',
    modules: ['copy'],
    matches: ({ args, theirs, ours }) =>
      /tree(?:\/|\/d\/)?$/.test(args.src) &&
      theirs.status === 'failed' &&
      /^Could not/.test(ours.msg) &&
      !Object.values(ours.effects).includes(null),
  },
  {
    row: 'An invalid option, in a task that ends before Ansible would use it',
    matches: ({ args, isCheck, theirs, ours }) =>
      theirs.status !== 'failed' &&
      (isCheck || didNothing(theirs)) &&
      (refused(ours, /^Invalid value for|^Invalid regular expression|is empty|mutually exclusive/) ||
        ((isCheck || args.force === false) && refused(ours, CANNOT_WORK))),
  },
  {
    row: 'A result in check mode',
    matches: ({ isCheck, theirs, ours, paths, keys }) =>
      isCheck &&
      theirs.status === ours.status &&
      paths.length === 0 &&
      keys.every((key) => !(key in theirs.result) || key === 'backup_file'),
  },
];

const editedPath = ({ before, args }) => realPath(before, absolute(args.path));
const editedText = (step) => step.before[editedPath(step)]?.text ?? '';
const onlyEditedDiffers = (step) =>
  step.paths.every(
    (path) =>
      isBackup(path) || [editedPath(step), absolute(step.args.path)].includes(path) || step.before[path]?.sameAs,
  );

/** Both tools left the same text, once `ignored` is taken out of it. */
function sameTextBut(step, ignored) {
  const [theirs, ours] = [step.theirs, step.ours].map(({ after }) =>
    after[realPath(after, absolute(step.args.path))]?.text?.replace(ignored, ''),
  );
  return onlyEditedDiffers(step) && theirs === ours;
}

/** One tool had nothing to write, and `validate` refused what the other wrote. */
const passedOrRejected = ({ theirs, ours }) =>
  [theirs, ours].every(({ status, msg }) => status !== 'failed' || /validate/.test(msg));

const EDIT_RULES = [
  {
    row: '`ini_file` with an empty `option`',
    modules: ['ini_file'],
    matches: (step) =>
      step.args.option === '' && bothPassed(step) && /^ ?=/m.test(step.theirs.after[editedPath(step)]?.text),
  },
  {
    row: '`lineinfile` with `backrefs`, `create` and attributes, for a missing file',
    modules: ['lineinfile'],
    matches: ({ args, theirs, ours }) =>
      args.backrefs && args.create && /Errno 2\]/.test(theirs.msg) && ours.status === 'ok' && didNothing(ours),
  },
  {
    row: 'An edit of a file whose last line has no newline',
    modules: EDITORS,
    matches: (step) => /[^\n]$/.test(editedText(step)) && passedOrRejected(step) && sameTextBut(step, /\n/g),
  },
  {
    row: 'An edit of a file with CRLF, a byte order mark or bytes that are not UTF-8',
    modules: EDITORS,
    matches(step) {
      const { regexp, insertafter, insertbefore, prepend_newline, append_newline } = step.args;
      const seesEnds =
        /[$]|\\[sn]/.test([regexp, insertafter, insertbefore].join()) || prepend_newline || append_newline;
      const isMarked = step.module === 'blockinfile' && /BLOCK\r/.test(editedText(step));
      return (
        editedText(step).includes('\r') &&
        passedOrRejected(step) &&
        (seesEnds || isMarked ? onlyEditedDiffers(step) : sameTextBut(step, /\r/g))
      );
    },
  },
  {
    row: 'An empty `block` for `blockinfile`',
    modules: ['blockinfile'],
    matches: (step) =>
      (!step.args.block || step.args.state === 'absent') &&
      (step.args.prepend_newline || step.args.append_newline) &&
      passedOrRejected(step) &&
      sameTextBut(step, /^\n/gm),
  },
  {
    row: 'Editing a file through a symbolic link, with `owner`, `mode` or the like',
    modules: EDITORS,
    matches: (step) =>
      step.before[absolute(step.args.path)]?.target !== undefined &&
      ['mode', 'owner'].some((key) => key in step.args) &&
      step.ours.status !== 'failed' &&
      sameTextBut(step, '') &&
      step.paths.every((path) => within(fieldsOf(step, path), ['mode', 'owner'])),
  },
  {
    row: '`ini_file` in check mode, where only the owner or the mode differs',
    modules: ['ini_file'],
    matches: ({ args, isCheck, theirs, ours }) =>
      isCheck &&
      ['mode', 'owner', 'group'].some((key) => key in args) &&
      theirs.status === 'ok' &&
      ours.status === 'changed' &&
      ours.result.msg === 'OK',
  },
  {
    row: '`ini_file` with `state: absent`, for a missing file',
    modules: ['ini_file'],
    matches: (step) =>
      step.args.state === 'absent' &&
      !(editedPath(step) in step.before) &&
      step.ours.status === 'ok' &&
      didNothing(step.ours),
  },
  {
    row: '`ini_file` with `state: absent`, and neither `section` nor `option`',
    modules: ['ini_file'],
    matches: (step) =>
      step.args.state === 'absent' &&
      !step.args.section &&
      !step.args.option &&
      bothPassed(step) &&
      sameTextBut(step, /^\[.*\]\r?\n?/gm),
  },
];

const LINK_RULES = [
  {
    row: '`file` with `state: hard`, where the link already exists',
    modules: ['file'],
    matches: (step) =>
      step.args.state === 'hard' &&
      (bothPassed(step) || refused(step.ours, /hard link not allowed for directory/)) &&
      step.paths.some((path) => path.endsWith('.tmp')) &&
      step.paths.every((path) => path.endsWith('.tmp') || within(fieldsOf(step, path), ['sameAs'])),
  },
  {
    row: '`file` with `state: touch`, for a broken link or without `follow`',
    modules: ['file'],
    matches: ({ args, before, theirs, ours }) =>
      args.state === 'touch' &&
      before[absolute(args.path)]?.target !== undefined &&
      /updating modification|Errno 2\]/.test(theirs.msg) &&
      ours.status !== 'failed',
  },
  {
    row: '`file` with `recurse`, over a cycle of links or with a mode that makes directories inaccessible',
    modules: ['file'],
    matches: ({ args, theirs, ours }) =>
      args.recurse && /maximum recursion depth|Errno 13\]/.test(theirs.msg) && ours.status !== 'failed',
  },
  {
    row: '`file` with `recurse`, over a directory that the user cannot read',
    modules: ['file'],
    matches: ({ args, start, theirs, ours }) =>
      args.recurse && start.user && theirs.status !== 'failed' && refused(ours, /^Could not read all.*denied/),
  },
  {
    row: '`file` with `recurse` and a time, over a broken link',
    modules: ['file'],
    matches({ args, before, theirs, ours }) {
      const [, path] = /^Error while updating modification.*\[Errno (?:2|40)\].* b'(.*)'$/.exec(theirs.msg) ?? [];
      return args.recurse && path && before[absolute(path)]?.target !== undefined && ours.status !== 'failed';
    },
  },
  {
    row: '`file` with `recurse` and a time, for a directory whose parent is missing too',
    modules: ['file'],
    matches: ({ args, before, theirs, ours }) =>
      !(posix.dirname(absolute(args.path)) in before) &&
      /^Error while updating modification.*\[Errno 2\]/.test(theirs.msg) &&
      ours.status === 'changed',
  },
  {
    row: '`file` with `recurse`, a time and `follow: false`, over a link',
    modules: ['file'],
    matches(step) {
      const { args, before, theirs, ours, paths } = step;
      const hasOnlyNewTime = (path) =>
        !(path in ours.effects) &&
        isDeepStrictEqual({ ...theirs.after[path], mtime: 0 }, { ...before[path], mtime: 0 });
      return (
        args.recurse &&
        args.follow === false &&
        args.modification_time &&
        bothPassed(step) &&
        paths.length > 0 &&
        paths.every(hasOnlyNewTime)
      );
    },
  },
  {
    row: '`file` with `recurse`, where the user may not change one of the paths',
    modules: ['file'],
    matches: (step) =>
      step.args.recurse &&
      step.start.user &&
      [step.theirs, step.ours].every(({ status }) => status === 'failed') &&
      /Operation not permitted/.test(step.ours.msg) &&
      step.paths.every((path) => within(fieldsOf(step, path), ['mode', 'owner', 'mtime'])),
  },
  {
    row: '`file` with `state: absent`, for `/` or `link/`',
    modules: ['file'],
    matches: ({ args, before, ours }) =>
      args.state === 'absent' &&
      args.path?.endsWith('/') &&
      before[absolute(args.path)]?.target !== undefined &&
      ours.status === 'changed' &&
      within(Object.keys(ours.effects), [absolute(args.path)]),
  },
  {
    row: '`file` with `force`, for a link that leads back to the file that it replaces',
    modules: ['file'],
    matches: ({ theirs, ours }) => theirs.status === 'changed' && refused(ours, /link to itself|are the same file/),
  },
  {
    row: '`file` with `state: hard`, where `path` is a symbolic link',
    modules: ['file'],
    matches({ args, before, ours, isCheck }) {
      const path = absolute(args.path);
      const names = [path, realPath(before, absolute(args.src)), absolute(args.src)];
      const isLinked = isCheck || ours.after[path]?.sameAs !== undefined;
      const isOwn = (changed) => names.includes(changed) || ours.after[changed]?.sameAs === ours.after[path].sameAs;
      return (
        args.state === 'hard' &&
        before[path]?.target !== undefined &&
        ours.status === 'changed' &&
        isLinked &&
        Object.keys(ours.effects).every(isOwn)
      );
    },
  },
  {
    row: '`file` with `state: hard`, where `path` is a symbolic link',
    modules: ['file'],
    matches: ({ args, before, theirs, ours }) =>
      args.state === 'hard' &&
      before[absolute(args.path)]?.target === args.src &&
      theirs.status !== 'failed' &&
      refused(ours, /hard link not allowed for directory/),
  },
];

const isLocalFolder = ({ remote_src, src }) => !remote_src && /^tree(?:$|\/(?:$|d\/|b))/.test(src);
const sourceOf = ({ before, args }) => realPath(before, absolute(args.src));
const isRemoteFolder = (step) =>
  step.args.remote_src &&
  (/^\/srv\/sources\/tree/.test(step.args.src) || step.before[sourceOf(step)]?.mode.startsWith('d'));

/** Why a path differs after a folder was copied on the host, as a row; undefined if no row says. */
function remoteFolderRow(step, path) {
  const { args, before, theirs, ours } = step;
  const fields = fieldsOf(step, path);
  const setsOwner = 'owner' in args || 'group' in args;
  if (isBackup(path) && setsOwner && path in before && !(path in ours.effects)) return REMOTE_ROWS.owners;
  if (isBackup(path)) return args.backup && !(path in theirs.effects) ? REMOTE_ROWS.backups : undefined;
  if (path in ours.effects && before[path]?.target !== undefined && theirs.after[path]?.target === before[path].target)
    return REMOTE_ROWS.links;
  if (
    ours.after[path]?.target !== undefined &&
    path in ours.effects &&
    theirs.after[path]?.target !== ours.after[path].target
  )
    return REMOTE_ROWS.links;
  if (!(path in ours.effects) && setsOwner && path in before && within(fields, ['owner', 'mode']))
    return REMOTE_ROWS.owners;
  if (!(path in ours.after) && realPath(ours.after, path) !== path) return REMOTE_ROWS.links;
  if (args.local_follow && !(path in before) && path.endsWith('/link') && within(fields, ['mode']))
    return REMOTE_ROWS.links;
  // A folder's mode decides whether it passes its group on.
  const hasSameUser = theirs.after[path]?.owner?.split(':')[0] === ours.after[path]?.owner?.split(':')[0];
  if (args.directory_mode && hasSameUser && within(fields, args.group ? ['mode'] : ['mode', 'owner']))
    return REMOTE_ROWS.modes;
  if (!within(fields, ['mode'])) return undefined;
  return /^d[^xsSt]*$/.test(theirs.after[path].mode) && args.mode ? REMOTE_ROWS.modes : undefined;
}

const REMOTE_ROWS = {
  backups: '`copy` of a directory with `remote_src`: `backup`',
  links: '`copy` of a directory with `remote_src`: links',
  owners: '`copy` of a directory with `remote_src`: `owner` and `group`',
  modes: '`copy` of a directory with `remote_src`: `mode` and `directory_mode`',
};

const lacksOnlySetId = (lacking, having, backup) =>
  String(lacking.after[backup]) === String(having.after[backup]).replace(/(?<="mode":"[-rwxs]*)s/g, 'x');

const COPY_RULES = [
  {
    row: '`copy` of a directory, where `dest` has a link to a directory in place of a file',
    modules: ['copy'],
    matches: (step) =>
      isLocalFolder(step.args) &&
      bothPassed(step) &&
      step.paths.some(
        (path) =>
          step.ours.after[path]?.text !== undefined &&
          step.ours.after[path].text ===
            step.theirs.effects[posix.join(realPath(step.before, path), posix.basename(path))]?.text,
      ),
  },
  {
    row: '`copy` of a directory with `remote_src`: `validate`',
    modules: ['copy'],
    matches: (step) =>
      isRemoteFolder(step) && step.theirs.status !== 'failed' && /^failed to validate/.test(step.ours.msg),
  },
  {
    row: '`assemble` over a file that the user cannot read',
    modules: ['assemble'],
    matches: ({ args, start, theirs, ours }) =>
      start.user && theirs.msg.endsWith(`Permission denied: b'${absolute(args.dest)}'`) && ours.status === 'changed',
  },
  {
    row: 'The result of `copy` or `template` with `force: false`, for a file that exists',
    modules: ['copy', 'template'],
    matches: ({ args, theirs, ours, paths, keys }) =>
      args.force === false &&
      [theirs, ours].every(({ status }) => status === 'ok') &&
      paths.length === 0 &&
      within(keys, ['dest']) &&
      theirs.result.dest?.replace(/^\$HOME/, HOME) === ours.result.dest,
  },
  {
    row: '`assemble` with an empty `dest`',
    modules: ['assemble'],
    matches: ({ theirs, ours }) => theirs.result.dest === './src' && refused(ours, /^The option 'dest' is empty/),
  },
  {
    row: '`copy` with `remote_src` and `validate`, where `src` has a quote in its name',
    modules: ['copy'],
    matches: ({ args, theirs, ours }) =>
      args.remote_src && args.validate && /No closing quotation/.test(theirs.msg) && ours.status === 'changed',
  },
  {
    row: '`copy` of a directory, where `dest` has a directory in place of a file',
    modules: ['copy'],
    matches: (step) =>
      (isRemoteFolder(step) || isLocalFolder(step.args)) &&
      step.theirs.status !== 'failed' &&
      refused(step.ours, /already exists, and is not a file/),
  },
  {
    row: 'A backup of a setuid or setgid file',
    matches: (step) =>
      step.theirs.status === step.ours.status &&
      step.paths.length > 0 &&
      step.paths.every((path) => isBackup(path) && lacksOnlySetId(step.theirs, step.ours, path)),
  },
  {
    row: '`copy` onto a link that leads to the source',
    modules: ['copy'],
    matches: (step) =>
      step.before[absolute(step.args.dest)]?.target !== undefined &&
      step.theirs.status === 'failed' &&
      step.theirs.effects[absolute(step.args.dest)] === null &&
      step.ours.status !== 'failed',
  },
  ...Object.values(REMOTE_ROWS).map((row) => ({
    row,
    modules: ['copy'],
    matches(step) {
      const rows =
        isRemoteFolder(step) && bothPassed(step) ? step.paths.map((path) => remoteFolderRow(step, path)) : [];
      return rows[0] === row && !rows.includes(undefined) && within(step.keys, ['mode']);
    },
  })),
  {
    row: REMOTE_ROWS.links,
    modules: ['copy'],
    matches: (step) =>
      isRemoteFolder(step) &&
      step.args.local_follow &&
      step.ours.status !== 'failed' &&
      /\[Errno 2\]/.test(step.theirs.msg),
  },
  {
    row: REMOTE_ROWS.links,
    modules: ['copy'],
    matches(step) {
      const [, path] = /\[Errno 13\].* b'(.*)'$/.exec(step.theirs.msg) ?? [];
      const isThroughLink = path !== undefined && realPath(step.before, path) !== posix.resolve(path);
      return isRemoteFolder(step) && isThroughLink && step.ours.status !== 'failed';
    },
  },
  {
    row: "`copy` of a directory with `remote_src`, over a read-only file of the user's",
    modules: ['copy'],
    matches(step) {
      const [, path] = /\[Errno 13\].* b'(.*)'$/.exec(step.theirs.msg) ?? [];
      return isRemoteFolder(step) && /^-.-/.test(step.before[path]?.mode ?? '') && step.ours.status === 'changed';
    },
  },
  {
    row: '`copy` of a directory with `remote_src` and `force: false`, to a missing `dest/`',
    modules: ['copy'],
    matches: (step) =>
      isRemoteFolder(step) &&
      step.args.force === false &&
      step.args.dest.endsWith('/') &&
      !(absolute(step.args.dest) in step.before) &&
      step.theirs.status === 'ok' &&
      step.ours.status === 'changed',
  },
  {
    row: '`copy` of a link from the controller, in a directory that holds no file',
    modules: ['copy'],
    matches: ({ theirs, ours }) => /^Error while linking: \[Errno 2\]/.test(theirs.msg) && ours.status === 'changed',
  },
  {
    row: '`copy` of a link from the controller, in a directory without subdirectories',
    modules: ['copy'],
    matches(step) {
      const link = absolute(step.theirs.result.dest);
      return (
        isLocalFolder(step.args) &&
        bothPassed(step) &&
        step.theirs.result.state === 'link' &&
        step.paths.length > 0 &&
        within(step.paths, [link, realPath(step.theirs.after, link)]) &&
        step.paths.every((path) => within(fieldsOf(step, path), ['mode', 'owner']))
      );
    },
  },
  {
    row: '`copy` with `remote_src` over a file',
    modules: ['copy'],
    matches: ({ args, theirs, ours }) =>
      args.remote_src &&
      args.validate &&
      refused(theirs, /Operation not permitted/) &&
      theirs.msg.endsWith(`b'${args.src}'`) &&
      ours.status === 'changed',
  },
  {
    row: '`copy` with `remote_src` over a file',
    modules: ['copy'],
    matches: (step) =>
      step.args.remote_src &&
      bothPassed(step) &&
      step.paths.length > 0 &&
      within(step.keys, ATTRIBUTE_KEYS) &&
      step.paths.every((path) => {
        const fields = fieldsOf(step, path);
        const isSource = step.args.validate && !(path in step.ours.effects);
        return within(fields, ['mode', 'owner']) && (isSource || step.before[path]?.text !== undefined);
      }),
  },
  {
    row: 'The result of `copy` for a directory',
    modules: ['copy'],
    matches: ({ args, theirs, ours, paths, keys }) =>
      isLocalFolder(args) &&
      (theirs.status === ours.status || (theirs.status === 'ok' && !didNothing(theirs))) &&
      paths.length === 0 &&
      ('checksum' in ours.result || (within(keys, ['dest']) && /^[$~]/.test(theirs.result.dest))),
  },
  {
    row: '`copy` onto a link that leads to the source',
    modules: ['copy'],
    matches: (step) =>
      step.args.remote_src &&
      step.args.src &&
      absolute(step.args.src) === absolute(step.args.dest) &&
      step.before[absolute(step.args.dest)]?.target !== undefined &&
      step.ours.after[absolute(step.args.dest)].text === step.before[sourceOf(step)]?.text,
  },
  {
    row: '`content` or `assemble` with a directory as `dest`; creating a directory where another kind of file exists',
    modules: ['copy', 'assemble', 'file'],
    matches: ({ theirs, ours }) =>
      theirs.status !== 'failed' &&
      refused(
        ours,
        /content with a dir as dest|is not a (?:directory|link)|Could not create the directory .* File exists/,
      ),
  },
  {
    row: "Replacing another user's file without root",
    modules: ['copy', 'template', 'assemble'],
    matches: (step) =>
      step.start.user &&
      bothPassed(step) &&
      within(step.keys, ['mode']) &&
      step.paths.length > 0 &&
      step.paths.every(
        (path) =>
          step.before[path.replace(/\.BACKUP$/, '')]?.owner?.startsWith('4100:') &&
          (isBackup(path) ? lacksOnlySetId(step.ours, step.theirs, path) : within(fieldsOf(step, path), ['mode'])),
      ),
  },
];

const ARCHIVE_RULES = [
  {
    row: '`unarchive` of a zip with `keep_newer`, where any file has to be extracted',
    modules: ['unarchive'],
    matches: ({ args, before, theirs, ours, paths }) =>
      args.keep_newer &&
      args.src?.endsWith('.zip') &&
      ours.status === 'changed' &&
      (theirs.status === 'changed' || /^failed to unpack/.test(theirs.msg)) &&
      paths.length > 0 &&
      paths.every((path) => path in before && path in theirs.effects && ours.after[path]?.text === before[path].text),
  },
  {
    row: '`unarchive` of a broken link, or of a zip with names that are not ASCII',
    modules: ['unarchive'],
    matches: (step) =>
      step.args.src?.endsWith('.zip') &&
      bothPassed(step) &&
      [...step.paths, ...(step.ours.result.files ?? [])].some((name) => name.includes('é')) &&
      step.paths.every((path) => path.includes('é')) &&
      within(step.keys, ['files']),
  },
  {
    row: '`unarchive` of a broken link, or of a zip with names that are not ASCII',
    modules: ['unarchive'],
    matches: ({ args, theirs, ours }) =>
      ours.status !== 'failed' &&
      (/accessing exploded file/.test(theirs.msg) ||
        (args.src.endsWith('.zip') && /Module failed: "[^"]*é/.test(theirs.msg))),
  },
];

export const FILE_RULES = [...EDIT_RULES, ...LINK_RULES, ...COPY_RULES, ...ARCHIVE_RULES];

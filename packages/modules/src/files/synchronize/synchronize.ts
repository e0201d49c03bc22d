import { defineAction, ModuleError, quoteShellWord, splitShellWords, toText } from '@tsible/core/module';
import { flagsOn, requireNotEmpty } from '../../shared/options.js';
import { requireProgram } from '../../shared/program.js';
import { findEnds, remoteOptions } from './ends.js';
import { type SynchronizeContext, synchronizeParams } from './params.js';

const MARK = '<<CHANGED>>';
const ARCHIVE_PARTS = ['recursive', 'links', 'perms', 'times', 'owner', 'group'] as const;

export const synchronize = defineAction({
  name: 'ansible.posix.synchronize',
  mayCreateFiles: true,
  checkMode: true,
  params: synchronizeParams,
  async run(context) {
    const { params, controller } = context;
    requireNotEmpty({ src: params.src, dest: params.dest });
    const ends = await findEnds(context);
    // Ansible joins the entries into a command line, so they may hold quotes, several words or none (modules/synchronize-options).
    const ownOptions = await Promise.all(
      splitShellWords(params.rsync_opts.join(' ')).map((word) => ends.runner.expandPath(word)),
    );
    const password = ends.ssh?.password;
    const argv = [
      ...(password ? ['sshpass', '-e'] : []),
      toText((await controller.variable('ansible_rsync_path')) ?? 'rsync'),
      ...copyOptions(context),
      ...remoteOptions(context, ends),
      ...ownOptions.filter((word) => word !== ''),
      ...flagsOn({ '--partial': params.partial, '-H': params.link_dest.length > 0 }),
      ...params.link_dest.map((path) => `--link-dest=${path}`),
      `--out-format=${MARK}%i %n%L`,
      ends.src,
      ends.dest,
    ];
    const { rc, stdout, stderr } = requireProgram(
      argv[0] ?? '',
      await ends.runner.run(argv, { env: password ? { SSHPASS: password } : {} }),
    );
    const cmd = argv.map((word) => quoteShellWord(word).replace(/^'(--[\w-]+=)/, "$1'")).join(' ');
    if (rc !== 0) throw new ModuleError('rsync-failed', stderr, { result: { rc, cmd } });
    const msg = stdout.replaceAll(MARK, '');
    return {
      changed: stdout.includes(MARK),
      msg,
      rc,
      cmd,
      stdout_lines: msg.split('\n').filter(Boolean),
      diff: { prepared: msg },
    };
  },
});

function copyOptions({ params, checkMode }: SynchronizeContext): string[] {
  const { archive, rsync_timeout } = params;
  const switches = flagsOn({
    '--delay-updates': params.delay_updates,
    '-F': true,
    '--compress': params.compress,
    [`--timeout=${rsync_timeout}`]: rsync_timeout > 0,
    '--dry-run': checkMode,
    '--delete-after': params.delete,
    '--existing': params.existing_only,
    '--checksum': params.checksum,
    '--copy-links': params.copy_links,
    '--archive': archive,
  });
  const parts = ARCHIVE_PARTS.filter((part) => params[part] === !archive).map((part) =>
    archive ? `--no-${part}` : `--${part}`,
  );
  return [...switches, ...parts, ...flagsOn({ '--dirs': params.dirs })];
}

import { type ModuleContext, ModuleError } from '@tsible/core/module';
import { PARSABLE_LOCALE, packageNames } from '../converge.js';
import { waitingForLock } from '../lock.js';
import type { DnfParams, dnfParams } from './params.js';

const DECLINED = /Operation aborted|Exiting on user command/i;
const UNKNOWN_SPEC = /(?<=^No match for argument: ).+|(?<=^No package ).+(?= available\.$)/gm;
const LOCKED = /already locked by|holding the yum lock/;

/** The dnf, dnf5 or yum command of one host, with a task's options. */
export class DnfCli {
  constructor(
    private readonly context: ModuleContext<typeof dnfParams>,
    private readonly program: string,
  ) {}

  get isDnf5(): boolean {
    return this.program === 'dnf5';
  }

  /** Returns dnf's output. A dry run answers no at the prompt, which makes dnf exit with 1. */
  async run(words: readonly string[], { dry = false } = {}): Promise<string> {
    const { host, params, signal } = this.context;
    const argv = [this.program, dry ? '--assumeno' : '-y', ...globalOptions(params, this.program), ...words];
    const { rc, stdout, stderr, notStarted } = await waitingForLock(
      () => host.run(argv, { env: PARSABLE_LOCALE, live: !dry }),
      {
        locked: LOCKED,
        seconds: params.lock_timeout ?? 0,
        signal,
      },
    );
    if (notStarted !== undefined)
      throw new ModuleError('dnf-missing', `${this.program} is not installed on this host.`);
    if (rc === 0 || (dry && DECLINED.test(stdout + stderr))) return stdout;
    const unknown = (stdout + stderr).match(UNKNOWN_SPEC) ?? [];
    const failures = unknown.map((spec) => `No package ${spec} available.`);
    const message = unknown.length > 0 ? 'Failed to install some of the specified packages' : stderr.trim();
    const hint = unknown.length > 0 ? failures.join(' ') : undefined;
    throw new ModuleError('dnf-failed', message, { hint, result: { rc: 1, results: [], failures } });
  }
}

function globalOptions(params: DnfParams, program: string): string[] {
  const best = params.nobest === undefined ? params.best : !params.nobest;
  const valued = (flag: string, ...values: (string | undefined)[]): string[] =>
    values.flatMap((value) => (value ? [`--${flag}=${value}`] : []));
  const settings = {
    best,
    exit_on_lock: params.lock_timeout === undefined ? undefined : true,
    install_weak_deps: params.install_weak_deps ? undefined : false,
    clean_requirements_on_remove: params.autoremove,
    // By default dnf does not check a local package's signature, but Ansible does.
    localpkg_gpgcheck: !params.disable_gpg_check,
    strict: params.skip_broken ? false : undefined,
    // By default yum 3 installs the names that it finds, and succeeds.
    skip_missing_names_on_install: program === 'yum' ? params.skip_broken : undefined,
    sslverify: params.sslverify && params.validate_certs ? undefined : false,
  };
  return [
    ...valued('config', params.conf_file),
    ...valued('installroot', params.installroot === '/' ? undefined : params.installroot),
    ...valued('releasever', params.releasever),
    ...valued('disablerepo', ...packageNames(params.disablerepo)),
    ...valued('enablerepo', ...packageNames(params.enablerepo)),
    ...valued('disableplugin', ...packageNames(params.disable_plugin)),
    ...valued('enableplugin', ...packageNames(params.enable_plugin)),
    ...valued('exclude', ...packageNames(params.exclude)),
    ...(program === 'dnf5'
      ? valued('setopt=disable_excludes', params.disable_excludes?.replace(/^all$/, '*'))
      : valued('disableexcludes', params.disable_excludes)),
    ...Object.entries(settings).flatMap(([key, on]) => (on === undefined ? [] : [`--setopt=${key}=${Number(on)}`])),
    ...(params.disable_gpg_check ? ['--nogpgcheck'] : []),
    ...(params.cacheonly ? ['--cacheonly'] : []),
  ];
}

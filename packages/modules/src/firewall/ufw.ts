import { defineModule, type Host, type ModuleContext, ModuleError } from '@tsible/core/module';
import { invalidOption } from '../shared/options.js';
import { requireProgram } from '../shared/program.js';
import { checkRule, insertPosition, ruleWords, type UfwParams, ufwParams } from './ufw-rule.js';

type Context = ModuleContext<typeof ufwParams>;

interface Snapshot {
  readonly status: string;
  readonly rules: readonly string[];
  /** A stopped firewall's status does not show its defaults or its level of logging. */
  readonly settings: string;
}

const VERBS = { enabled: 'enable', disabled: 'disable', reloaded: 'reload', reset: 'reset' };
const TUPLE = /^### tuple.*/gm;
const POLICY_KEYS = { incoming: 'INPUT', outgoing: 'OUTPUT', routed: 'FORWARD' };
const TARGETS = { allow: 'ACCEPT', deny: 'DROP', reject: 'REJECT' };

export const ufw = defineModule({
  name: 'community.general.ufw',
  checkMode: true,
  params: ufwParams,
  requiredOneOf: [['state', 'default', 'rule', 'logging']],
  mutuallyExclusive: [
    ['name', 'proto', 'logging'],
    ['direction', 'interface_in'],
    ['direction', 'interface_out'],
  ],
  run: (context) => context.host.withLock('ufw', () => converge(context)),
});

async function converge({ host, params, checkMode }: Context) {
  if (params.rule) checkRule(params);
  const commands = ['ufw status verbose'];
  const run = async (...args: string[]): Promise<string> => {
    commands.push(['ufw', ...args].join(' '));
    const { rc, stdout, stderr } = await host.run(['ufw', ...args], { env: { LC_ALL: 'C.UTF-8' } });
    if (rc !== 0) throw new ModuleError('ufw-failed', stderr || stdout, { result: { commands } });
    return stdout;
  };
  const before = await readSnapshot(host);
  const steps = settingSteps(params, before);
  for (const args of checkMode ? [] : steps) await run(...args);
  let changed = steps.length > 0;
  if (params.rule) {
    const { insert, insert_relative_to: anchor } = params;
    const position =
      insert === undefined || params.delete
        ? undefined
        : anchor === 'zero'
          ? insert
          : insertPosition(insert, anchor, await run('status', 'numbered'));
    const said = await run(...(checkMode ? ['--dry-run'] : []), ...ruleWords(params, position));
    changed ||= checkMode && wouldChange(said, before);
  }
  if (checkMode) return { changed, commands };
  const after = changed || params.rule ? await readSnapshot(host) : before;
  return { changed: changed || after.rules.join() !== before.rules.join(), commands, msg: after.status.trimEnd() };
}

async function readSnapshot(host: Host): Promise<Snapshot> {
  const [status, files] = await host.runAll([
    { argv: ['ufw', 'status', 'verbose'], env: { LC_ALL: 'C.UTF-8' } },
    { argv: ['cat', '/etc/ufw/user.rules', '/etc/ufw/user6.rules', '/etc/ufw/ufw.conf', '/etc/default/ufw'] },
  ]);
  if (status && requireProgram('ufw', status).rc !== 0)
    throw new ModuleError('ufw-failed', status.stderr || status.stdout);
  const settings = files?.stdout ?? '';
  // One of the files may be missing, but without any, every change of a rule would go unreported.
  if (files && files.rc !== 0 && settings === '')
    throw new ModuleError('ufw-failed', `cat could not read ufw's rules: ${files.stderr.trim()}`);
  return { status: status?.stdout ?? '', rules: settings.match(TUPLE) ?? [], settings };
}

/** The commands for the state, the default and the logging, each only if it would change something. */
function settingSteps(
  { state, default: policy, direction = 'incoming', logging }: UfwParams,
  { status, settings }: Snapshot,
): string[][] {
  const steps: string[][] = [];
  const setting = (key: string): string | undefined =>
    state === 'reset' ? undefined : new RegExp(`^${key}="?(\\w+)`, 'm').exec(settings)?.[1];
  if (state && state !== (status.includes('Status: active') ? 'enabled' : 'disabled')) steps.push(['-f', VERBS[state]]);
  if (policy) {
    if (direction === 'in' || direction === 'out')
      throw invalidOption(
        'For default, direction must be one of "outgoing", "incoming" and "routed", or direction must not be specified.',
      );
    if (setting(`DEFAULT_${POLICY_KEYS[direction]}_POLICY`) !== TARGETS[policy])
      steps.push(['default', policy, direction]);
  }
  const level = setting('LOGLEVEL') ?? '';
  if (logging && (logging === 'on' ? ['', 'off'].includes(level) : level !== logging)) steps.push(['logging', logging]);
  return steps;
}

/** A dry run prints all the rules of each family that it would write, or else why it does nothing. */
function wouldChange(said: string, { rules }: Snapshot): boolean {
  const isV6 = (rule: string): boolean => / \S*:\S*:\S* /.test(rule);
  const planned: readonly string[] = said.match(TUPLE) ?? [];
  const written = [/^Rules? \w+$/m.test(said), /^Rules? \w+ \(v6\)$/m.test(said)];
  return written.some((is, family) => {
    const own = (list: readonly string[]): string => list.filter((rule) => isV6(rule) === (family === 1)).join();
    return is && own(planned) !== own(rules);
  });
}

import { type CommandResult, commandFailure, defineModule, type ModuleContext, param } from '@tsible/core/module';
import { flagsOn, requireNoDash, requireNotEmpty, requireOptions } from '../shared/options.js';
import { requireProgram } from '../shared/program.js';
import { ruleArguments, ruleParams } from './iptables-rule.js';

const iptablesParams = {
  ...ruleParams,
  table: param.choice(['filter', 'nat', 'mangle', 'raw', 'security'], { default: 'filter' }),
  chain: param.str(),
  state: param.choice(['absent', 'present'], { default: 'present' }),
  action: param.choice(['append', 'insert'], { default: 'append' }),
  rule_num: param.str(),
  ip_version: param.choice(['ipv4', 'ipv6', 'both'], { default: 'ipv4' }),
  flush: param.bool({ default: false }),
  policy: param.choice(['ACCEPT', 'DROP', 'QUEUE', 'RETURN']),
  chain_management: param.bool({ default: false }),
  numeric: param.bool({ default: false }),
  wait: param.str(),
};

type Context = ModuleContext<typeof iptablesParams>;
type Ask = (verb: string, ...args: string[]) => Promise<CommandResult>;
/** A verb, and what follows the chain. */
type Step = readonly [string, ...string[]];

const PROGRAMS = { ipv4: 'iptables', ipv6: 'ip6tables' };

export const iptables = defineModule({
  name: 'ansible.builtin.iptables',
  checkMode: true,
  params: iptablesParams,
  mutuallyExclusive: [['set_dscp_mark', 'set_dscp_mark_class']],
  requiredTogether: [['match_set', 'match_set_flags']],
  async run(context) {
    const { chain, table, state, flush, ip_version, chain_management, jump, gateway } = context.params;
    if (!flush) requireOptions('flush is False', { chain });
    if (jump?.toUpperCase() === 'TEE') requireOptions('jump is TEE', { gateway });
    requireNotEmpty({ chain });
    requireNoDash({ chain });
    const families = ip_version === 'both' ? (['ipv4', 'ipv6'] as const) : [ip_version];
    let changed = false;
    for (const family of families) changed = (await converge(context, family)) || changed;
    const rule = ruleArguments(context.params, families[0] ?? 'ipv4').join(' ');
    return { changed, chain: chain ?? null, table, state, flush, ip_version, chain_management, rule };
  },
});

async function converge({ host, params, checkMode }: Context, family: 'ipv4' | 'ipv6'): Promise<boolean> {
  const { table, chain, wait } = params;
  const waiting = wait === undefined ? [] : ['-w', ...(wait ? [wait] : [])];
  const argvOf = ([verb, ...args]: Step): string[] => {
    // A rule number or a policy must come directly after the chain.
    const operands = /^\w/.test(args[0] ?? '') ? 1 : 0;
    return [PROGRAMS[family], '-t', table, verb, ...(chain ? [chain] : []), ...args.toSpliced(operands, 0, ...waiting)];
  };
  const ask: Ask = async (...step) => {
    const argv = argvOf(step);
    const result = requireProgram(PROGRAMS[family], await host.run(argv, { ownPipes: false }));
    // Codes 1 and 2 mean that the rule or chain does not exist. Others, as for a held lock, are no answer.
    if (result.rc > 2) throw commandFailure({ argv }, result);
    return result;
  };
  // Hosts that delegate one rule to one machine take a lock, or each would find it missing and add it.
  return host.withLock('iptables', async () => {
    const steps = await plan(params, ruleArguments(params, family), ask);
    for (const step of checkMode ? [] : steps) await host.runOrFail(argvOf(step), { ownPipes: false });
    return steps.length > 0;
  });
}

async function plan(params: Context['params'], rule: readonly string[], ask: Ask): Promise<Step[]> {
  const { policy, chain_management, rule_num } = params;
  const isWanted = params.state === 'present';
  const list = (): Promise<CommandResult> => ask('-L', ...flagsOn({ '--numeric': params.numeric }));
  if (params.flush) return [['-F']];
  if (policy) return (await list()).stdout.includes(`(policy ${policy})`) ? [] : [['-P', policy]];
  if (rule.length === 0) {
    const differs = chain_management && ((await list()).rc === 0) !== isWanted;
    return differs ? [[isWanted ? '-N' : '-X']] : [];
  }
  const exists = (await ask('-C', ...rule)).rc === 0;
  if (exists === isWanted) return [];
  if (!isWanted) return [['-D', ...rule]];
  const add: Step = params.action === 'insert' ? ['-I', ...(rule_num ? [rule_num] : []), ...rule] : ['-A', ...rule];
  return chain_management && (await list()).rc !== 0 ? [['-N'], add] : [add];
}

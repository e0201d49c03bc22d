import { convert, type ParamValues, param } from '@tsible/core/module';
import { invalidOption } from '../shared/options.js';

const LOG_LEVELS = [
  '0',
  '1',
  '2',
  '3',
  '4',
  '5',
  '6',
  '7',
  'emerg',
  'alert',
  'crit',
  'error',
  'warning',
  'notice',
  'info',
  'debug',
];

export const ruleParams = {
  protocol: param.str(),
  source: param.str(),
  destination: param.str(),
  match: param.list(param.str(), { default: [] }),
  tcp_flags: param.dict(),
  jump: param.str(),
  gateway: param.str(),
  log_prefix: param.str(),
  log_level: param.choice(LOG_LEVELS),
  to_destination: param.str(),
  destination_ports: param.list(param.str(), { default: [] }),
  to_source: param.str(),
  goto: param.str(),
  in_interface: param.str(),
  out_interface: param.str(),
  fragment: param.str(),
  set_counters: param.str(),
  source_port: param.str(),
  destination_port: param.str(),
  to_ports: param.str(),
  set_dscp_mark: param.str(),
  set_dscp_mark_class: param.str(),
  syn: param.choice(['ignore', 'match', 'negate'], { default: 'ignore' }),
  ctstate: param.list(param.str(), { default: [] }),
  src_range: param.str(),
  dst_range: param.str(),
  match_set: param.str(),
  match_set_flags: param.choice(['src', 'dst', 'src,dst', 'dst,src', 'dst,dst', 'src,src']),
  limit: param.str(),
  limit_burst: param.str(),
  uid_owner: param.str(),
  gid_owner: param.str(),
  reject_with: param.str(),
  icmp_type: param.str(),
  comment: param.str(),
};

type Rule = ParamValues<typeof ruleParams>;

const ICMP_OPTIONS = { ipv4: '--icmp-type', ipv6: '--icmpv6-type' };

/** The arguments of a rule, in Ansible's order, since its text is a result. */
export function ruleArguments(rule: Rule, family: 'ipv4' | 'ipv6'): string[] {
  const jump = rule.jump ?? (rule.log_prefix || rule.log_level ? 'LOG' : undefined);
  const impliedJump = (target: string, args: readonly string[]): string[] =>
    args.length > 0 && !jump ? ['-j', target] : [];
  const dscp = [...option('--set-dscp', rule.set_dscp_mark), ...option('--set-dscp-class', rule.set_dscp_mark_class)];
  const reject = option('--reject-with', rule.reject_with);
  return [
    option('-p', rule.protocol),
    option('-s', rule.source),
    option('-d', rule.destination),
    rule.match.flatMap((name) => option('-m', name)),
    tcpFlags(rule),
    option('-j', jump),
    option('--gateway', jump?.toUpperCase() === 'TEE' ? rule.gateway : undefined),
    text('--log-prefix', rule.log_prefix),
    option('--log-level', rule.log_level),
    option('--to-destination', rule.to_destination),
    extension('multiport', option('--dports', rule.destination_ports.join(','))),
    option('--to-source', rule.to_source),
    option('-g', rule.goto),
    option('-i', rule.in_interface),
    option('-o', rule.out_interface),
    option('-f', rule.fragment),
    option('-c', rule.set_counters),
    option('--source-port', rule.source_port),
    option('--destination-port', rule.destination_port),
    option('--to-ports', rule.to_ports),
    dscp,
    impliedJump('DSCP', dscp),
    { ignore: [], match: ['--syn'], negate: ['!', '--syn'] }[rule.syn],
    ...extensions(rule),
    impliedJump('REJECT', reject),
    reject,
    option(ICMP_OPTIONS[family], rule.icmp_type),
    extension('comment', text('--comment', rule.comment)),
  ].flat();
}

function extensions(rule: Rule): string[][] {
  const loaded = (name: string, args: string[]): string[] => (rule.match.includes(name) ? args : extension(name, args));
  const states = rule.ctstate.join(',');
  const usesState = rule.match.includes('state') && !rule.match.includes('conntrack');
  return [
    usesState ? option('--state', states) : loaded('conntrack', option('--ctstate', states)),
    loaded('iprange', [...option('--src-range', rule.src_range), ...option('--dst-range', rule.dst_range)]),
    loaded('set', [...option('--match-set', rule.match_set), ...(rule.match_set_flags ? [rule.match_set_flags] : [])]),
    extension('limit', [...option('--limit', rule.limit), ...option('--limit-burst', rule.limit_burst)]),
    extension('owner', option('--uid-owner', rule.uid_owner)),
    extension('owner', option('--gid-owner', rule.gid_owner)),
  ];
}

function text(flag: string, value: string | undefined): string[] {
  return value ? [flag, value] : [];
}

/** A value that starts with `!` is negated. */
function option(flag: string, value: string | undefined): string[] {
  return value?.startsWith('!') ? ['!', flag, value.slice(1).trim()] : text(flag, value);
}

function extension(name: string, args: string[]): string[] {
  return args.length > 0 ? ['-m', name, ...args] : [];
}

function tcpFlags({ tcp_flags }: Rule): string[] {
  if (tcp_flags === undefined || tcp_flags.size === 0) return [];
  const lists = ['flags', 'flags_set'].map((key) =>
    convert
      .list(tcp_flags.get(key) ?? [])
      .map(convert.str)
      .join(','),
  );
  if (lists.includes('') || tcp_flags.size > 2)
    throw invalidOption("tcp_flags takes the two lists 'flags' and 'flags_set'.");
  return ['--tcp-flags', ...lists];
}

import { type ParamValues, param } from '@tsible/core/module';
import { flagsOn, flagWith, invalidOption } from '../shared/options.js';

export const ufwParams = {
  state: param.choice(['disabled', 'enabled', 'reloaded', 'reset']),
  default: param.choice(['allow', 'deny', 'reject'], { aliases: ['policy'] }),
  logging: param.choice(['on', 'off', 'low', 'medium', 'high', 'full']),
  rule: param.choice(['allow', 'deny', 'limit', 'reject']),
  direction: param.choice(['in', 'incoming', 'out', 'outgoing', 'routed']),
  delete: param.bool({ default: false }),
  route: param.bool({ default: false }),
  insert: param.int(),
  insert_relative_to: param.choice(['first-ipv4', 'first-ipv6', 'last-ipv4', 'last-ipv6', 'zero'], { default: 'zero' }),
  interface: param.str({ aliases: ['if'] }),
  interface_in: param.str({ aliases: ['if_in'] }),
  interface_out: param.str({ aliases: ['if_out'] }),
  log: param.bool({ default: false }),
  from_ip: param.str({ default: 'any', aliases: ['from', 'src'] }),
  from_port: param.str(),
  to_ip: param.str({ default: 'any', aliases: ['dest', 'to'] }),
  to_port: param.str({ aliases: ['port'] }),
  proto: param.choice(['any', 'tcp', 'udp', 'ipv6', 'esp', 'ah', 'gre', 'igmp', 'vrrp'], { aliases: ['protocol'] }),
  name: param.str({ aliases: ['app'] }),
  comment: param.str(),
};

export type UfwParams = ParamValues<typeof ufwParams>;

export function checkRule({ direction, route, interface_in, interface_out, interface: either }: UfwParams): void {
  if (direction && !['in', 'out'].includes(direction))
    throw invalidOption('For rules, direction must be one of "in" and "out", or direction must not be specified.');
  if (!route && interface_in && interface_out)
    throw invalidOption('Only route rules can combine interface_in and interface_out');
  if (either && !direction) throw invalidOption("missing parameter(s) required by 'interface': direction");
}

export function ruleWords(params: UfwParams, position: number | undefined): string[] {
  const on = (direction: string, name: string | undefined): string[] => (name ? [direction, 'on', name] : []);
  return [
    ...flagsOn({ route: params.route, delete: params.delete }),
    ...flagWith('insert', position),
    ...[params.rule, params.direction].flatMap((word) => word ?? []),
    ...flagWith('on', params.interface),
    ...on('in', params.interface_in),
    ...on('out', params.interface_out),
    ...flagsOn({ log: params.log }),
    ...flagWith('from', params.from_ip),
    ...flagWith('port', params.from_port),
    ...flagWith('to', params.to_ip),
    ...flagWith('port', params.to_port),
    ...flagWith('proto', params.proto),
    ...flagWith('app', params.name),
    ...flagWith('comment', params.comment),
  ];
}

/**
 * Uses the output of `ufw status numbered`. Returns `undefined` for a position past the last rule, which ufw refuses.
 */
export function insertPosition(
  insert: number,
  anchor: UfwParams['insert_relative_to'],
  numbered: string,
): number | undefined {
  const rules = Array.from(numbered.matchAll(/^\[ *(\d+)\] (.*)/gm), ([, number, rest = '']) => ({
    number: Number(number),
    isV6: rest.includes('(v6)'),
  }));
  const last = rules.at(-1)?.number ?? 0;
  const lastV4 = rules.findLast(({ isV6 }) => !isV6)?.number;
  const anchors = {
    zero: 0,
    'first-ipv4': 1,
    'last-ipv4': lastV4 ?? 1,
    'first-ipv6': (lastV4 ?? 0) + 1,
    'last-ipv6': rules.some(({ isV6 }) => isV6) ? last : last + 1,
  };
  const position = insert + anchors[anchor];
  return position > last ? undefined : position;
}

import { type Dict, type ParamValues, param, toText } from '@tsible/core/module';
import { invalidOption } from '../shared/options.js';

export const itemParams = {
  service: param.str(),
  port: param.str(),
  protocol: param.str(),
  port_forward: param.list(param.dict()),
  rich_rule: param.str(),
  source: param.str(),
  interface: param.str(),
  icmp_block: param.str(),
  icmp_block_inversion: param.bool(),
  masquerade: param.bool(),
  forward: param.bool(),
  target: param.choice(['default', 'ACCEPT', 'DROP', '%%REJECT%%']),
};

/** One item of a zone, with the firewall-cmd options that query and change it. */
export interface Item {
  readonly query: string;
  /** The query's output if the item is as wanted. If absent, the query's exit code says whether the item exists. */
  readonly answer?: string;
  readonly isWanted: boolean;
  readonly change: string;
  readonly message: string;
}

const LISTED = ['service', 'port', 'protocol', 'rich_rule', 'source', 'interface', 'icmp_block'] as const;
const SWITCHES = ['icmp_block_inversion', 'masquerade', 'forward'] as const;

/** Returns `undefined` if the task is about the zone itself. */
export function itemOf(params: ParamValues<typeof itemParams>, state: string, zone: string): Item | undefined {
  const isEnabled = state === 'enabled';
  const { port, target, port_forward } = params;
  if (port !== undefined && !port.includes('/')) throw invalidOption('improper port format (missing protocol?)');
  if (target) {
    const answer = isEnabled || state === 'present' ? target : 'default';
    const message = answer === target ? `Set zone ${zone} target to ${target}` : `Reset zone ${zone} target to default`;
    return { query: '--get-target', answer, isWanted: true, change: `--set-target=${answer}`, message };
  }
  const moved = (name: string, isWanted: boolean): string =>
    `${isWanted ? 'Added' : 'Removed'} ${name} ${isWanted ? 'to' : 'from'} zone ${zone}`;
  const flag = SWITCHES.find((name) => params[name] !== undefined);
  if (flag) return item(flag, '', isEnabled === params[flag], moved(flag, isEnabled === params[flag]));
  if (port_forward) {
    const forward = forwardOf(port_forward);
    return item('forward-port', `=${forward}`, isEnabled, `Changed port_forward ${forward} to ${state}`);
  }
  const name = LISTED.find((listed) => params[listed] !== undefined);
  if (name === undefined) return undefined;
  const value = params[name]?.trim() ?? '';
  if (name === 'interface' && isEnabled)
    return {
      ...item(name, `=${value}`, true, `Changed ${value} to zone ${zone}`),
      change: `--change-interface=${value}`,
    };
  const isMember = name === 'source' || name === 'interface';
  return item(
    name,
    `=${value}`,
    isEnabled,
    isMember ? moved(value, isEnabled) : `Changed ${name} ${value} to ${state}`,
  );
}

function item(name: string, value: string, isWanted: boolean, message: string): Item {
  const option = name.replaceAll('_', '-') + value;
  return { query: `--query-${option}`, isWanted, change: `--${isWanted ? 'add' : 'remove'}-${option}`, message };
}

function forwardOf([forward, ...more]: readonly Dict[]): string {
  const [port, proto, toport, toaddr] = ['port', 'proto', 'toport', 'toaddr'].map((key) =>
    toText(forward?.get(key) ?? ''),
  );
  if (more.length > 0 || !port || !proto || !toport)
    throw invalidOption("port_forward takes one entry, with 'port', 'proto', 'toport' and perhaps 'toaddr'.");
  return `port=${port}:proto=${proto}:toport=${toport}:toaddr=${toaddr}`;
}

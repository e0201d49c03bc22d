/** One address of an interface, as `ip -o addr` prints it. */
export interface Address {
  readonly device: string;
  readonly family: 'inet' | 'inet6';
  readonly address: string;
  readonly prefix: string;
  readonly broadcast: string;
  readonly scope: string | undefined;
  /** The device's name, or an alias such as `eth0:1`. */
  readonly label: string;
}

export interface Route {
  readonly gateway: string | undefined;
  readonly interface: string | undefined;
  readonly address: string | undefined;
}

export function parseAddresses(output: string): Address[] {
  const lines = output.matchAll(/^\d+: (\S+)\s+(inet6?) ([^\s/]+)(?: peer [^\s/]+)?(?:\/(\d+))?([^\\\n]*)/gm);
  return Array.from(lines, ([, device = '', family, address = '', prefix, rest = '']) => ({
    device,
    family: family === 'inet' ? 'inet' : 'inet6',
    address,
    prefix: prefix ?? (family === 'inet' ? '32' : '128'),
    broadcast: after('brd', rest) ?? '',
    scope: after('scope', rest),
    label: (family === 'inet' ? rest.trim().split(' ').at(-1) : undefined) ?? device,
  }));
}

/** The answer to `ip route get DESTINATION`. */
export function parseRoute(output: string, destination: string): Route | undefined {
  const line = output.split('\n').find((one) => one.startsWith(`${destination} `));
  return line === undefined
    ? undefined
    : { gateway: after('via(?: inet6)?', line), interface: after('dev', line), address: after('src', line) };
}

export function parseLocalRoutes(output: string): string[] {
  return [...new Set(Array.from(output.matchAll(/^local (\S+)/gm), ([, range = '']) => range))];
}

function after(keyword: string, line: string): string | undefined {
  return new RegExp(` ${keyword} (\\S+)`).exec(line)?.[1];
}

export function describeIpv4({ address, broadcast, prefix }: Address): Record<string, string> {
  const octets = address.split('.').map(Number);
  const mask = octets.map((_, at) => 256 - 2 ** (8 - Math.min(Math.max(Number(prefix) - 8 * at, 0), 8)));
  const network = octets.map((octet, at) => octet & (mask[at] ?? 0));
  return { address, broadcast, netmask: mask.join('.'), network: network.join('.'), prefix };
}

export function describeIpv6({ address, prefix, scope }: Address): Record<string, string | undefined> {
  return { address, prefix, scope };
}

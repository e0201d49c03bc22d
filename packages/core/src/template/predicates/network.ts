import { arg, defineTest } from '../define.js';
import { type IpVersion, parseNetwork } from '../network/network.js';

const VERSIONS: Record<string, readonly IpVersion[]> = { ip: [4, 6], ipv4: [4], ipv6: [6] };

/** An address, or a network with no host bits set. */
export const networkTests = Object.entries(VERSIONS).map(([name, versions]) =>
  defineTest({
    name: `ansible.utils.${name}`,
    input: arg.text(),
    apply(text) {
      const network = parseNetwork(text);
      return network !== undefined && versions.includes(network.version) && network.address === network.first;
    },
  }),
);

export const addressTests = Object.entries(VERSIONS).map(([name, versions]) =>
  defineTest({
    name: `ansible.utils.${name}_address`,
    input: arg.text(),
    apply: (text) => !text.includes('/') && versions.some((version) => parseNetwork(text)?.version === version),
  }),
);

// The facts of Puppet's and Chef's own programs, on a host that has them.
import { Dict, type PlainObject, parseJson, toText, ValueError } from '@tsible/core/module';
import type { Collector } from './collector.js';

const PUPPET_FACTER = '/opt/puppetlabs/bin/facter';

export const facter: Collector = {
  name: 'facter',
  prefix: 'facter_',
  minimal: false,
  needs: () => {
    const probeOf = (program: string) => ({ argv: [program, '--puppet', '--json'], otherwise: [[program, '--json']] });
    return {
      probes: { facter: { ...probeOf('facter'), unless: PUPPET_FACTER }, 'puppet-facter': probeOf(PUPPET_FACTER) },
    };
  },
  collect: ({ probes }) => factsIn(probes.get('facter') ?? probes.get('puppet-facter')),
};

export const ohai: Collector = {
  name: 'ohai',
  prefix: 'ohai_',
  minimal: false,
  needs: () => ({ probes: { ohai: { argv: ['ohai'] } } }),
  collect: ({ probes }) => factsIn(probes.get('ohai')),
};

/** As in Ansible, output that is not a JSON object gives no facts. */
function factsIn(output: string | undefined): PlainObject {
  try {
    const facts = output === undefined ? undefined : parseJson(output);
    if (!(facts instanceof Dict)) return {};
    return Object.fromEntries(Array.from(facts, ([name, value]) => [toText(name).replaceAll('-', '_'), value]));
  } catch (error) {
    if (error instanceof ValueError) return {};
    throw error;
  }
}

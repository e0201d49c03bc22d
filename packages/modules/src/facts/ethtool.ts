import type { PlainObject, Survey, SurveyRequest } from '@tsible/core/module';
import { outputByName } from './collector.js';

export const ETHTOOL_PROBES: SurveyRequest['probes'] = {
  features: { argv: ['ethtool', '-k'], forEach: { folder: '/sys/class/net' } },
  timestamping: { argv: ['ethtool', '-T'], forEach: { folder: '/sys/class/net' } },
};

/** What ethtool says of each device, by name. It is empty if ethtool is not installed. */
export function ethtoolFacts({ probes }: Pick<Survey, 'probes'>): Map<string, PlainObject> {
  const timestamping = outputByName(probes.get('timestamping'));
  return new Map(
    Array.from(outputByName(probes.get('features')), ([device, features]) => [
      device,
      { ...featureFacts(features), ...timestampFacts(timestamping.get(device) ?? '') },
    ]),
  );
}

function featureFacts(output: string): PlainObject {
  if (output === '') return {};
  const features = Array.from(output.matchAll(/^\s*(\S+): (.+)$/gm), ([, name = '', state]) => [
    name.replaceAll('-', '_'),
    state,
  ]);
  return { features: Object.fromEntries(features) };
}

function timestampFacts(output: string): PlainObject {
  if (output === '') return {};
  const namesIn = (pattern: RegExp): string[] =>
    Array.from(output.matchAll(pattern), ([, name = '']) => name.toLowerCase());
  const clock = /^PTP Hardware Clock: (\d+)/m.exec(output)?.[1];
  return {
    timestamping: namesIn(/SOF_TIMESTAMPING_(\w+)/g),
    hw_timestamp_filters: namesIn(/HWTSTAMP_FILTER_(\w+)/g),
    phc_index: clock === undefined ? undefined : Number(clock),
  };
}

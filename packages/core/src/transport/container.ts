import { reasonOf, TsibleError, UnreachableError } from '../errors/index.js';
import { startProcess } from './process-channel.js';
import type { ConnectionsOptions, ContainerSettings } from './settings.js';
import type { Transport } from './transport.js';

/**
 * Each channel is one `exec` command of the container client, such as `docker`, with that client's usual configuration.
 */
export function containerTransport(settings: ContainerSettings, options: ConnectionsOptions): Transport {
  const { executable, kind } = settings;
  return {
    channelLimit: 8,
    open: (program) =>
      startProcess(executable, [...execArguments(settings), program], options).catch(({ cause }: TsibleError) => {
        throw new UnreachableError('container-client', `Cannot start ${executable}: ${reasonOf(cause)}.`, { cause });
      }),
    dial: () => Promise.reject(new TsibleError('forwarding-prohibited', `The ${kind} connection forwards no ports.`)),
    close: async () => {},
  };
}

function execArguments(settings: ContainerSettings): string[] {
  const { clientArguments, user, directory, privileged, environment, container } = settings;
  return [
    ...clientArguments,
    'exec',
    '--interactive',
    ...(user === undefined ? [] : [`--user=${user}`]),
    ...(directory === undefined ? [] : [`--workdir=${directory}`]),
    ...(privileged ? ['--privileged'] : []),
    ...environment.map((assignment) => `--env=${assignment}`),
    '--',
    container,
  ];
}

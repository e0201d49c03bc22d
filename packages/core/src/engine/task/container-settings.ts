import type { ContainerSettings } from '../../host/index.js';
import { convert } from '../../module/index.js';
import { splitShellWords } from '../../text/index.js';
import { toText } from '../../values/index.js';
import { CONTAINER_NAMES } from './connection-variables.js';
import type { TargetSources } from './target-sources.js';

const { str, bool, dict } = convert;

export async function resolveContainer(
  kind: ContainerSettings['kind'],
  { runtime, host, variables, keywords }: TargetSources,
): Promise<ContainerSettings> {
  const names = CONTAINER_NAMES[kind];
  const environment = (await variables.variable(names.environment, dict)) ?? [];
  return {
    kind,
    container: (await variables.variable(names.container, str)) || host.name,
    user:
      (await variables.variable(names.user, str)) ||
      (await keywords.keyword('remote_user', str)) ||
      runtime.project.settings.remoteUser,
    executable: (await variables.variable(names.executable, str)) ?? kind,
    clientArguments: splitShellWords((await variables.variable(names.clientArguments, str)) ?? ''),
    directory: await variables.variable(names.directory, str),
    environment: Array.from(environment, ([name, value]) => `${toText(name)}=${toText(value)}`),
    privileged: (await variables.variable(names.privileged, bool)) ?? false,
  };
}

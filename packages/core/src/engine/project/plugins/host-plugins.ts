import { withoutBuiltin } from '../../../ansible-syntax/index.js';
import { type Bridge, BridgeError, installAdvice } from '../../../bridge/index.js';
import type { Settings } from '../../../config/index.js';
import { TsibleError } from '../../../errors/index.js';
import { configuredPlugins, type PluginFile, pluginsOf, refusalOf, replacesBuiltIn, titleOf } from './plugin-files.js';

export type HostPluginKind = 'connection' | 'become';

export interface HostPlugin {
  readonly name: string;
  readonly path: string;
  /** The variables that set its options. */
  readonly variables: readonly string[];
}

const KINDS = ['connection', 'become'] as const;

const NATIVE = {
  connection: ['ssh', 'smart', 'paramiko', 'paramiko_ssh', 'local', 'docker', 'podman'],
  become: ['sudo', 'su', 'doas'],
};

const COLLECTION_NAMES = new Map([
  ['community.docker.docker', 'docker'],
  ['community.general.docker', 'docker'],
  ['containers.podman.podman', 'podman'],
  ['community.general.doas', 'doas'],
]);

/** The name by which tsible knows a connection or a become method. */
export function shortPluginName(written: string): string {
  return COLLECTION_NAMES.get(written) ?? withoutBuiltin(written);
}

/** Finds the connection and become plugins that run through the bridge. */
export class HostPlugins {
  /** The project's plugins that take the place of tsible's own, as `kind name`. */
  readonly #replacements = new Set<string>();
  readonly #found = new Map<string, Promise<HostPlugin>>();

  constructor(
    private readonly bridge: Bridge,
    private readonly refuse: (error: TsibleError) => void,
  ) {}

  addConfigured(settings: Settings): void {
    for (const kind of KINDS) this.#add(kind, configuredPlugins(kind, settings));
  }

  addOwner(directory: string): void {
    for (const kind of KINDS) this.#add(kind, pluginsOf(kind, directory));
  }

  isNative(kind: HostPluginKind, written: string): boolean {
    const isReplaced = this.#replacements.size > 0 && this.#replacements.has(`${kind} ${written}`);
    return !isReplaced && NATIVE[kind].includes(shortPluginName(written));
  }

  /** Fails with the code `connection-unimplemented` or `become-unimplemented` if the plugin cannot run. */
  require(kind: HostPluginKind, name: string): Promise<HostPlugin> {
    const found = this.#found.get(`${kind} ${name}`) ?? this.#find(kind, name);
    this.#found.set(`${kind} ${name}`, found);
    return found;
  }

  async #find(kind: HostPluginKind, name: string): Promise<HostPlugin> {
    try {
      return { name, ...(await this.bridge.ask({ operation: 'host-plugin', arguments: { kind, name } })) };
    } catch (error) {
      if (!(error instanceof BridgeError)) throw error;
      const native = `Without the bridge, tsible has ${kind === 'become' ? 'sudo, su and doas' : 'ssh, local, docker and podman'}.`;
      const advice = error.kind === 'failed' ? {} : installAdvice(name, native);
      throw new TsibleError(
        `${kind}-unimplemented`,
        `${titleOf(kind, { name })} cannot be run. ${error.message}`,
        advice,
      );
    }
  }

  #add(kind: HostPluginKind, files: readonly PluginFile[]): void {
    for (const file of files.filter((each) => replacesBuiltIn(kind, each))) {
      if (this.bridge.obstacle === undefined) this.#replacements.add(`${kind} ${file.name}`);
      else this.refuse(refusalOf(kind, file, this.bridge.obstacle));
    }
  }
}

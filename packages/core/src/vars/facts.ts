import { Dict, toText, type Value } from '../values/index.js';

/** Variables that control how tsible connects to a host, or that it sets itself. A host's facts must not set them. */
const CONNECTION_VARIABLES =
  /^ansible_(?:(?:ssh|local|winrm|psrp|paramiko|docker|podman|become|sudo|su|doas|shell|async|play|parent|role|dependent|playbook|inventory|loop|failed)_.+|.*_interpreter|connection|host|port|user|pass|password|private_key(?:_file|_passphrase)?|lookup_url_.+|timeout|host_key_checking|pipelining|executable|remote_tmp|become|facts|version|config_file|check_mode|diff_mode|forks|limit|verbosity|run_tags|skip_tags|search_path|collection_name|current_hosts|facts_modules|package_use|network_os|delegated_vars|index_var|rsync_path)$/;
const MAGIC =
  /^(?:hostvars|groups|group_names|omit|vars|environment|playbook_dir|play_hosts|role_(?:names?|path|uuid)|inventory_(?:hostname(?:_short)?|dir|file))$/;

export function isRestrictedName(name: string): boolean {
  return CONNECTION_VARIABLES.test(name);
}

/** Facts about a host's public keys and container bridges, which only look like connection variables. */
const HARMLESS = /^ansible_(?:ssh_host_key_\w+_public(?:_keytype)?|\w+_(?:gw)?bridge)$/;

function isRestricted(key: Value): boolean {
  const name = toText(key);
  return (CONNECTION_VARIABLES.test(name) || MAGIC.test(name)) && !HARMLESS.test(name);
}

/** Facts without those that would let a host redirect the connection or a later `become`. */
export function withoutRestricted(facts: Dict): Dict {
  return facts.keys().some(isRestricted) ? new Dict([...facts].filter(([name]) => !isRestricted(name))) : facts;
}

export function warnOfRestricted(facts: Dict, warn: (message: string) => void): void {
  for (const name of facts.keys().filter(isRestricted))
    warn(`Removed the restricted key '${toText(name)}' from the variables that a module's facts define.`);
}

/** Facts under the names that they have in `ansible_facts`. */
export function namespaced(facts: Dict): Dict {
  return new Dict(Array.from(facts, ([name, value]) => [toText(name).replace(/^ansible_(?!local$)/, ''), value]));
}

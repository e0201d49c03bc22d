import { Dict, toText } from '../values/index.js';

/** The fact that `gather_facts` adds, by which `smart` gathering knows that it may pass over a host. */
export const GATHERED = '_ansible_facts_gathered';

/** Names that steer how tsible reaches a host, or that it sets itself. A host must not choose them. */
const STEERING =
  /^ansible_(?:(?:ssh|local|winrm|psrp|paramiko|docker|podman|become|sudo|su|doas|shell|async|play|parent|role|dependent|playbook|inventory|loop|failed)_.+|.*_interpreter|connection|host|port|user|pass|password|private_key(?:_file)?|timeout|host_key_checking|pipelining|executable|remote_tmp|become|facts|version|config_file|check_mode|diff_mode|forks|limit|verbosity|run_tags|skip_tags|search_path|collection_name|rsync_path)$/;
const MAGIC =
  /^(?:hostvars|groups|group_names|omit|vars|environment|playbook_dir|play_hosts|role_(?:names?|path|uuid)|inventory_(?:hostname(?:_short)?|dir|file))$/;

export function isSteering(name: string): boolean {
  return STEERING.test(name);
}

/** A module's facts, without those that would let a host redirect the connection or a later `become`. */
export function cleanFacts(facts: Dict, warn: (message: string) => void): Dict {
  const isSafe = (name: string): boolean =>
    /^ansible_ssh_host_key_\w+_public(?:_keytype)?$/.test(name) || !(STEERING.test(name) || MAGIC.test(name));
  const refused = facts
    .keys()
    .map(toText)
    .filter((name) => !isSafe(name));
  for (const name of refused) warn(`Removed the restricted key '${name}' from the facts that a module returned.`);
  return refused.length === 0 ? facts : new Dict([...facts].filter(([name]) => isSafe(toText(name))));
}

/** Facts under the names that they have in `ansible_facts`. */
export function namespaced(facts: Dict): Dict {
  return new Dict(Array.from(facts, ([name, value]) => [toText(name).replace(/^ansible_(?!local$)/, ''), value]));
}

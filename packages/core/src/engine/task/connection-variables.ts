/**
 * The connection variables. Each lists its names in order of precedence, and wins over keywords and command-line
 * options.
 */
export const NAMES = {
  connection: ['ansible_connection'],
  address: ['ansible_ssh_host', 'ansible_host'],
  port: ['ansible_ssh_port', 'ansible_port'],
  user: ['ansible_ssh_user', 'ansible_user'],
  password: ['ansible_ssh_password', 'ansible_ssh_pass', 'ansible_password'],
  privateKeyFile: ['ansible_ssh_private_key_file', 'ansible_private_key_file'],
  privateKey: ['ansible_ssh_private_key', 'ansible_private_key'],
  privateKeyPassphrase: ['ansible_ssh_private_key_passphrase', 'ansible_private_key_passphrase'],
  pkcs11Provider: ['ansible_ssh_pkcs11_provider'],
  sshArgs: ['ansible_ssh_args'],
  sshCommonArgs: ['ansible_ssh_common_args'],
  sshExtraArgs: ['ansible_ssh_extra_args'],
  sshExecutable: ['ansible_ssh_executable'],
  shellExecutable: ['ansible_shell_executable'],
  hostKeyChecking: ['ansible_ssh_host_key_checking', 'ansible_host_key_checking'],
  timeout: ['ansible_ssh_timeout'],
  retries: ['ansible_ssh_retries'],
  become: ['ansible_become'],
  becomeMethod: ['ansible_become_method'],
  sudoDirectory: ['ansible_sudo_chdir'],
  suPrompts: ['ansible_su_prompt_l10n'],
} as const;

export const CONTAINER_NAMES = {
  docker: {
    container: ['ansible_docker_host', 'ansible_host'],
    user: ['ansible_docker_user', 'ansible_user'],
    executable: [],
    clientArguments: ['ansible_docker_extra_args'],
    directory: ['ansible_docker_working_dir'],
    environment: ['ansible_docker_extra_env'],
    privileged: ['ansible_docker_privileged'],
  },
  podman: {
    container: ['ansible_podman_host', 'ansible_host'],
    user: ['ansible_user'],
    executable: ['ansible_podman_executable'],
    clientArguments: ['ansible_podman_extra_args'],
    directory: ['ansible_podman_working_directory'],
    environment: ['ansible_podman_extra_env'],
    privileged: [],
  },
} as const;

/**
 * A become method's own variables, such as `ansible_sudo_user`, win over the general ones. Other methods ignore them.
 */
export function becomeNames(method: string): Readonly<Record<'user' | 'password' | 'exe' | 'flags', string[]>> {
  return {
    user: [`ansible_${method}_user`, 'ansible_become_user'],
    password: [`ansible_${method}_pass`, 'ansible_become_pass', 'ansible_become_password'],
    exe: [`ansible_${method}_exe`, 'ansible_become_exe'],
    flags: [`ansible_${method}_flags`, 'ansible_become_flags'],
  };
}

const TABLES = [NAMES, ...['sudo', 'su', 'doas'].map(becomeNames), ...Object.values(CONTAINER_NAMES)];

export const CONNECTION_VARIABLES: readonly string[] = [
  ...new Set(TABLES.flatMap((table): string[] => Object.values(table).flat())),
];

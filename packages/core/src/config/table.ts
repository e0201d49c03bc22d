import { boolean, choice, integer, list, path, paths, type SettingType, text, verbatim, wordOrPath } from './types.js';

export interface Setting<T> {
  /** Ansible's name for it, as the `config` lookup takes it. */
  readonly name: string;
  /** Environment variables, the strongest first. */
  readonly env: readonly string[];
  /** `section.key` in `ansible.cfg`, the strongest first. */
  readonly ini: readonly string[];
  readonly type: SettingType<T>;
  /** As it would be written in the file. */
  readonly fallback: string | undefined;
}

/** `env` and `ini` are lists separated by spaces. The prefix `ANSIBLE_` and the section `defaults` are implied. */
function setting<T>(name: string, env: string, ini: string, type: SettingType<T>, fallback: string): Setting<T>;
function setting<T>(name: string, env: string, ini: string, type: SettingType<T>): Setting<T | undefined>;
function setting<T>(name: string, env: string, ini: string, type: SettingType<T>, fallback?: string): Setting<T> {
  const words = (names: string): string[] => names.split(' ').filter((word) => word !== '');
  return {
    name,
    env: words(env).map((word) => (/^(?:TSIBLE|PROFILE|JUNIT)_/.test(word) ? word : `ANSIBLE_${word}`)),
    ini: words(ini).map((word) => (word.includes('.') ? word : `defaults.${word}`)),
    type,
    fallback,
  };
}

const colour = (name: string, fallback: string): Setting<string> =>
  setting(`COLOR_${name.toUpperCase()}`, `COLOR_${name.toUpperCase()}`, `colors.${name}`, text, fallback);

/** An option of the `url` lookup. The lookup itself holds the defaults. */
const urlOption = <T>(key: string, type: SettingType<T>): Setting<T | undefined> =>
  setting(`url.${key}`, `LOOKUP_URL_${key.toUpperCase()}`, `url_lookup.${key}`, type);

/** An option of one become method. `loadSettings` decides between it and the general option. */
const becomeOption = (method: string, variable: string, key: string): Setting<string | undefined> =>
  setting(`${method}.${key}`, `${method.toUpperCase()}_${variable}`, `${method}_become_plugin.${key}`, text);

/** An option that only the `paramiko_ssh` connection has. It is read so that it can be refused. */
const paramikoOption = (key: string, variable = `PARAMIKO_${key.toUpperCase()}`): Setting<string | undefined> =>
  setting(`paramiko_ssh.${key}`, variable, `paramiko_connection.${key}`, text);

const pluginPath = (name: string, key: string, folder: string): Setting<readonly string[]> =>
  setting(
    name,
    key.toUpperCase(),
    key,
    paths(':'),
    `$ANSIBLE_HOME/plugins/${folder}:/usr/share/ansible/plugins/${folder}`,
  );

// biome-ignore format: a table reads best with one row to a line.
export const SETTINGS = {
  home: setting('ANSIBLE_HOME', 'HOME', 'home', path, '~/.ansible'),
  inventory: setting('DEFAULT_HOST_LIST', 'INVENTORY', 'inventory hostfile', paths(','), '/etc/ansible/hosts'),
  inventoryIgnoreExtensions: setting('INVENTORY_IGNORE_EXTS', 'INVENTORY_IGNORE', 'inventory.ignore_extensions inventory_ignore_extensions', list, '.pyc,.pyo,.swp,.bak,~,.rpm,.md,.txt,.rst,.orig,.cfg,.retry'),
  inventoryIgnorePatterns: setting('INVENTORY_IGNORE_PATTERNS', 'INVENTORY_IGNORE_REGEX', 'inventory.ignore_patterns inventory_ignore_patterns', list, ''),
  inventoryPlugins: setting('INVENTORY_ENABLED', 'INVENTORY_ENABLED', 'inventory.enable_plugins', list, 'host_list,script,auto,yaml,ini,toml'),
  inventoryYamlExtensions: setting('yaml_extensions', 'INVENTORY_PLUGIN_EXTS YAML_FILENAME_EXT', 'inventory_plugin_yaml.yaml_valid_extensions yaml_valid_extensions', list, '.yaml,.yml,.json'),
  inventoryUsesExtraVars: setting('use_extra_vars', 'INVENTORY_USE_EXTRA_VARS', 'inventory_plugins.use_extra_vars', boolean, 'false'),
  inventoryExport: setting('INVENTORY_EXPORT', 'INVENTORY_EXPORT', 'inventory.export', boolean, 'false'),
  unparsedIsFailed: setting('INVENTORY_UNPARSED_IS_FAILED', 'INVENTORY_UNPARSED_FAILED', 'inventory.unparsed_is_failed', boolean, 'false'),
  anyUnparsedIsFailed: setting('INVENTORY_ANY_UNPARSED_IS_FAILED', 'INVENTORY_ANY_UNPARSED_IS_FAILED', 'inventory.any_unparsed_is_failed', boolean, 'false'),
  unparsedWarning: setting('INVENTORY_UNPARSED_WARNING', 'INVENTORY_UNPARSED_WARNING', 'inventory.inventory_unparsed_warning', boolean, 'true'),
  localhostWarning: setting('LOCALHOST_WARNING', 'LOCALHOST_WARNING', 'localhost_warning', boolean, 'true'),
  hostPatternMismatch: setting('HOST_PATTERN_MISMATCH', 'HOST_PATTERN_MISMATCH', 'inventory.host_pattern_mismatch', choice('warning', 'error', 'ignore'), 'warning'),
  validGroupNames: setting('TRANSFORM_INVALID_GROUP_CHARS', 'TRANSFORM_INVALID_GROUP_CHARS', 'force_valid_group_names', choice('never', 'ignore', 'always', 'silently'), 'never'),

  rolesPath: setting('DEFAULT_ROLES_PATH', 'ROLES_PATH', 'roles_path', paths(':'), '$ANSIBLE_HOME/roles:/usr/share/ansible/roles:/etc/ansible/roles'),
  collectionsPath: setting('COLLECTIONS_PATHS', 'COLLECTIONS_PATH COLLECTIONS_PATHS', 'collections_path collections_paths', paths(':'), '$ANSIBLE_HOME/collections:/usr/share/ansible/collections'),
  scansSitePackages: setting('COLLECTIONS_SCAN_SYS_PATH', 'COLLECTIONS_SCAN_SYS_PATH', 'collections_scan_sys_path', boolean, 'true'),
  modulePath: setting('DEFAULT_MODULE_PATH', 'LIBRARY', 'library', paths(':'), '$ANSIBLE_HOME/plugins/modules:/usr/share/ansible/plugins/modules'),
  moduleUtilsPath: pluginPath('DEFAULT_MODULE_UTILS_PATH', 'module_utils', 'module_utils'),
  actionPluginPath: pluginPath('DEFAULT_ACTION_PLUGIN_PATH', 'action_plugins', 'action'),
  filterPluginPath: pluginPath('DEFAULT_FILTER_PLUGIN_PATH', 'filter_plugins', 'filter'),
  testPluginPath: pluginPath('DEFAULT_TEST_PLUGIN_PATH', 'test_plugins', 'test'),
  lookupPluginPath: pluginPath('DEFAULT_LOOKUP_PLUGIN_PATH', 'lookup_plugins', 'lookup'),
  inventoryPluginPath: pluginPath('DEFAULT_INVENTORY_PLUGIN_PATH', 'inventory_plugins', 'inventory'),
  varsPluginPath: pluginPath('DEFAULT_VARS_PLUGIN_PATH', 'vars_plugins', 'vars'),
  callbackPluginPath: pluginPath('DEFAULT_CALLBACK_PLUGIN_PATH', 'callback_plugins', 'callback'),
  connectionPluginPath: pluginPath('DEFAULT_CONNECTION_PLUGIN_PATH', 'connection_plugins', 'connection'),
  becomePluginPath: pluginPath('BECOME_PLUGIN_PATH', 'become_plugins', 'become'),
  moduleIgnoreExtensions: setting('MODULE_IGNORE_EXTS', 'MODULE_IGNORE_EXTS', 'module_ignore_exts', list, '.pyc,.pyo,.swp,.bak,~,.rpm,.md,.txt,.rst,.yaml,.yml,.ini'),
  pluginFilters: setting('PLUGIN_FILTERS_CFG', '', 'plugin_filters_cfg', path),
  collectionVersionMismatch: setting('COLLECTIONS_ON_ANSIBLE_VERSION_MISMATCH', 'COLLECTIONS_ON_ANSIBLE_VERSION_MISMATCH', 'collections_on_ansible_version_mismatch', choice('error', 'ignore', 'warning'), 'warning'),
  bridge: setting('BRIDGE', 'TSIBLE_BRIDGE', 'tsible.bridge', wordOrPath('auto', 'off'), 'auto'),
  bridgeModules: setting('BRIDGE_MODULES', 'TSIBLE_BRIDGE_MODULES', 'tsible.bridge_modules', list, ''),
  bridgeResident: setting('BRIDGE_RESIDENT', 'TSIBLE_BRIDGE_RESIDENT', 'tsible.bridge_resident', boolean, 'true'),
  pluginTimeout: setting('PLUGIN_TIMEOUT', 'TSIBLE_PLUGIN_TIMEOUT', 'tsible.plugin_timeout', integer, '60'),
  interpreterPython: setting('INTERPRETER_PYTHON', 'PYTHON_INTERPRETER', 'interpreter_python', text, 'auto_silent'),
  galaxyServer: setting('GALAXY_SERVER', 'GALAXY_SERVER', 'galaxy.server', text, 'https://galaxy.ansible.com'),
  galaxyServerList: setting('GALAXY_SERVER_LIST', 'GALAXY_SERVER_LIST', 'galaxy.server_list', list, ''),
  galaxyIgnoreCerts: setting('GALAXY_IGNORE_CERTS', 'GALAXY_IGNORE', 'galaxy.ignore_certs', boolean, 'false'),
  galaxyTimeout: setting('GALAXY_SERVER_TIMEOUT', 'GALAXY_SERVER_TIMEOUT', 'galaxy.server_timeout', integer, '60'),
  galaxyTokenPath: setting('GALAXY_TOKEN_PATH', 'GALAXY_TOKEN_PATH', 'galaxy.token_path', path, '$ANSIBLE_HOME/galaxy_token'),
  galaxyKeyring: setting('GALAXY_GPG_KEYRING', 'GALAXY_GPG_KEYRING', 'galaxy.gpg_keyring', path),
  galaxySkipsSignatures: setting('GALAXY_DISABLE_GPG_VERIFY', 'GALAXY_DISABLE_GPG_VERIFY', 'galaxy.disable_gpg_verify', boolean, 'false'),
  roleSkeleton: setting('GALAXY_ROLE_SKELETON', 'GALAXY_ROLE_SKELETON', 'galaxy.role_skeleton', path),
  collectionSkeleton: setting('GALAXY_COLLECTION_SKELETON', 'GALAXY_COLLECTION_SKELETON', 'galaxy.collection_skeleton', path),
  playbookDirectory: setting('PLAYBOOK_DIR', 'PLAYBOOK_DIR', 'playbook_dir', path),
  duplicateKeys: setting('DUPLICATE_YAML_DICT_KEY', 'DUPLICATE_YAML_DICT_KEY', 'duplicate_dict_key', choice('warn', 'error', 'ignore'), 'warn'),
  invalidKeywordFails: setting('INVALID_TASK_ATTRIBUTE_FAILED', 'INVALID_TASK_ATTRIBUTE_FAILED', 'invalid_task_attribute_failed', boolean, 'true'),

  hashBehaviour: setting('DEFAULT_HASH_BEHAVIOUR', 'HASH_BEHAVIOUR', 'hash_behaviour', choice('replace', 'merge'), 'replace'),
  precedence: setting('VARIABLE_PRECEDENCE', 'PRECEDENCE', 'precedence', list, 'all_inventory,groups_inventory,all_plugins_inventory,all_plugins_play,groups_plugins_inventory,groups_plugins_play'),
  playbookVarsRoot: setting('PLAYBOOK_VARS_ROOT', 'PLAYBOOK_VARS_ROOT', 'playbook_vars_root', choice('top', 'bottom', 'all'), 'top'),
  yamlExtensions: setting('YAML_FILENAME_EXTENSIONS', 'YAML_FILENAME_EXT', 'yaml_valid_extensions', list, '.yml,.yaml,.json'),
  varsPlugins: setting('VARIABLE_PLUGINS_ENABLED', 'VARS_ENABLED', 'vars_plugins_enabled', list, 'host_group_vars'),
  runVarsPlugins: setting('RUN_VARS_PLUGINS', 'RUN_VARS_PLUGINS', 'run_vars_plugins', choice('demand', 'start'), 'demand'),
  varsPluginStage: setting('stage', 'VARS_PLUGIN_STAGE', 'vars_host_group_vars.stage', choice('all', 'task', 'inventory')),
  privateRoleVars: setting('DEFAULT_PRIVATE_ROLE_VARS', 'PRIVATE_ROLE_VARS', 'private_role_vars', boolean, 'false'),
  injectFacts: setting('INJECT_FACTS_AS_VARS', 'INJECT_FACT_VARS', 'inject_facts_as_vars', boolean, 'true'),
  ansibleManaged: setting('DEFAULT_MANAGED_STR', '', 'ansible_managed', text, 'Ansible managed'),
  jinja2Extensions: setting('DEFAULT_JINJA2_EXTENSIONS', 'JINJA2_EXTENSIONS', 'jinja2_extensions', text, ''),
  ansibleVersion: setting('ANSIBLE_VERSION', 'TSIBLE_ANSIBLE_VERSION', 'tsible.ansible_version', text, '2.20.3'),

  forks: setting('DEFAULT_FORKS', 'FORKS', 'forks', integer, '5'),
  strategy: setting('DEFAULT_STRATEGY', 'STRATEGY', 'strategy', text, 'linear'),
  anyErrorsFatal: setting('ANY_ERRORS_FATAL', 'ANY_ERRORS_FATAL', 'any_errors_fatal', boolean, 'false'),
  forceHandlers: setting('DEFAULT_FORCE_HANDLERS', 'FORCE_HANDLERS', 'force_handlers', boolean, 'false'),
  errorOnMissingHandler: setting('ERROR_ON_MISSING_HANDLER', 'ERROR_ON_MISSING_HANDLER', 'error_on_missing_handler', boolean, 'true'),
  taskTimeout: setting('TASK_TIMEOUT', 'TASK_TIMEOUT', 'task_timeout', integer, '0'),
  pollInterval: setting('DEFAULT_POLL_INTERVAL', 'POLL_INTERVAL', 'poll_interval', integer, '15'),
  asyncDirectory: setting('async_dir', 'ASYNC_DIR', 'async_dir', text, '~/.ansible_async'),
  executable: setting('DEFAULT_EXECUTABLE', 'EXECUTABLE', 'executable', text, '/bin/sh'),
  taskDebugger: setting('ENABLE_TASK_DEBUGGER', 'ENABLE_TASK_DEBUGGER', 'enable_task_debugger', boolean, 'false'),
  taskDebuggerIgnoresErrors: setting('TASK_DEBUGGER_IGNORE_ERRORS', 'TASK_DEBUGGER_IGNORE_ERRORS', 'task_debugger_ignore_errors', boolean, 'true'),
  selinuxFilesystems: setting('DEFAULT_SELINUX_SPECIAL_FS', 'SELINUX_SPECIAL_FS', 'selinux.special_context_filesystems', list),
  noLog: setting('DEFAULT_NO_LOG', 'NO_LOG', 'no_log', boolean, 'false'),
  runTags: setting('TAGS_RUN', 'RUN_TAGS', 'tags.run', list, ''),
  skipTags: setting('TAGS_SKIP', 'SKIP_TAGS', 'tags.skip', list, ''),
  moduleName: setting('DEFAULT_MODULE_NAME', '', 'module_name', text, 'command'),
  moduleArgs: setting('DEFAULT_MODULE_ARGS', 'MODULE_ARGS', 'module_args', text),

  urlCaPath: urlOption('ca_path', text),
  urlCiphers: urlOption('ciphers', list),
  urlFollowRedirects: urlOption('follow_redirects', choice('all', 'no', 'none', 'safe', 'urllib2', 'yes')),
  urlForce: urlOption('force', boolean),
  urlForceBasicAuth: urlOption('force_basic_auth', boolean),
  urlAgent: setting('url.http_agent', 'LOOKUP_URL_AGENT', 'url_lookup.agent', text),
  urlTimeout: urlOption('timeout', text),
  urlUnixSocket: urlOption('unix_socket', text),
  urlUnredirectedHeaders: setting('url.unredirected_headers', 'LOOKUP_URL_UNREDIR_HEADERS', 'url_lookup.unredirected_headers', list),
  urlUseGssapi: urlOption('use_gssapi', boolean),
  urlUseNetrc: urlOption('use_netrc', boolean),

  journal: setting('JOURNAL', 'TSIBLE_JOURNAL', 'tsible.journal', path),
  journalKeyFile: setting('JOURNAL_KEY_FILE', 'TSIBLE_JOURNAL_KEY_FILE', 'tsible.journal_key_file', path),

  gathering: setting('DEFAULT_GATHERING', 'GATHERING', 'gathering', choice('implicit', 'explicit', 'smart'), 'implicit'),
  gatherSubset: setting('DEFAULT_GATHER_SUBSET', 'GATHER_SUBSET', 'gather_subset', list),
  gatherTimeout: setting('DEFAULT_GATHER_TIMEOUT', 'GATHER_TIMEOUT', 'gather_timeout', integer),
  factPath: setting('DEFAULT_FACT_PATH', 'FACT_PATH', 'fact_path', text),
  factsModules: setting('FACTS_MODULES', 'FACTS_MODULES', 'facts_modules', list, 'smart'),
  factCaching: setting('CACHE_PLUGIN', 'CACHE_PLUGIN', 'fact_caching', text, 'memory'),
  factCachingConnection: setting('CACHE_PLUGIN_CONNECTION', 'CACHE_PLUGIN_CONNECTION', 'fact_caching_connection', path),
  factCachingPrefix: setting('CACHE_PLUGIN_PREFIX', 'CACHE_PLUGIN_PREFIX', 'fact_caching_prefix', text, ''),
  factCachingTimeout: setting('CACHE_PLUGIN_TIMEOUT', 'CACHE_PLUGIN_TIMEOUT', 'fact_caching_timeout', integer, '86400'),

  transport: setting('DEFAULT_TRANSPORT', 'TRANSPORT', 'transport', text, 'ssh'),
  remoteUser: setting('DEFAULT_REMOTE_USER', 'REMOTE_USER', 'remote_user', text),
  remotePort: setting('DEFAULT_REMOTE_PORT', 'REMOTE_PORT', 'remote_port', integer),
  privateKeyFile: setting('DEFAULT_PRIVATE_KEY_FILE', 'PRIVATE_KEY_FILE', 'private_key_file', path),
  privateKey: setting('private_key', 'PRIVATE_KEY', '', verbatim),
  privateKeyPassphrase: setting('private_key_passphrase', 'PRIVATE_KEY_PASSPHRASE', '', verbatim),
  pkcs11Provider: setting('pkcs11_provider', 'PKCS11_PROVIDER', 'ssh_connection.pkcs11_provider', text),
  sshAgent: setting('SSH_AGENT', 'SSH_AGENT', 'connection.ssh_agent', text, 'none'),
  timeout: setting('DEFAULT_TIMEOUT', 'SSH_TIMEOUT TIMEOUT', 'ssh_connection.timeout timeout', integer, '10'),
  hostKeyChecking: setting('HOST_KEY_CHECKING', 'SSH_HOST_KEY_CHECKING HOST_KEY_CHECKING', 'ssh_connection.host_key_checking host_key_checking', boolean, 'true'),
  sshExecutable: setting('ssh_executable', 'SSH_EXECUTABLE', 'ssh_connection.ssh_executable', text, 'ssh'),
  sshRetries: setting('reconnection_retries', 'SSH_RETRIES', 'ssh_connection.retries connection.retries', integer, '0'),
  sshArgs: setting('ssh_args', 'SSH_ARGS', 'ssh_connection.ssh_args', text, ''),
  sshCommonArgs: setting('ssh_common_args', 'SSH_COMMON_ARGS', 'ssh_connection.ssh_common_args', text, ''),
  sshExtraArgs: setting('ssh_extra_args', 'SSH_EXTRA_ARGS', 'ssh_connection.ssh_extra_args', text, ''),
  paramikoUser: paramikoOption('remote_user'),
  paramikoPort: paramikoOption('remote_port', 'REMOTE_PARAMIKO_PORT'),
  paramikoKeyFile: paramikoOption('private_key_file'),
  paramikoProxyCommand: paramikoOption('proxy_command'),
  paramikoHostKeyChecking: paramikoOption('host_key_checking'),
  paramikoAddsHostKeys: paramikoOption('host_key_auto_add'),
  paramikoLooksForKeys: paramikoOption('look_for_keys'),
  paramikoTimeout: paramikoOption('timeout'),
  askPass: setting('DEFAULT_ASK_PASS', 'ASK_PASS', 'ask_pass', boolean, 'false'),
  connectionPasswordFile: setting('CONNECTION_PASSWORD_FILE', 'CONNECTION_PASSWORD_FILE', 'connection_password_file', path),

  become: setting('DEFAULT_BECOME', 'BECOME', 'privilege_escalation.become', boolean, 'false'),
  becomeMethod: setting('DEFAULT_BECOME_METHOD', 'BECOME_METHOD', 'privilege_escalation.become_method', text, 'sudo'),
  becomeUser: setting('DEFAULT_BECOME_USER', 'BECOME_USER', 'privilege_escalation.become_user', text, 'root'),
  becomeExe: setting('DEFAULT_BECOME_EXE', 'BECOME_EXE', 'privilege_escalation.become_exe', text),
  becomeFlags: setting('DEFAULT_BECOME_FLAGS', 'BECOME_FLAGS', 'privilege_escalation.become_flags', text),
  becomePassword: setting('become_pass', 'BECOME_PASS', '', text),
  sudoUser: becomeOption('sudo', 'USER', 'user'),
  sudoExe: becomeOption('sudo', 'EXE', 'executable'),
  sudoFlags: becomeOption('sudo', 'FLAGS', 'flags'),
  sudoPassword: becomeOption('sudo', 'PASS', 'password'),
  sudoDirectory: becomeOption('sudo', 'CHDIR', 'chdir'),
  suUser: becomeOption('su', 'USER', 'user'),
  suExe: becomeOption('su', 'EXE', 'executable'),
  suFlags: becomeOption('su', 'FLAGS', 'flags'),
  suPassword: becomeOption('su', 'PASS', 'password'),
  suPrompts: setting('su.localized_prompts', 'SU_PROMPT_L10N', 'su_become_plugin.localized_prompts', list, ''),
  doasUser: becomeOption('doas', 'USER', 'user'),
  doasExe: becomeOption('doas', 'EXE', 'executable'),
  doasFlags: becomeOption('doas', 'FLAGS', 'flags'),
  doasPassword: becomeOption('doas', 'PASS', 'password'),
  becomeAskPass: setting('DEFAULT_BECOME_ASK_PASS', 'BECOME_ASK_PASS', 'privilege_escalation.become_ask_pass', boolean, 'false'),
  becomePasswordFile: setting('BECOME_PASSWORD_FILE', 'BECOME_PASSWORD_FILE', 'become_password_file', path),
  becomeAllowSameUser: setting('BECOME_ALLOW_SAME_USER', 'BECOME_ALLOW_SAME_USER', 'privilege_escalation.become_allow_same_user', boolean, 'false'),

  vaultPasswordFile: setting('DEFAULT_VAULT_PASSWORD_FILE', 'VAULT_PASSWORD_FILE', 'vault_password_file', path),
  vaultIdentity: setting('DEFAULT_VAULT_IDENTITY', 'VAULT_IDENTITY', 'vault_identity', text, 'default'),
  vaultIdentityList: setting('DEFAULT_VAULT_IDENTITY_LIST', 'VAULT_IDENTITY_LIST', 'vault_identity_list', list, ''),
  vaultEncryptIdentity: setting('DEFAULT_VAULT_ENCRYPT_IDENTITY', 'VAULT_ENCRYPT_IDENTITY', 'vault_encrypt_identity', text),
  vaultEncryptSalt: setting('VAULT_ENCRYPT_SALT', 'VAULT_ENCRYPT_SALT', 'vault_encrypt_salt', text),
  vaultIdMatch: setting('DEFAULT_VAULT_ID_MATCH', 'VAULT_ID_MATCH', 'vault_id_match', boolean, 'false'),
  askVaultPass: setting('DEFAULT_ASK_VAULT_PASS', 'ASK_VAULT_PASS', 'ask_vault_pass', boolean, 'false'),
  editor: setting('EDITOR', 'EDITOR', 'editor', text),

  verbosity: setting('DEFAULT_VERBOSITY', 'VERBOSITY', 'verbosity', integer, '0'),
  stdoutCallback: setting('DEFAULT_STDOUT_CALLBACK', 'STDOUT_CALLBACK', 'stdout_callback', text, 'default'),
  callbacks: setting('CALLBACKS_ENABLED', 'CALLBACKS_ENABLED CALLBACK_WHITELIST', 'callbacks_enabled callback_whitelist', list, ''),
  adHocCallbacks: setting('DEFAULT_LOAD_CALLBACK_PLUGINS', 'LOAD_CALLBACK_PLUGINS', 'bin_ansible_callbacks', boolean, 'false'),
  resultFormat: setting('result_format', 'CALLBACK_RESULT_FORMAT', 'callback_result_format result_format', choice('json', 'yaml'), 'json'),
  prettyResults: setting('pretty_results', 'CALLBACK_FORMAT_PRETTY', 'callback_format_pretty', boolean),
  displaySkippedHosts: setting('DISPLAY_SKIPPED_HOSTS', 'DISPLAY_SKIPPED_HOSTS', 'display_skipped_hosts', boolean, 'true'),
  displayOkHosts: setting('display_ok_hosts', 'DISPLAY_OK_HOSTS', 'display_ok_hosts', boolean, 'true'),
  displayFailedStderr: setting('display_failed_stderr', 'DISPLAY_FAILED_STDERR', 'display_failed_stderr', boolean, 'false'),
  displayArgs: setting('DISPLAY_ARGS_TO_STDOUT', 'DISPLAY_ARGS_TO_STDOUT', 'display_args_to_stdout', boolean, 'false'),
  checkModeMarkers: setting('check_mode_markers', 'CHECK_MODE_MARKERS', 'check_mode_markers', boolean, 'false'),
  showTaskPathOnFailure: setting('show_task_path_on_failure', 'SHOW_TASK_PATH_ON_FAILURE', 'show_task_path_on_failure', boolean, 'false'),
  showCustomStats: setting('SHOW_CUSTOM_STATS', 'SHOW_CUSTOM_STATS', 'show_custom_stats', boolean, 'false'),
  profileTasksLimit: setting('task_output_limit', 'PROFILE_TASKS_TASK_OUTPUT_LIMIT', 'callback_profile_tasks.task_output_limit', text, '20'),
  profileTasksOrder: setting('sort_order', 'PROFILE_TASKS_SORT_ORDER', 'callback_profile_tasks.sort_order', choice('descending', 'ascending', 'none'), 'descending'),
  profileRolesSummaryOnly: setting('profile_roles.summary_only', 'PROFILE_ROLES_SUMMARY_ONLY', 'callback_profile_roles.summary_only', boolean, 'false'),
  junitDirectory: setting('junit.output_dir', 'JUNIT_OUTPUT_DIR', '', path, '~/.ansible.log'),
  junitTaskClass: setting('junit.task_class', 'JUNIT_TASK_CLASS', '', boolean, 'false'),
  junitRelativePath: setting('junit.task_relative_path', 'JUNIT_TASK_RELATIVE_PATH', '', path),
  junitOutOfTreePath: setting('junit.replace_out_of_tree_path', 'JUNIT_REPLACE_OUT_OF_TREE_PATH', '', text),
  junitFailsOnChange: setting('junit.fail_on_change', 'JUNIT_FAIL_ON_CHANGE', '', boolean, 'false'),
  junitFailsOnIgnore: setting('junit.fail_on_ignore', 'JUNIT_FAIL_ON_IGNORE', '', boolean, 'false'),
  junitIncludesSetup: setting('junit.include_setup_tasks_in_report', 'JUNIT_INCLUDE_SETUP_TASKS_IN_REPORT', '', boolean, 'true'),
  junitHidesArguments: setting('junit.hide_task_arguments', 'JUNIT_HIDE_TASK_ARGUMENTS', '', boolean, 'false'),
  junitPrefix: setting('junit.test_case_prefix', 'JUNIT_TEST_CASE_PREFIX', '', text, ''),
  treeDirectory: setting('directory', 'CALLBACK_TREE_DIR', 'callback_tree.directory', path, '~/.ansible/tree'),
  diffAlways: setting('DIFF_ALWAYS', 'DIFF_ALWAYS', 'diff.always', boolean, 'false'),
  diffContext: setting('DIFF_CONTEXT', 'DIFF_CONTEXT', 'diff.context', integer, '3'),
  deprecationWarnings: setting('DEPRECATION_WARNINGS', 'DEPRECATION_WARNINGS', 'deprecation_warnings', boolean, 'true'),
  logPath: setting('DEFAULT_LOG_PATH', 'LOG_PATH', 'log_path', path),
  retryFiles: setting('RETRY_FILES_ENABLED', 'RETRY_FILES_ENABLED', 'retry_files_enabled', boolean, 'false'),
  retryFilesPath: setting('RETRY_FILES_SAVE_PATH', 'RETRY_FILES_SAVE_PATH', 'retry_files_save_path', path),
  forceColor: setting('ANSIBLE_FORCE_COLOR', 'FORCE_COLOR', 'force_color', boolean, 'false'),
  noColor: setting('ANSIBLE_NOCOLOR', 'NOCOLOR', 'nocolor', boolean, 'false'),
  okColor: colour('ok', 'green'),
  changedColor: colour('changed', 'yellow'),
  skipColor: colour('skip', 'cyan'),
  includedColor: colour('included', 'cyan'),
  errorColor: colour('error', 'red'),
  unreachableColor: colour('unreachable', 'bright red'),
  warnColor: colour('warn', 'bright purple'),
  debugColor: colour('debug', 'dark gray'),
  verboseColor: colour('verbose', 'blue'),
  diffAddColor: colour('diff_add', 'green'),
  diffRemoveColor: colour('diff_remove', 'red'),
  diffLinesColor: colour('diff_lines', 'cyan'),
};

export type Settings = {
  readonly [K in keyof typeof SETTINGS]: (typeof SETTINGS)[K] extends Setting<infer T> ? T : never;
} & { readonly configFile: string | undefined; readonly readable: Readonly<Record<string, unknown>> };

/** Settings that change nothing in tsible, and that a playbook may still read with the `config` lookup. */
// biome-ignore format: a table reads best with one row to a line.
export const READABLE_SETTINGS: readonly Setting<unknown>[] = [
  setting('ACTION_WARNINGS', 'ACTION_WARNINGS', 'action_warnings', boolean, 'true'),
  setting('ALLOW_BROKEN_CONDITIONALS', 'ALLOW_BROKEN_CONDITIONALS', 'allow_broken_conditionals', boolean, 'false'),
  setting('ALLOW_EMBEDDED_TEMPLATES', 'ALLOW_EMBEDDED_TEMPLATES', 'allow_embedded_templates', boolean, 'true'),
  setting('ANSIBLE_NOCOWS', 'NOCOWS', 'nocows', boolean, 'false'),
  setting('ANSIBLE_PIPELINING', 'PIPELINING', 'connection.pipelining pipelining', boolean, 'false'),
  setting('DEFAULT_DEBUG', 'DEBUG', 'debug', boolean, 'false'),
  setting('DEFAULT_JINJA2_NATIVE', 'JINJA2_NATIVE', 'jinja2_native', boolean, 'true'),
  setting('DEFAULT_KEEP_REMOTE_FILES', 'KEEP_REMOTE_FILES', 'keep_remote_files', boolean, 'false'),
  setting('DEFAULT_LOCAL_TMP', 'LOCAL_TEMP', 'local_tmp', path, '$ANSIBLE_HOME/tmp'),
  setting('DEFAULT_MODULE_COMPRESSION', '', 'module_compression', text, 'ZIP_DEFLATED'),
  setting('DEFAULT_NO_TARGET_SYSLOG', 'NO_TARGET_SYSLOG', 'no_target_syslog', boolean, 'false'),
  setting('DEFAULT_SYSLOG_FACILITY', 'SYSLOG_FACILITY', 'syslog_facility', text, 'LOG_USER'),
  setting('DEVEL_WARNING', 'DEVEL_WARNING', 'devel_warning', boolean, 'true'),
  setting('GALAXY_CACHE_DIR', 'GALAXY_CACHE_DIR', 'galaxy.cache_dir', path, '$ANSIBLE_HOME/galaxy_cache'),
  setting('PERSISTENT_COMMAND_TIMEOUT', 'PERSISTENT_COMMAND_TIMEOUT', 'persistent_connection.command_timeout', integer, '30'),
  setting('PERSISTENT_CONNECT_TIMEOUT', 'PERSISTENT_CONNECT_TIMEOUT', 'persistent_connection.connect_timeout', integer, '30'),
  setting('PERSISTENT_CONTROL_PATH_DIR', 'PERSISTENT_CONTROL_PATH_DIR', 'persistent_connection.control_path_dir', path, '$ANSIBLE_HOME/pc'),
  setting('SYSTEM_WARNINGS', 'SYSTEM_WARNINGS', 'system_warnings', boolean, 'true'),
  pluginPath('DEFAULT_CACHE_PLUGIN_PATH', 'cache_plugins', 'cache'),
  pluginPath('DEFAULT_STRATEGY_PLUGIN_PATH', 'strategy_plugins', 'strategy'),
];

const words = (text: string): string[] => text.trim().split(/\s+/);

/**
 * Ansible's settings that tsible accepts and does not read, by the reason. Each is named by its key in `ansible.cfg`,
 * or by its variable if it has no key. A test holds these and `SETTINGS` against the list of `ansible-config`.
 */
export const SETTINGS_WITHOUT_EFFECT: Readonly<Record<string, readonly string[]>> = {
  'They change only what is printed or logged': words(`
    action_warnings agnostic_become_prompt always_show_stderr callback_result_indentation collections_path_warning
    command_warnings cow_selection cowpath cowsay_enabled_stencils defaults.debug devel_warning display_progress
    display_traceback docsite_root_url log_filter log_verbosity max_diff_size no_target_syslog nocows pager
    show_per_host_start ssh_connection.verbosity syslog_facility system_warnings target_log_info
    validate_action_group_metadata verbose_to_stderr ansible_deprecation_warnings
    colors.console_prompt colors.deprecate colors.doc_constant colors.doc_deprecated colors.doc_link colors.doc_module
    colors.doc_plugin colors.doc_reference colors.highlight`),
  'They tune how Ansible logs in and copies its modules to a host': words(`
    admin_users allow_world_readable_tmpfiles common_remote_group control_path control_path_dir keep_remote_files
    local_tmp module_compression password_mechanism pipelining remote_tmp scp_executable scp_extra_args scp_if_ssh
    sftp_batch_mode sftp_executable sftp_extra_args ssh_agent_executable ssh_agent_key_lifetime sshpass_prompt
    paramiko_connection.banner_timeout paramiko_connection.pty record_host_keys use_rsa_sha2_algorithms
    system_tmpdirs transfer_method usetty ansible_local_become_strip_preamble ansible_local_become_success_timeout`),
  "They tune Ansible's Python processes": words(`
    cache_dir doc_fragment_plugins internal_poll_interval module_strict_utf8_response old_plugin_cache_clear
    python_module_rlimit_nofile ANSIBLE_WORKER_SHUTDOWN_POLL_COUNT ANSIBLE_WORKER_SHUTDOWN_POLL_DELAY`),
  'tsible accepts the older syntax in any case, with a warning': words(`
    allow_broken_conditionals allow_embedded_templates`),
  'ansible-core 2.20 ignores them too': words(`
    allow_unsafe_lookups defaults.su dont_type_filters error_on_undefined_vars jinja2_native null_representation`),
  'They belong to something that tsible refuses: Windows, network devices, other strategies, signatures, skeletons, publishing':
    words(`
    ansible_connection_path cliconf_plugins collection_skeleton_ignore command_timeout connect_retry_timeout
    connect_timeout httpapi_plugins ignore_signature_status_codes libvirt_lxc_noseclabel netconf_connection.ssh_config
    netconf_plugins network_group_modules required_valid_signature_count role_skeleton_ignore strategy_plugins
    terminal_plugins use_persistent_connections win_async_startup_timeout
    ANSIBLE_GALAXY_COLLECTION_IMPORT_POLL_FACTOR ANSIBLE_GALAXY_COLLECTION_IMPORT_POLL_INTERVAL`),
  'Only plugins behind the bridge use them, and Ansible reads them there': words(`
    cache_plugins ansible_interpreter_python_fallback`),
};

export function hasNoEffect(section: string, key: string): boolean {
  return Object.values(SETTINGS_WITHOUT_EFFECT).some(
    (names) => names.includes(key) || names.includes(`${section}.${key}`),
  );
}

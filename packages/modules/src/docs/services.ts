import type { ModuleDocs } from './module-doc.js';

const state =
  '`started` and `stopped` act only if needed. `restarted` and `reloaded` always act, and start a stopped service.';
const enabled = 'Whether the service starts at boot.';

export const serviceDocs: ModuleDocs = {
  'ansible.builtin.service': {
    summary:
      'Starts, stops or enables a service under systemd, OpenRC or SysV init. Under systemd, any other option goes to `systemd_service`.',
    options: {
      name: 'The service.',
      state: `${state} \`running\` is an older word for \`started\`.`,
      enabled,
      pattern: 'For an init script, text in the output of `ps` that means the service is running.',
      runlevel:
        "OpenRC's runlevel, which is `default` unless given. systemd ignores it with a warning, and an init script refuses it.",
      sleep: 'For an init script, seconds between the stop and the start of a restart.',
      arguments: 'More arguments for an init script.',
      use: 'The service manager, `systemd`, `openrc` or `sysvinit`, instead of detecting it. Others need the bridge.',
    },
    example: `
- name: Run the shop, now and at boot
  ansible.builtin.service:
    name: shop
    state: started
    enabled: true`,
  },
  'ansible.builtin.service_facts': {
    summary: "Lists the host's services and their states in the fact `services`.",
    options: {},
    example: `
- name: List the services
  ansible.builtin.service_facts:

- name: Show whether the shop runs
  ansible.builtin.debug:
    var: ansible_facts.services['shop.service'].state`,
  },
  'ansible.builtin.systemd_service': {
    summary: 'Starts, stops, enables or masks a systemd unit, or reloads systemd.',
    options: {
      name: 'The unit. Without a suffix it is a service. Globs are refused.',
      state,
      enabled,
      masked: 'Whether the unit is masked, so that nothing can start it.',
      force: 'Pass `--force` to systemctl, which then overwrites conflicting links.',
      daemon_reload: 'Make systemd read its unit files again first. This does not count as a change.',
      daemon_reexec: 'Make systemd execute itself again first. This does not count as a change.',
      scope: "The system's manager, the user's own, or the settings for all users.",
      no_block: 'Do not wait for the unit to start or stop.',
    },
    example: `
- name: Restart the shop with its new unit file
  ansible.builtin.systemd_service:
    name: shop
    state: restarted
    daemon_reload: true`,
  },
};

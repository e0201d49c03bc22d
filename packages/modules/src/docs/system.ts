import type { ModuleDocs } from './module-doc.js';
import { backup } from './shared-options.js';

export const systemDocs: ModuleDocs = {
  'community.general.alternatives': {
    summary: 'Registers or selects one of several programs for a command, with `update-alternatives`.',
    options: {
      name: 'The name of the link group, such as `editor`.',
      path: 'The program that the link should point to.',
      family: 'On Red Hat systems, the family of alternatives to register in or select.',
      link: 'The path of the generic link. It is required for a new group, and on Red Hat systems.',
      priority: 'The priority in automatic mode. A new alternative gets 50.',
      state:
        '`present` registers the program, `selected` also chooses it, `auto` lets priorities choose, and `absent` removes it.',
      subcommands: 'Links that switch along with this one, each with `name`, `link` and `path`.',
    },
    example: `
- name: Make more the default pager
  community.general.alternatives:
    name: pager
    path: /bin/more`,
  },
  'ansible.builtin.cron': {
    summary: 'Adds, changes or removes a job or a variable in a crontab.',
    options: {
      name: "The job's name, which is kept in a comment and identifies it. With `env`, the variable's name.",
      user: 'The user whose crontab to edit. With `cron_file`, it is required and says who runs the job.',
      job: "The command, on one line. With `env`, the variable's value.",
      state: 'Whether the entry should exist.',
      cron_file: "A file to edit instead of a user's crontab. A relative name is in `/etc/cron.d`.",
      backup: 'Save the old crontab in a temporary file, which is returned as `backup_file`.',
      minute: "The minute, 0 to 59, in cron's syntax.",
      hour: 'The hour, 0 to 23.',
      day: 'The day of the month, 1 to 31.',
      month: 'The month, 1 to 12.',
      weekday: 'The day of the week, 0 (Sunday) to 6.',
      special_time: 'A named schedule, instead of the five time fields.',
      disabled: 'Keep the job, but commented out.',
      env: 'Manage an environment variable instead of a job.',
      insertafter: 'With `env`, the variable that a new one goes after.',
      insertbefore: 'With `env`, the variable that a new one goes before.',
    },
    example: `
- name: Back up the shop every night
  ansible.builtin.cron:
    name: shop backup
    user: deploy
    hour: '3'
    minute: '15'
    job: /usr/local/bin/shop-backup`,
  },
  'ansible.builtin.hostname': {
    summary: "Sets the host's name, now and for the next boot. It does not edit `/etc/hosts`.",
    options: {
      name: 'The new name, of at most 64 characters.',
      use: 'Whose way of storing the name to use, instead of detecting it. `generic` and the systems other than Linux need the bridge.',
    },
    example: `
- name: Name the host
  ansible.builtin.hostname:
    name: web1`,
  },
  'community.general.locale_gen': {
    summary: 'Generates or removes locales through `/etc/locale.gen`.',
    options: { name: 'The locales, such as `de_DE.UTF-8`.', state: 'Whether they should be available.' },
    example: `
- name: Generate the British locale
  community.general.locale_gen:
    name: en_GB.UTF-8`,
  },
  'community.general.modprobe': {
    summary: 'Loads or unloads a kernel module.',
    options: {
      name: 'The kernel module.',
      state: 'Whether it should be loaded now.',
      params: 'Its parameters, as `NAME=VALUE` words. They do not change a module that is already loaded.',
      persistent:
        '`present` loads it at boot with `params`, `absent` comments those lines out, and `disabled` leaves the files alone.',
    },
    example: `
- name: Load the bridge filter, now and at boot
  community.general.modprobe:
    name: br_netfilter
    persistent: present`,
  },
  'ansible.posix.mount': {
    summary: 'Mounts or unmounts a file system, and manages its line in `/etc/fstab`.',
    options: {
      path: 'The mount point.',
      state:
        '`mounted` and `absent` change both fstab and the mount. `present` and `absent_from_fstab` change only fstab. `ephemeral`, `remounted` and `unmounted` change only the mount.',
      src: 'The device, `UUID=...`, `LABEL=...` or remote share.',
      fstype: 'The type of file system.',
      opts: 'Mount options, separated by commas.',
      opts_no_log: 'Hide `opts` in the result and in errors.',
      dump: 'The fifth field of the line, for `dump`.',
      passno: 'The sixth field of the line: the order of checks at boot. 0 is no check.',
      fstab: 'The file to edit.',
      boot: 'Mount it at boot. `false` adds `noauto`.',
      backup,
    },
    example: `
- name: Keep the cache in memory
  ansible.posix.mount:
    path: /var/cache/shop
    src: tmpfs
    fstype: tmpfs
    opts: size=64m
    state: mounted`,
  },
  'ansible.builtin.mount_facts': {
    summary: 'Lists file systems and their sizes in the fact `mount_points`.',
    options: {
      sources:
        "Where to read mounts from: files, `mount` for the program, `static` for fstab, `dynamic` for the kernel's list, or `all`.",
      devices: 'Globs for the devices to list.',
      fstypes: 'Globs for the types of file system to list.',
      mount_binary: 'The program to run for the source `mount`.',
      timeout: 'Seconds to wait for the size of each file system. By default there is no limit.',
      on_timeout: 'What to do when `timeout` passes.',
      include_aggregate_mounts:
        'Also return `aggregate_mounts`, which keeps every entry for a mount point instead of the first.',
    },
    example: `
- name: List the file systems that are in memory
  ansible.builtin.mount_facts:
    fstypes: [tmpfs]
    timeout: 10`,
  },
  'ansible.builtin.reboot': {
    summary: 'Reboots the host, and waits until it is back. It refuses a local connection.',
    options: {
      msg: 'The message for users who are logged in.',
      pre_reboot_delay: 'Seconds before the reboot, rounded down to whole minutes.',
      post_reboot_delay: 'Seconds to wait before the first attempt to reconnect.',
      reboot_timeout: 'Seconds to wait for the new boot, and again for `test_command`.',
      connect_timeout: 'Seconds to wait for each attempt to connect.',
      reboot_command: 'The command to run instead of `shutdown`. `msg` and `pre_reboot_delay` are not passed to it.',
      boot_time_command: 'A command whose output is different after each boot.',
      test_command: 'A command that succeeds once the host is ready.',
      search_paths: 'The directories to look for the reboot program in.',
    },
    example: `
- name: Reboot into the new kernel
  ansible.builtin.reboot:
    reboot_timeout: 120`,
  },
  'ansible.posix.seboolean': {
    summary: 'Turns an SELinux boolean on or off.',
    options: {
      name: 'The boolean.',
      state: 'Its value.',
      persistent: 'Keep the value after a reboot.',
      ignore_selinux_state:
        'Do not fail if SELinux is disabled, as in a chroot. Only the persistent value is then set.',
    },
    example: `
- name: Let the web server connect to other hosts
  ansible.posix.seboolean:
    name: httpd_can_network_connect
    state: true`,
  },
  'ansible.posix.selinux': {
    summary: "Sets SELinux's mode and policy. It returns `reboot_required` if SELinux was turned on or off.",
    options: {
      state: 'The mode.',
      policy: 'The policy, such as `targeted`. It is required unless `state` is `disabled`.',
      configfile: "SELinux's configuration file.",
      update_kernel_param: "Also add or remove `selinux=0` in the kernel's boot arguments, on a host with `grubby`.",
    },
    example: `
- name: Enforce the targeted policy
  ansible.posix.selinux:
    policy: targeted
    state: enforcing`,
  },
  'ansible.posix.sysctl': {
    summary: 'Sets or removes a kernel parameter in a sysctl file, and applies it.',
    options: {
      name: 'The parameter, such as `vm.swappiness`.',
      value: 'Its value.',
      state: 'Whether the file should set the parameter.',
      reload: 'Run `sysctl -p` on the file if the file or the running value differed.',
      sysctl_set: 'Also set the running value with `sysctl -w`, before the file is written.',
      ignoreerrors: 'Ignore parameters that the kernel does not have.',
      sysctl_file: 'The file to edit.',
    },
    example: `
- name: Forward IPv4 packets
  ansible.posix.sysctl:
    name: net.ipv4.ip_forward
    value: '1'
    sysctl_file: /etc/sysctl.d/90-forward.conf`,
  },
  'community.general.timezone': {
    summary: "Sets the host's time zone.",
    options: {
      name: 'The zone, such as `Europe/Paris`. The host needs the package `tzdata`.',
      hwclock: 'Whether the hardware clock keeps UTC or local time. Without systemd, it needs the bridge.',
    },
    example: `
- name: Use Paris time
  community.general.timezone:
    name: Europe/Paris`,
  },
  'ansible.builtin.wait_for_connection': {
    summary: 'Waits until tsible can log in to the host and run a shell.',
    options: {
      connect_timeout: 'Seconds to wait for each attempt.',
      delay: 'Seconds to wait before the first attempt.',
      sleep: 'Seconds between attempts.',
      timeout: 'Seconds to wait before failing.',
    },
    example: `
- name: Wait for a new server to accept logins
  ansible.builtin.wait_for_connection:
    timeout: 300`,
  },
};

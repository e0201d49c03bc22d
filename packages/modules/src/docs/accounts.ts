import type { ModuleDocs } from './module-doc.js';
import { validate_certs } from './shared-options.js';

const local = "Use libuser's tools. `true` needs the bridge.";

export const accountDocs: ModuleDocs = {
  'ansible.posix.authorized_key': {
    summary: 'Adds or removes the SSH public keys that may log in as a user.',
    options: {
      user: 'The account whose keys are managed.',
      key: 'Public keys, one on each line, or an HTTP, HTTPS or `file://` URL that serves them.',
      path: "The file to edit, instead of `.ssh/authorized_keys` in the user's home.",
      manage_dir:
        "Create the file's directory, give it to the user, and set its mode to 0700. Turn it off for a shared directory.",
      state: 'Whether the keys should be in the file.',
      key_options: "OpenSSH options to put before each key, such as `no-pty`. They replace the key's own.",
      exclusive: "Remove every other line of the file. In a loop, only the last item's keys remain.",
      comment: 'Replaces the comment at the end of each key.',
      validate_certs,
      follow: 'If the file is a symbolic link, edit its target instead of replacing the link.',
    },
    example: `
- name: Let Ada log in as deploy
  ansible.posix.authorized_key:
    user: deploy
    key: "{{ lookup('file', 'ada.pub') }}"
    key_options: no-port-forwarding`,
  },
  'ansible.builtin.getent': {
    summary: 'Reads a name service database, such as `passwd`, into the fact `getent_DATABASE`.',
    options: {
      database: 'The database: `passwd`, `group`, `hosts`, `services` and so on.',
      key: 'The entry to look up. Without it, all are listed.',
      service: 'Query only this NSS service, such as `files`.',
      split: 'The field separator. By default it is a colon for the account databases, and white space for the others.',
      fail_key: 'Fail if `key` is not found. Otherwise its value in the fact is null.',
    },
    example: `
- name: Look up the deploy account
  ansible.builtin.getent:
    database: passwd
    key: deploy

- name: Show its home directory
  ansible.builtin.debug:
    var: ansible_facts.getent_passwd.deploy[4]`,
  },
  'ansible.builtin.group': {
    summary: 'Creates, renumbers or removes a Unix group.',
    options: {
      name: "The group's name.",
      state: 'Whether the group should exist.',
      gid: "The group's id. An existing group is renumbered.",
      gid_min: 'The lowest id that a new group may be given.',
      gid_max: 'The highest id that a new group may be given.',
      system: 'Give a new group an id from the system range.',
      force: "Remove the group even if it is a user's primary group.",
      local,
      non_unique: 'Allow a `gid` that another group has.',
    },
    example: `
- name: Create the operators' group
  ansible.builtin.group:
    name: operators
    gid: 2400`,
  },
  'ansible.builtin.known_hosts': {
    summary: "Adds or removes a server's SSH host key in a `known_hosts` file.",
    options: {
      name: "The server's name or address. Write `[name]:port` for a port other than 22.",
      key: "Lines in `known_hosts` format, which must be for `name`. Without it, `state: absent` removes all of the server's keys.",
      path: 'The file to edit.',
      hash_host: "Store a hash of the server's name instead of the name.",
      state: "`present` adds the key, and replaces the server's others of that type. `absent` removes it.",
    },
    example: `
- name: Trust the git server's host key, for all users
  ansible.builtin.known_hosts:
    path: /etc/ssh/ssh_known_hosts
    name: git.example.org
    key: "git.example.org {{ lookup('file', 'git-host.pub') }}"`,
  },
  'ansible.builtin.user': {
    summary: 'Creates, changes or removes a user account.',
    options: {
      name: 'The login name.',
      state: 'Whether the account should exist.',
      uid: "The user's id.",
      uid_min: 'The lowest id that a new user may be given.',
      uid_max: 'The highest id that a new user may be given.',
      non_unique: 'Allow a `uid` that another user has.',
      system: 'Create a system account. It has no effect on an existing one.',
      local,
      group: 'The primary group, which must exist.',
      groups: 'The supplementary groups. The user is removed from all others, unless `append` is set.',
      append: 'Add the user to `groups`, and keep the other memberships.',
      comment: 'The description of the account (GECOS), usually a full name.',
      shell: 'The login shell.',
      seuser: 'The SELinux user of a new account.',
      home: 'The home directory.',
      create_home: 'Create the home directory if it is missing.',
      move_home: 'When `home` changes, move the old directory there.',
      skeleton: 'The directory that a new home is filled from, instead of `/etc/skel`.',
      umask: 'The umask for a new home directory, as quoted octal.',
      force:
        'With `state: absent`, remove the account even while it is in use. With `generate_ssh_key`, overwrite an existing key.',
      remove: 'With `state: absent`, also delete the home directory and the mail spool.',
      password: "The password's hash, as the `password_hash` filter makes it. A locked account stays locked.",
      update_password: '`on_create` sets the password only for a new account.',
      password_lock: 'Lock or unlock the password. A lock does not prevent logins with a key.',
      expires: 'When the account expires, in seconds since 1970. A negative number means never.',
      password_expire_min: 'The days that must pass between password changes.',
      password_expire_max: 'The days for which a password is valid.',
      password_expire_warn: 'The days of warning before a password expires.',
      password_expire_account_disable: 'The days after a password expires until the account is disabled.',
      generate_ssh_key: 'Create an SSH key pair for the user, unless one exists.',
      ssh_key_type: "The key's type, such as `ed25519`.",
      ssh_key_bits: "The key's size in bits.",
      ssh_key_file: "The private key's path, absolute or relative to the home directory. By default `.ssh/id_TYPE`.",
      ssh_key_comment: "The key's comment.",
      ssh_key_passphrase: "The key's passphrase. By default it has none.",
    },
    example: `
- name: Create Ada's account
  ansible.builtin.user:
    name: ada
    shell: /bin/bash
    groups: [adm]
    append: true`,
  },
};

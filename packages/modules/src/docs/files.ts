import type { ModuleDocs } from './module-doc.js';
import { attributeOptions, decrypt, validate_certs, writeOptions } from './shared-options.js';

const placeOptions = {
  ...writeOptions,
  mode: `${attributeOptions.mode} \`preserve\` copies the source's.`,
  dest: "The path on the host. A directory gets the file under the source's name. With a final slash, missing directories are created.",
  force: 'Replace a file whose content differs. With `false`, only a missing file is written.',
  follow: 'If `dest` is a symbolic link, write to its target instead of replacing the link.',
  directory_mode: 'The permissions of directories that the task creates.',
};

const checksum_algorithm = 'The hash function for checksums.';
const delimiter = (place: string, usual: string): string => `The text that ${place}, instead of \`${usual}\`.`;
const preserve = (what: string): string => `Preserve ${what}. By default it follows \`archive\`.`;

export const fileDocs: ModuleDocs = {
  'community.general.archive': {
    summary: 'Packs or compresses files on the host.',
    options: {
      ...attributeOptions,
      path: 'The files and directories to pack. Globs are expanded.',
      dest: "The archive's path. For a single file it defaults to that file's path plus the format's extension.",
      format: 'The format. `gz`, `bz2` and `xz` make a compressed tar archive, or only compress a single file.',
      exclude_path: 'Paths or globs to remove from the expanded `path` list. They do not apply inside directories.',
      exclusion_patterns: 'Globs for files to leave out at any depth.',
      force_archive: 'Make a tar archive even of a single file.',
      remove: 'Delete the files that were archived.',
    },
    example: `
- name: Back up the shop's settings
  community.general.archive:
    path: /etc/shop
    dest: /var/backups/shop.tar.gz
    mode: '0600'`,
  },
  'ansible.builtin.assemble': {
    summary: 'Joins the files of a directory, in order of name, into one file.',
    options: {
      ...writeOptions,
      src: 'The directory of fragments.',
      dest: 'The file to write on the host.',
      remote_src: 'Whether `src` is on the host. With `false` it is on the controller.',
      regexp: 'A regular expression. Only the files whose names match are used.',
      delimiter: 'A line to put between fragments.',
      ignore_hidden: 'Skip files whose names start with a dot.',
      decrypt,
      follow: placeOptions.follow,
    },
    example: `
- name: Build one file from the fragments
  ansible.builtin.assemble:
    src: /etc/shop/conf.d
    dest: /etc/shop/all.conf
    regexp: '[.]conf$'`,
  },
  'ansible.builtin.copy': {
    summary: 'Puts a file, a directory or given text on the host. Each file is replaced atomically.',
    options: {
      ...placeOptions,
      src: "The file or directory to copy. A relative path is also looked for in `files`. With a final slash, only a directory's contents are copied.",
      content: 'Text to write instead of `src`. A list or dictionary is written as JSON.',
      remote_src: '`src` is on the host instead of the controller.',
      local_follow:
        'Copy the targets of symbolic links inside `src` instead of the links. On by default, except with `remote_src`.',
      decrypt,
      checksum: 'The SHA-1 that the source must have.',
    },
    example: `
- name: Let deploy restart the shop
  ansible.builtin.copy:
    content: |
      deploy ALL=(root) NOPASSWD: /usr/bin/systemctl restart shop
    dest: /etc/sudoers.d/shop
    mode: '0440'
    validate: /usr/sbin/visudo -cf %s`,
  },
  'ansible.builtin.fetch': {
    summary: 'Copies a file from the host to the controller.',
    options: {
      src: 'The file on the host. It cannot be a directory.',
      dest: 'A directory on the controller, relative to the playbook. The file is saved as `DEST/HOST/SRC`.',
      flat: 'Save the file as `dest` itself, or directly in it if `dest` ends with a slash.',
      fail_on_missing: 'Fail if the file is missing or unreadable.',
      validate_checksum: "Check that the copy has the original's checksum.",
    },
    example: `
- name: Collect each host's settings
  ansible.builtin.fetch:
    src: /etc/shop/shop.conf
    dest: collected/{{ inventory_hostname }}.conf
    flat: true`,
  },
  'ansible.builtin.file': {
    summary: 'Creates directories and links, sets owners and permissions, or deletes a path.',
    options: {
      ...attributeOptions,
      unsafe_writes: 'Has no effect: this module writes no content.',
      path: 'The path to manage.',
      state:
        'What the path should be. `file` never creates one, `touch` does, and `absent` deletes recursively. By default it stays what it is.',
      src: 'The target of a `link` or `hard` link.',
      recurse: 'Also set the attributes of everything in a directory.',
      force: 'Create a link even if its target is missing, or a file is in its place.',
      follow: "Set the attributes of a symbolic link's target instead of the link's.",
      modification_time: 'A time, `now` or `preserve`. The default is `now` for `touch`, and otherwise `preserve`.',
      modification_time_format: 'The `strptime` format of `modification_time`.',
      access_time: 'The access time, given like `modification_time`.',
      access_time_format: 'The `strptime` format of `access_time`.',
    },
    example: `
- name: Create the upload directory
  ansible.builtin.file:
    path: /var/lib/shop/uploads
    state: directory
    owner: deploy
    mode: '0750'`,
  },
  'ansible.builtin.find': {
    summary: 'Lists the files on the host that pass all the given tests, as `files`.',
    options: {
      paths: 'The directories to search.',
      patterns: "Globs, of which a file's base name must match one.",
      excludes: 'Globs for base names to leave out.',
      use_regex: 'Read `patterns` and `excludes` as regular expressions, anchored at the start of the name.',
      file_type: 'The kind of entry to list.',
      hidden: 'Include names that start with a dot.',
      recurse: 'Search subdirectories too.',
      depth: 'With `recurse`, the number of levels to search.',
      follow: 'Descend into symbolic links to directories.',
      age: 'The minimum age, or with a minus sign the maximum. The units are `s`, `m`, `h`, `d` and `w`.',
      age_stamp: 'The timestamp that `age` is measured from.',
      size: 'The minimum size, or with a minus sign the maximum. The units are `b`, `k`, `m`, `g` and `t`.',
      mode: 'The permissions to look for, as quoted octal or symbolic.',
      exact_mode: 'Require exactly `mode`. With `false`, any one of its bits is enough.',
      contains: 'A regular expression that must match at the start of a line. It applies only to `file_type: file`.',
      read_whole_file: 'Search for `contains` anywhere in the file, also across lines.',
      encoding: 'The encoding of the files that `contains` reads.',
      get_checksum: "Return each file's checksum.",
      checksum_algorithm,
      limit: 'The maximum number of files to return.',
    },
    example: `
- name: Find logs that are older than four weeks
  ansible.builtin.find:
    paths: /var/log
    patterns: '*.log'
    age: 4w
  register: old_logs`,
  },
  'ansible.builtin.slurp': {
    summary: 'Reads a file on the host, and returns it in base64 as `content`.',
    options: { src: 'The file to read.' },
    example: `
- name: Read the machine's id
  ansible.builtin.slurp:
    src: /etc/machine-id
  register: machine_id

- name: Show it
  ansible.builtin.debug:
    msg: "{{ machine_id.content | b64decode | trim }}"`,
  },
  'ansible.builtin.stat': {
    summary: 'Returns whether a path exists, and its type, size, owner and checksum, as `stat`.',
    options: {
      path: 'The path to describe.',
      follow: "Describe a symbolic link's target instead of the link.",
      get_checksum: "Return a file's checksum, which means reading all of it.",
      checksum_algorithm,
      get_mime: "Return `mimetype` and `charset`, from the host's `file` program.",
      get_attributes: 'Return the flags that `lsattr` shows.',
      get_selinux_context: 'Return the SELinux label.',
    },
    example: `
- name: See whether a reboot is pending
  ansible.builtin.stat:
    path: /run/reboot-required
  register: marker`,
  },
  'ansible.posix.synchronize': {
    summary: 'Runs rsync between the controller, or the delegate, and the host. Both need rsync.',
    options: {
      src: "The path to copy. With a final slash, only a directory's contents are copied.",
      dest: 'The path to copy to.',
      dest_port: "The host's SSH port, instead of `ansible_port`.",
      mode: '`push` copies to the host, and `pull` from it.',
      archive: 'Turn on `recursive`, `links`, `perms`, `times`, `owner` and `group`.',
      recursive: 'Copy subdirectories. By default it follows `archive`.',
      links: preserve('symbolic links'),
      perms: preserve('permissions'),
      times: preserve('modification times'),
      owner: preserve('owners'),
      group: preserve('groups'),
      checksum: 'Compare files by content instead of by size and time.',
      compress: 'Compress the data in transit.',
      copy_links: 'Copy the targets of symbolic links instead of the links.',
      delay_updates: 'Move all the updated files into place at the end.',
      delete: 'After the transfer, delete the files in `dest` that `src` lacks.',
      dirs: 'Copy directories without descending into them.',
      existing_only: 'Update existing files, and create none.',
      partial: 'Keep partly transferred files, so that the next run can continue them.',
      link_dest: 'Directories whose unchanged files are hard-linked instead of copied.',
      private_key: "The SSH key to log in with, instead of the host's usual one.",
      rsync_opts: 'More arguments for rsync. They are split as a command line, so quote values that have spaces.',
      rsync_path: 'The command that starts rsync on the host.',
      rsync_timeout: 'Seconds of silence after which rsync fails. 0 is no limit.',
      set_remote_user: 'Log in as `ansible_user`. Turn it off to let `~/.ssh/config` choose.',
      ssh_connection_multiplexing: "Let rsync's `ssh` use a control socket.",
      use_ssh_args: "Give rsync's `ssh` the host's SSH arguments, such as a jump host.",
      verify_host: "Check the host's key. By default rsync's `ssh` does not.",
    },
    example: `
- name: Mirror the static files
  ansible.posix.synchronize:
    src: public/
    dest: /srv/public
    delete: true
    use_ssh_args: true
    verify_host: true`,
  },
  'ansible.builtin.tempfile': {
    summary: 'Creates a private temporary file or directory, and returns its `path`. The playbook must delete it.',
    options: {
      state: 'What to create.',
      path: "The directory to create it in, instead of the host's temporary directory.",
      prefix: 'The start of its name.',
      suffix: 'The end of its name.',
    },
    example: `
- name: Create a directory to build in
  ansible.builtin.tempfile:
    state: directory
    suffix: .build
  register: build`,
  },
  'ansible.builtin.template': {
    summary: 'Renders a Jinja template on the controller, and writes the result to the host atomically.',
    options: {
      ...placeOptions,
      src: 'The template. A relative path is also looked for in `templates`.',
      block_start_string: delimiter('opens a statement', '{%'),
      block_end_string: delimiter('closes a statement', '%}'),
      variable_start_string: delimiter('opens an expression', '{{'),
      variable_end_string: delimiter('closes an expression', '}}'),
      comment_start_string: delimiter('opens a comment', '{#'),
      comment_end_string: delimiter('closes a comment', '#}'),
      trim_blocks: 'Remove the first newline after a statement.',
      lstrip_blocks: 'Remove the indentation before a statement.',
      newline_sequence: 'The line ending to write: `\\n`, `\\r` or `\\r\\n`.',
      output_encoding: 'The encoding of the written file.',
    },
    example: `
- name: Write the site's settings
  ansible.builtin.template:
    src: site.conf.j2
    dest: /etc/shop/site.conf
    mode: '0644'`,
  },
  'ansible.builtin.unarchive': {
    summary: 'Extracts a tar or zip archive on the host. Check mode skips a tar archive.',
    options: {
      ...attributeOptions,
      unsafe_writes: 'Has no effect: tar or unzip writes the files.',
      src: 'The archive on the controller, which is also looked for in `files`. With `remote_src`, a path on the host or a URL.',
      dest: 'The directory to extract into, which must exist.',
      remote_src: '`src` is on the host, or is a URL to download.',
      copy: 'The opposite of `remote_src`, for older playbooks.',
      creates: 'A path on the host. The task is skipped if it exists.',
      decrypt,
      list_files: "Return the archive's members as `files`.",
      keep_newer: "Keep existing files that are newer than the archive's.",
      exclude: 'Members to leave out.',
      include: 'The only members to extract.',
      extra_opts: 'More arguments for tar or unzip, one in each item.',
      validate_certs,
      io_buffer_size: "Has no effect: the host's own tools compare the files.",
    },
    example: `
- name: Unpack the release
  ansible.builtin.unarchive:
    src: https://downloads.example.org/shop-1.4.tar.gz
    remote_src: true
    dest: /opt
    creates: /opt/shop-1.4`,
  },
};

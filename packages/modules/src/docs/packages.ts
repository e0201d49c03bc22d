import type { ModuleDocs } from './module-doc.js';
import { validate_certs } from './shared-options.js';

const STATE =
  '`present` installs, `latest` also upgrades, and `absent` removes. `installed` and `removed` are older words.';

const dnfOptions = {
  name: 'Packages, by name, `NAME-VERSION`, glob, `@group`, or the path or URL of an RPM file. `*` with `state: latest` upgrades all.',
  state: `${STATE} The default is \`present\`, or \`absent\` with \`autoremove\`.`,
  list: 'Change nothing, and list `installed`, `available`, `updates`, `repos`, or the packages that match a name.',
  use_backend: '`dnf4` or `dnf5` chooses that program. Any other value runs `dnf`, or `yum` if that is missing.',
  update_cache: 'Expire the cached metadata first.',
  update_only: 'With `state: latest`, upgrade installed packages and install none.',
  autoremove: 'Remove dependencies that nothing needs any more.',
  allow_downgrade: 'Allow a named version to replace a newer one.',
  allowerasing: 'Allow the removal of installed packages to resolve conflicts.',
  best: 'Fail unless the newest version can be installed.',
  nobest: 'The opposite of `best`.',
  bugfix: 'With `state: latest`, apply only bug fix updates.',
  security: 'With `state: latest`, apply only security updates.',
  skip_broken: 'Skip packages that cannot be installed, instead of failing.',
  cacheonly: 'Use only cached metadata and packages.',
  conf_file: "The configuration file, instead of the system's.",
  installroot: 'The root directory to install into.',
  releasever: 'The distribution release to take packages from.',
  enablerepo: 'Repositories to enable for this task.',
  disablerepo: 'Repositories to disable for this task.',
  enable_plugin: 'Plugins to enable for this task.',
  disable_plugin: 'Plugins to disable for this task.',
  exclude: 'Package names or globs to leave out.',
  disable_excludes: 'Ignore the configured excludes of `all`, `main` or one repository.',
  disable_gpg_check: "Do not verify the packages' signatures.",
  install_weak_deps: 'Also install recommended packages.',
  download_only: 'Download the packages without installing them.',
  download_dir: 'With `download_only`, the directory to save them in.',
  sslverify: "Verify the repositories' TLS certificates.",
  validate_certs: `${validate_certs} \`false\` has the same effect as \`sslverify: false\`.`,
  lock_timeout: "Seconds to wait for another process's lock. By default there is no limit.",
};

export const packageDocs: ModuleDocs = {
  'community.general.apk': {
    summary: 'Installs, upgrades or removes packages on Alpine Linux.',
    options: {
      name: 'The packages.',
      state: STATE,
      repository: 'Repositories to use instead of the configured ones.',
      update_cache: 'Update the package indexes first.',
      no_cache: 'Do not use or fill the local cache.',
      upgrade: 'Upgrade all installed packages. It cannot be combined with `name`.',
      available: 'With `upgrade`, replace or downgrade packages to the versions that the repositories have.',
      world: 'The file that lists the packages which were installed on purpose.',
    },
    example: `
- name: Install nginx
  community.general.apk:
    name: nginx
    update_cache: true`,
  },
  'ansible.builtin.apt': {
    summary: 'Installs, upgrades or removes packages on Debian and Ubuntu.',
    options: {
      name: 'Packages, by name, glob, `NAME=VERSION` or `NAME>=VERSION`. `*` with `state: latest` upgrades all.',
      state: `${STATE} \`build-dep\` installs build dependencies, and \`fixed\` repairs broken ones.`,
      deb: 'The path on the host, or the URL, of a `.deb` file to install with its dependencies.',
      upgrade:
        'Upgrade all packages. `yes` and `safe` run `apt-get upgrade`; `dist` and `full` run `dist-upgrade`, which may remove packages.',
      update_cache: 'Run `apt-get update` first.',
      update_cache_retries: 'How many times to try the update.',
      update_cache_retry_max_delay: 'The longest pause between tries, in seconds.',
      cache_valid_time:
        'Update the package lists only if they are older than this many seconds. It implies `update_cache`.',
      default_release: 'The release to prefer, as for `apt-get -t`.',
      install_recommends: "Also install recommended packages. By default the host's settings decide.",
      purge: 'Also delete the configuration files of removed packages.',
      force: 'Pass `--force-yes`, which skips signature and downgrade checks. A `deb` is installed despite conflicts.',
      only_upgrade: 'Upgrade installed packages, and install none.',
      autoremove: 'Remove dependencies that nothing needs any more.',
      autoclean: 'Delete cached package files that can no longer be downloaded.',
      clean: 'Delete all cached package files.',
      fail_on_autoremove: 'Fail if an installation or upgrade would remove a package.',
      allow_unauthenticated: 'Install packages whose signatures cannot be verified.',
      allow_downgrade: 'Allow a named version to replace a newer one.',
      allow_change_held_packages: 'Allow changes to packages that are on hold.',
      dpkg_options: 'Options for dpkg, without their dashes and separated by commas.',
      policy_rc_d: 'The exit code of a temporary `policy-rc.d`. 101 keeps packages from starting their services.',
      lock_timeout: "Seconds to wait for another process's lock.",
      force_apt_get: 'Has no effect: `apt-get` is always used.',
      auto_install_module_deps: 'Has no effect: the module needs no Python library.',
    },
    example: `
- name: Install the shop's server
  ansible.builtin.apt:
    name: [shop-server]
    update_cache: true
    install_recommends: false`,
  },
  'ansible.builtin.debconf': {
    summary: "Sets the answer to a Debian package's configuration question. It does not reconfigure the package.",
    options: {
      name: 'The package.',
      question: "The question's name. Without it, the current answers are returned as `current`.",
      vtype: "The question's type. Use `no_log` with `password`.",
      value: 'The answer. A `multiselect` takes a list.',
      unseen: 'Do not mark the question as seen.',
    },
    example: `
- name: Answer the installer's question in advance
  ansible.builtin.debconf:
    name: shop-server
    question: shop-server/create-database
    vtype: boolean
    value: true`,
  },
  'ansible.builtin.dnf': {
    summary: 'Installs, upgrades or removes packages on Red Hat, Fedora and related systems.',
    options: dnfOptions,
    example: `
- name: Install the shop's server
  ansible.builtin.dnf:
    name: [shop-server]
    install_weak_deps: false`,
  },
  'ansible.builtin.dnf5': {
    summary: 'The same module as `dnf`, for playbooks that name `dnf5`.',
    options: dnfOptions,
    example: `
- name: Keep the shop's worker up to date
  ansible.builtin.dnf5:
    name: shop-worker
    state: latest`,
  },
  'ansible.builtin.dpkg_selections': {
    summary: 'Holds or releases a Debian package, or marks it for removal.',
    options: {
      name: 'The package.',
      selection: '`hold` keeps the installed version, and `install` releases it. The other two only mark the package.',
    },
    example: `
- name: Keep the installed OpenSSH server
  ansible.builtin.dpkg_selections:
    name: openssh-server
    selection: hold`,
  },
  'ansible.builtin.package': {
    summary:
      "Runs the module of the host's package manager, and passes it any other option, such as `name` and `state`.",
    options: {
      use: 'The module to run. `auto` takes `ansible_package_use` or the fact `pkg_mgr`, or else detects it.',
    },
    example: `
- name: Install git on any distribution
  ansible.builtin.package:
    name: git
    state: present`,
  },
  'ansible.builtin.package_facts': {
    summary: 'Lists the installed packages in the fact `packages`.',
    options: {
      manager: 'The package managers to ask: `auto`, `apt`, `rpm` or `apk`. Others need the bridge.',
      strategy: 'Whether to stop at the first manager that has packages.',
    },
    example: `
- name: List the installed packages
  ansible.builtin.package_facts:

- name: Show git's version
  ansible.builtin.debug:
    var: ansible_facts.packages.git[0].version`,
  },
  'ansible.builtin.pip': {
    summary: "Installs or removes Python packages with the host's pip.",
    options: {
      name: 'Packages, as pip takes them: names with optional version specifiers, URLs or paths.',
      version: 'The version of the one package in `name`.',
      requirements: 'A requirements file on the host.',
      state:
        '`present` installs, `latest` also upgrades, `forcereinstall` always installs again, and `absent` removes.',
      extra_args: 'More arguments for pip.',
      editable: 'Install in editable mode (`-e`).',
      chdir: 'The directory to run pip in.',
      executable: 'The pip program to run.',
      umask: 'The umask for the installed files, as quoted octal.',
      break_system_packages: 'Allow changes to a Python that the distribution manages.',
      virtualenv: 'The virtual environment to install into. It is created if missing.',
      virtualenv_command: 'The command that creates it, such as `python3 -m venv`.',
      virtualenv_python: 'The Python for a new environment. It does not work with `venv`.',
      virtualenv_site_packages: "Let a new environment see the system's packages.",
    },
    example: `
- name: Install the shop's client from local wheels
  ansible.builtin.pip:
    name: shop-client==1.4
    extra_args: --no-index --find-links /srv/wheels
    virtualenv: /opt/shop-client
    virtualenv_command: python3 -m venv`,
  },
  'ansible.builtin.yum': {
    summary: 'The same module as `dnf`, for playbooks that name `yum`.',
    options: dnfOptions,
    example: `
- name: Remove the shop's server
  ansible.builtin.yum:
    name: shop-server
    state: absent`,
  },
};
